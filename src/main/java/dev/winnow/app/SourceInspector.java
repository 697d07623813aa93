package dev.winnow.app;

import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.query.ParsedQuery;
import dev.winnow.relation.Relation;
import dev.winnow.scan.FileContent;
import dev.winnow.scan.Scanner;
import dev.winnow.scan.Split;
import dev.winnow.source.Catalog;
import dev.winnow.source.FileSamples;
import dev.winnow.source.FilteredCatalog;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Words;
import dev.winnow.sync.QueryTypes;
import dev.winnow.sync.Scope;
import dev.winnow.table.ColumnSizes;
import dev.winnow.table.PostgresTable;
import dev.winnow.table.Profile;
import dev.winnow.table.ResultRows;
import dev.winnow.table.Results;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks at a source, through the first page of its listing and the first rows of a few files. */
final class SourceInspector implements Inspector {
  /** {@code head} tries this many files for a matching row, in groups that double. */
  private static final int MAX_HEAD_FILES = 31;

  private static final int PROFILED_FILES = 3;
  private static final int PROFILED_ROWS_A_FILE = 100_000;
  private static final int MEASURED_CSV_ROWS = 100;

  private final Components parts;
  private final Catalog catalog;
  private final ScratchSpace scratch;
  private final ParsedQuery query;

  SourceInspector(Components parts) {
    this.parts = parts;
    this.catalog = parts.openCatalog(Optional.empty(), FilteredCatalog.Use.ROWS);
    this.scratch = parts.newScratch();
    this.query = parts.loadRequest(scratch).query();
  }

  /** Those of the source's first file. */
  @Override
  public Columns columns() {
    Preview preview = previewOf(MEASURED_CSV_ROWS);
    SourceFile first =
        FileSamples.orAny(catalog, firstFiles().stream().map(Split::file).toList()).get(0);
    Optional<FileContent.Parquet> parquet = preview.footerOf(first);
    if (parquet.isPresent()) {
      FileContent.Parquet file = parquet.get();
      Schema all = first.folders().after(file.columns());
      return new Columns(
          preview.declaredOver(all),
          IntStream.range(0, all.size())
              .mapToObj(i -> all.get(i).inFolders() ? 0 : file.footer().bytesOf(i))
              .toList());
    }
    Relation rows = preview.rowsOf(List.of(new Split(first, Dates.ALL)));
    return new Columns(rows.schema(), ColumnSizes.of(parts.engine(), rows, List.of()));
  }

  @Override
  public ResultRows head(int count) {
    Preview preview = previewOf(Math.max(1, count));
    List<Split> files = firstFiles();
    int end = Math.min(files.size(), MAX_HEAD_FILES);
    Relation rows = preview.rowsOf(files.subList(0, Math.min(1, end)));
    for (int start = 1; start < end && preview.rowCount() < count; start = 2 * start + 1) {
      rows = preview.rowsOf(files.subList(start, Math.min(end, 2 * start + 1)));
    }
    if (preview.rowCount() < count && end < files.size()) {
      parts.notes.notice(
          "only the first "
              + end
              + " files were searched. Narrow the dates, or use `winnow fetch`.");
    }
    return new ResultRows(parts.engine(), scratch, Results.first(rows, count));
  }

  @Override
  public Profile profile(int top) {
    Preview preview = previewOf(PROFILED_ROWS_A_FILE);
    List<Split> files = FileSamples.spread(firstFiles(), Split::id, PROFILED_FILES);
    parts.notes.notice(
        "this is a sample: the first rows of " + Words.count(files.size(), "file") + ".");
    Relation rows = preview.rowsOf(files);
    parts.engine().allowAllMemory();
    return Profile.of(parts.engine(), rows, top);
  }

  @Override
  public String postgresTable(@Nullable String name) {
    String stem = Sources.of(parts.settings.input()).folderName(parts.settings.input());
    return PostgresTable.statement(
        parts.engine(),
        name != null ? name : PostgresTable.plainName(stem),
        Relation.empty(columns().schema()));
  }

  private Preview previewOf(int count) {

    boolean filters = query.filtersRows() || !parts.settings.range().dates().isAll();
    return new Preview(
        parts,
        parts.scanner(catalog, scratch),
        scratch,
        new QueryTypes(parts.tasks, query, List.of(), catalog),
        new Scanner.Limit(
            query.mayFilterAliases() ? Long.MAX_VALUE : count, filters ? Long.MAX_VALUE : count));
  }

  private List<Split> firstFiles() {
    var scope = new Scope(catalog.partitioning(), parts.settings.range());
    return FileSamples.sorted(catalog.firstPage(scope.selection()).files()).stream()
        .map(scope::splitOf)
        .toList();
  }
}
