package dev.winnow.app;

import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import dev.winnow.options.Settings;
import dev.winnow.query.BoundQuery;
import dev.winnow.relation.Relation;
import dev.winnow.scan.ScanPipeline;
import dev.winnow.source.FileSamples;
import dev.winnow.source.Selection;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Words;
import dev.winnow.sync.Scope;
import dev.winnow.table.ColumnSizes;
import dev.winnow.table.LocalData;
import dev.winnow.table.Results;
import java.util.List;
import java.util.stream.IntStream;

/** Looks at a source or at local data, as cheaply as the question allows, and keeps nothing. */
public final class Inspect {
  /** {@code head} tries this many files for a matching row, in groups that double. */
  private static final int MAX_HEAD_FILES = 31;

  private static final int PROFILED_FILES = 3;
  private static final int PROFILED_ROWS_A_FILE = 100_000;
  private static final int MEASURED_CSV_ROWS = 100;

  /** Columns, and how many bytes each takes. */
  public record Columns(Schema schema, List<Long> bytes) {}

  private final Session session;

  public Inspect(Session session) {
    this.session = session;
  }

  /** Every file in the range, in order. */
  public List<SourceFile> files() {
    Settings.Range range = session.settings().range();
    session.catalog().prefetch(Scope.likelySelection(range));
    Selection selection = new Scope(session.catalog().partitioning(), range).selection();
    return FileSamples.spread(
        session.catalog().list(selection, (files, hasBothEnds) -> {}), Integer.MAX_VALUE);
  }

  /** The columns of the source's first file. */
  public Columns columns() {
    Preview preview = previewOf(Settings.Rows.of("*"), MEASURED_CSV_ROWS);
    List<SourceFile> first = FileSamples.orAny(session, firstFiles(preview)).subList(0, 1);
    return preview
        .footerOf(first.get(0))
        .map(
            file ->
                new Columns(
                    preview.declaredOver(file.columns()),
                    IntStream.range(0, file.columns().size())
                        .mapToObj(file.footer()::bytesOf)
                        .toList()))
        .orElseGet(() -> columnsOf(new LocalData.Table(preview.rowsOf(first), List.of())));
  }

  public Columns columnsOf(LocalData.Table table) {
    return new Columns(
        table.rows().schema(), ColumnSizes.of(session.engine(), table.rows(), table.files()));
  }

  /** The first matching rows of the source's first files. */
  public Relation head(int count) {
    Preview preview = previewOf(session.settings().rows(), Math.max(1, count));
    List<SourceFile> files = firstFiles(preview);
    int end = Math.min(files.size(), MAX_HEAD_FILES);
    Relation rows = preview.rowsOf(files.subList(0, Math.min(1, end)));
    for (int start = 1; start < end && preview.rowCount() < count; start = 2 * start + 1) {
      rows = preview.rowsOf(files.subList(start, Math.min(end, 2 * start + 1)));
    }
    if (preview.rowCount() < count && end < files.size()) {
      session.notice(
          "only the first "
              + end
              + " files were searched. Narrow the dates, or use `winnow fetch`.");
    }
    return Results.first(rows, count);
  }

  /** The first rows of a few files, spread over the first page of the listing. */
  public Relation sample() {
    Preview preview = previewOf(session.settings().rows(), PROFILED_ROWS_A_FILE);
    List<SourceFile> files = FileSamples.spread(firstFiles(preview), PROFILED_FILES);
    session.notice(
        "this is a sample: the first rows of " + Words.count(files.size(), "file") + ".");
    return preview.rowsOf(files);
  }

  /** The rows and columns that the request chooses, of local data. */
  public Relation select(Relation data) {
    Settings settings = session.settings();
    var scope = new Scope(Partitioning.NONE, settings.range());
    var plan =
        new BoundQuery(
            new QueryLoader(session, settings.rows()).query(),
            data.schema(),
            List.of(),
            Partitioning.NONE);
    return Results.select(plan, data, scope.dates());
  }

  private Preview previewOf(Settings.Rows rows, int count) {
    session.catalog();
    boolean filters =
        rows.where() != null
            || !rows.lists().isEmpty()
            || !session.settings().range().dates().isAll();
    return new Preview(
        session, rows, List.of(), new ScanPipeline.Extent(count, filters ? Long.MAX_VALUE : count));
  }

  private List<SourceFile> firstFiles(Preview preview) {
    return FileSamples.spread(
        session.catalog().firstPage(preview.scope().selection()).files(), Integer.MAX_VALUE);
  }
}
