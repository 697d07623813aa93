package dev.winnow.app;

import dev.winnow.WinnowException;
import dev.winnow.model.Spans;
import dev.winnow.options.Settings;
import dev.winnow.relation.Relation;
import dev.winnow.scan.ScanPipeline;
import dev.winnow.source.FileSamples;
import dev.winnow.source.SourceFile;
import dev.winnow.store.Store;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.support.FileFailure;
import dev.winnow.support.SafeText;
import dev.winnow.sync.Scope;
import dev.winnow.sync.SyncRound;
import dev.winnow.table.Profile;
import java.util.List;

/** Says why a finished pull may hold fewer rows than the user expects. */
public final class EmptyResultHints {
  private static final int SAMPLED_ROWS = 200_000;
  private static final int SAMPLED_TEXT_ROWS = 100;
  private static final int MAX_COLUMNS = 6;

  private final Session session;
  private final Store store;

  public EmptyResultHints(Session session, Store store) {
    this.session = session;
    this.store = store;
  }

  /** A run that read nothing asks for no data to explain itself either. */
  public void make(SyncRound.Outcome outcome, Scope scope, boolean readFiles) {
    outcome.listing().stream()
        .map(file -> file.id().key())
        .distinct()
        .filter(scope::startsInside)
        .findFirst()
        .ifPresent(this::onEmptyFirstPartition);
    if (store.totals().rows() == 0) {
      session.notice(
          "no row matches. The output has the columns and no rows; to try another filter, add"
              + " --overwrite.");
      if (readFiles && !outcome.listing().isEmpty()) {
        showCommonestValues(
            outcome.plan().filteredColumns(), FileSamples.spread(outcome.listing(), 1));
      }
    }
  }

  private void onEmptyFirstPartition(String key) {
    Spans withRows = store.sourcesWithRows();
    boolean gaveRows =
        store.holdings().stream()
            .map(IngestedFile.Holding::source)
            .anyMatch(source -> key.equals(source.file().key()) && withRows.contains(source.id()));
    if (!gaveRows) {
      var split = session.catalog().partitioning();
      session.notice(
          "--from falls inside the %s that starts on %s, and none of its rows was kept. If they are all dated its first day, they are left out: use --from %<s."
              .formatted(split.kind(), split.datesOf(key).first()));
    }
  }

  private void showCommonestValues(List<String> columns, List<SourceFile> files) {
    if (columns.isEmpty()) {
      return;
    }
    try {
      String select =
          Relation.selectList(columns.subList(0, Math.min(MAX_COLUMNS, columns.size())));
      Relation sample =
          new Preview(
                  session,
                  Settings.Rows.of(select),
                  List.of(),
                  new ScanPipeline.Extent(SAMPLED_ROWS, SAMPLED_TEXT_ROWS))
              .rowsOf(files);
      for (Profile.ColumnProfile column : Profile.of(session.engine(), sample).columns()) {
        List<String> values =
            column.commonest().stream()
                .map(value -> "'" + SafeText.shorten(value.value(), 40) + "'")
                .toList();
        session.notice(
            "in a sample, the commonest values of %s are %s."
                .formatted(
                    column.name(), values.isEmpty() ? "all null" : String.join(", ", values)));
      }
    } catch (WinnowException | FileFailure e) {
      session.detail("no sample of the filtered columns: " + e.getMessage());
    }
  }
}
