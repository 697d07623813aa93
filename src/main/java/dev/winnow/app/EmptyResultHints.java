package dev.winnow.app;

import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Dates;
import dev.winnow.model.Partitioning;
import dev.winnow.query.BoundQuery;
import dev.winnow.relation.Relation;
import dev.winnow.scan.Scanner;
import dev.winnow.scan.Split;
import dev.winnow.source.Catalog;
import dev.winnow.source.FileSamples;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Failure;
import dev.winnow.support.FileFailure;
import dev.winnow.support.SafeText;
import dev.winnow.sync.Scope;
import dev.winnow.sync.Sync;
import dev.winnow.sync.SyncNotes;
import dev.winnow.sync.SyncPlan;
import dev.winnow.table.Profile;
import java.time.LocalDate;
import java.util.List;

/** Says why a finished pull may hold fewer rows than the user expects. */
final class EmptyResultHints {
  private static final Scanner.Limit SAMPLED_ROWS = new Scanner.Limit(200_000, 100);
  private static final int MAX_COLUMNS = 6;

  private final Components parts;
  private final Catalog catalog;
  private final Scanner scanner;
  private final ScratchSpace scratch;

  EmptyResultHints(Components parts, Catalog catalog, Scanner scanner, ScratchSpace scratch) {
    this.parts = parts;
    this.catalog = catalog;
    this.scanner = scanner;
    this.scratch = scratch;
  }

  /** With {@code readFiles} false, it asks for no data. */
  void explain(
      Sync.Result result, Scope scope, StoreState state, BoundQuery query, boolean readFiles) {
    if (result.complete()) {
      explainFirstPartition(result.plan(), scope, state);
    }
    if (state.published().stream().noneMatch(Holding::hasRows)) {
      parts.notes.notice(
          result.complete()
              ? "no row matches. "
                  + (state.totals().rows() == 0
                      ? "The output has the columns and no rows; to"
                      : "To")
                  + " try another filter, add --overwrite."
              : "no row of the sample matches.");
      showCommonest(query, readFiles ? result.plan().files() : List.of());
    } else if (readFiles && query.query.filtersRows()) {
      SyncNotes.emptyPartitions(state, result.plan()).ifPresent(parts.notes::notice);
    }
  }

  /**
   * Weekly and monthly rows are often all dated the first day, which a later {@code --from} leaves
   * out.
   */
  private void explainFirstPartition(SyncPlan plan, Scope scope, StoreState state) {
    Partitioning partitioning = scope.partitioning();
    if (!partitioning.isByDate() || parts.settings.range().dateColumn() != null) {
      return;
    }
    plan.files().stream()
        .filter(split -> !split.dates().isAll())
        .filter(split ->
            startsInside(scope.dates().first(), partitioning.daysCoveredBy(split.id().key())))
        .findFirst()
        .map(split -> split.id().key())
        .filter(key ->
            state.holdings().stream()
                .noneMatch(holding -> holding.hasRows() && key.equals(holding.file().key())))
        .ifPresent(key ->
            parts.notes.notice(
                "--from falls inside the %s that starts on %s, and none of its rows was kept. If they are all dated its first day, they are left out: use --from %<s."
                    .formatted(partitioning.kind(), partitioning.datesOf(key).first())));
  }

  private static boolean startsInside(LocalDate from, Dates period) {
    return period.contains(Dates.between(from, from)) && from.isAfter(period.first());
  }

  /** Of the filtered columns, in one of the files. */
  void showCommonest(BoundQuery query, List<Split> candidates) {
    List<String> columns = query.filteredColumns();
    if (columns.isEmpty() || candidates.isEmpty()) {
      return;
    }
    try {
      String select =
          Relation.selectList(columns.subList(0, Math.min(MAX_COLUMNS, columns.size())));
      Relation sample =
          Preview.of(parts, catalog, scanner, scratch, query.query.selecting(select), SAMPLED_ROWS)
              .rowsOf(FileSamples.spread(candidates, Split::id, 1));
      for (Profile.ColumnProfile column :
          Profile.of(parts.engine(), sample, Profile.USUAL_TOP).columns()) {
        List<String> values =
            column.commonest().stream()
                .map(value -> "'" + SafeText.shorten(value.value(), 40) + "'")
                .toList();
        parts.notes.notice(
            "in a sample, the commonest values of %s are %s."
                .formatted(
                    column.name(), values.isEmpty() ? "all null" : String.join(", ", values)));
      }
    } catch (Failure | FileFailure e) {
      parts.notes.detail("no sample of the filtered columns: " + e.getMessage());
    }
  }
}
