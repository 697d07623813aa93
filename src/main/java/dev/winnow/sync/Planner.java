package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.scan.Split;
import dev.winnow.source.Catalog;
import dev.winnow.source.Selection;
import dev.winnow.source.SourceFile;
import dev.winnow.store.Format1Downloads;
import dev.winnow.store.journal.Holding;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Lists what a plan needs to see, and keeps the listing for the next plan. One thread uses it. */
public final class Planner {
  private final Catalog catalog;
  private final Scope scope;
  private final SyncPolicy policy;
  private @Nullable Listing listing;

  public Planner(Catalog catalog, Scope scope, SyncPolicy policy) {
    this.catalog = catalog;
    this.scope = scope;
    this.policy = policy;
  }

  public SyncPlan plan(SyncState state) {
    return plan(() -> state, Catalog.Listener.NONE);
  }

  /**
   * The plan for the state as it is once the source has been listed.
   *
   * @param listener hears of the pages of the range's listing, if that has to be made
   */
  SyncPlan plan(Supplier<SyncState> state, Catalog.Listener listener) {
    Listing seen =
        listing != null
            ? listing
            : Listing.of(list(scope.selection(), state.get(), listener), catalog.isHandPicked());
    SyncState now = state.get();
    SyncPlan plan = SyncPlan.of(now, seen, scope, policy);
    while (!plan.toList().isEmpty()) {
      Dates days = seen.furtherDays().union(plan.toList());
      // With a margin, since the service may compare 2024-01 and 2024-01-01 as text.
      List<SourceFile> further =
          list(Selection.of(days.widenedByADay()), now, Catalog.Listener.NONE);
      seen = seen.withFurther(further, days);
      plan = SyncPlan.of(now, seen, scope, policy);
    }
    listing = seen.after(plan);
    return plan;
  }

  /** What a folder that holds nothing needs of one page of the listing. */
  List<Split> dueOf(List<SourceFile> page) {
    return policy.sample() > 0
        ? List.of()
        : SyncPlan.of(SyncState.EMPTY, Listing.of(page, false), scope, policy).toRead();
  }

  /** Has the next plan start from a new listing. */
  void forgetListing() {
    listing = null;
  }

  private List<SourceFile> list(Selection selection, SyncState state, Catalog.Listener listener) {
    List<FileId> held = state.holdings().stream().map(Holding::file).toList();
    UnaryOperator<FileId> migrated = Format1Downloads.recognizer(held);
    return catalog.list(selection, held, listener).stream()
        .map(file -> file.knownAs(migrated.apply(file.id())))
        .toList();
  }
}
