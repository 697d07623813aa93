package dev.winnow.store;

import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import dev.winnow.support.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a run would find in a folder, worked out without a lock and without changing anything.
 *
 * @param refusal why the run would stop at once
 */
public record Outlook(Holdings holdings, Optional<Failure> refusal) {
  private static final Outlook FRESH = new Outlook(Holdings.NONE, Optional.empty());

  /** For {@link OutputLease#resume}. */
  public static Outlook ofResuming(
      OutputFolder folder, RequestIdentity identity, Optional<String> shard) {
    Outlook main = ofPublished(folder, identity);
    Holdings all = main.holdings;
    for (Path state :
        shard
            .map(name -> List.of(folder.shards().resolve(name)))
            .orElseGet(() -> Disk.children(folder.shards()))) {
      StoreState staged = folder.withState(state).readState();
      if (!staged.holdsNothing() && !identity.isSameButForTypes(staged)) {
        return new Outlook(
            Holdings.NONE, Optional.of(identity.conflictWith(staged, folder.data())));
      }
      all = all.with(Holdings.of(staged, List.of()));
    }
    return new Outlook(all, main.refusal);
  }

  /** For {@link OutputLease#overwrite}. */
  public static Outlook ofOverwriting(OutputFolder folder, RequestIdentity identity, String range) {
    return Swap.canResume(folder, identity, range)
        ? ofPublished(folder.replacement(), identity)
        : FRESH;
  }

  /** Without the shards' work. */
  static Outlook ofPublished(OutputFolder folder, RequestIdentity identity) {
    boolean swapping = Swap.isUnderWay(folder);
    StoreState state = swapping ? Swap.committedState(folder) : folder.readState();
    if (!swapping && !Files.exists(folder.data()) && OutputLease.hasPublished(state)) {
      return FRESH;
    }
    return switch (identity.fitTo(state, folder)) {
      case REPLACES -> FRESH;
      case CONFLICTS ->
          new Outlook(Holdings.NONE, Optional.of(identity.conflictWith(state, folder.data())));
      case CONTINUES, AMENDS ->
          new Outlook(
              Holdings.of(
                  state, swapping ? List.of() : IntegrityCheck.quick(folder, state).damaged()),
              Optional.empty());
    };
  }
}
