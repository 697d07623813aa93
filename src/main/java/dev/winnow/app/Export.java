package dev.winnow.app;

import dev.winnow.duckdb.Engine;
import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.Partitioning;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.model.SqlType.Nested;
import dev.winnow.model.StagedRows;
import dev.winnow.model.TypeOrigin;
import dev.winnow.options.Settings;
import dev.winnow.relation.Relation;
import dev.winnow.relation.RelationWriter;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.OutputLease;
import dev.winnow.store.Permissions;
import dev.winnow.store.RequestIdentity;
import dev.winnow.store.Staging;
import dev.winnow.store.Store;
import dev.winnow.store.journal.StoreState;
import dev.winnow.store.publish.Change;
import dev.winnow.store.publish.Publisher;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import dev.winnow.table.DatabaseTable;
import dev.winnow.table.WorkbookWriter;
import dev.winnow.types.TextRules;
import dev.winnow.types.WholeNumbers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * Writes a query's result, in the form that the target's name asks for. It appears whole or not at
 * all.
 */
final class Export {
  /** Starts the source of a folder that a query wrote. */
  static final String SOURCE = "the result of a query, ";

  record Written(long rows, long bytes) {}

  private final Components parts;
  private final Engine engine;
  private final Settings.Output output;
  private final List<String> partitionBy;

  Export(Components parts) {
    this.parts = parts;
    this.engine = parts.engine();
    this.output = parts.settings.output();
    this.partitionBy = Objects.requireNonNullElse(output.partitionBy(), List.of());
  }

  /** {@code target} is a file, {@code FILE.duckdb:TABLE}, or a folder. */
  Written write(Relation rows, String target) {
    Optional<DatabaseTable> table = DatabaseTable.parse(target);
    Path path =
        table
            .map(DatabaseTable::file)
            .orElseGet(() -> Path.of(target).toAbsolutePath().normalize());
    OutputFolder.requireOutsidePulls(path);
    String name = String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
    boolean isFolder =
        Files.isDirectory(path) || target.endsWith("/") || !name.matches(".*\\.[a-z]\\w*");
    if (isFolder || (!partitionBy.isEmpty() && name.endsWith(".parquet"))) {
      return toFolder(rows, path);
    } else if (!partitionBy.isEmpty()) {
      throw Failures.request(
          "--partition-by writes a folder of Parquet files. Give --out a folder's name.");
    } else if (table.isPresent()) {
      return toTable(rows, table.get());
    } else if (name.endsWith(".parquet")) {
      return toFile(
          path,
          draft ->
              WholeNumbers.asIntegers(
                  rows.schema().storable(),
                  column -> !isDeclared(column),
                  types ->
                      RelationWriter.parquet(
                          engine, rows.as(types), draft, output.rowGroupSize())));
    } else if (name.endsWith(".xlsx")) {
      return toFile(path, draft -> WorkbookWriter.write(engine, rows, draft));
    } else if (name.endsWith(".csv")) {
      return toFile(path, draft -> RelationWriter.csv(engine, rows, draft));
    } else if (name.endsWith(".csv.gz")) {
      return toFile(path, draft -> RelationWriter.gzippedCsv(engine, rows, draft));
    }
    throw Failures.request(
        "--out "
            + target
            + " has an unknown ending. Use .csv, .csv.gz, .parquet, .xlsx or .duckdb, or a final /"
            + " for a folder.");
  }

  private Written toFile(Path file, ToLongFunction<Path> write) {
    requireFree(file, Files.exists(file));
    Path draft = Disk.folder(Disk.parent(file)).resolve("." + Disk.uniqueName() + ".winnow-draft");
    parts.atClose(() -> Disk.delete(draft));
    long rows = write.applyAsLong(draft);
    Disk.sync(draft);
    Permissions.copy(file, draft);
    requireFree(file, Files.exists(file));
    Disk.move(draft, file);
    return new Written(rows, Disk.size(file));
  }

  private Written toTable(Relation rows, DatabaseTable table) {
    if (!Files.exists(table.file())) {
      return toFile(
          table.file(), draft -> new DatabaseTable(draft, table.name()).write(engine, rows));
    }
    requireFree("the table " + table.name() + " in " + table.file(), table.exists(engine));
    return new Written(table.write(engine, rows), Disk.size(table.file()));
  }

  /** Through a store, so that partition values read back exactly, as those of a pull do. */
  private Written toFolder(Relation rows, Path path) {
    for (String column : partitionBy) {
      if (rows.schema().find(column).filter(found -> !(found.type() instanceof Nested)).isEmpty()) {
        throw Failures.request(
            "--partition-by needs a plain column of the result, and \"%s\" is none. Did you mean %s?"
                .formatted(column, Words.nearest(column, rows.schema().names())));
      }
    }
    OutputFolder folder = OutputFolder.forWriting(path, OutputFolder.Kind.FETCH);
    OutputLease lease = parts.lease(folder);
    requireFree(path, folder.holdsPull() || !Disk.children(folder.data()).isEmpty());
    Store store =
        lease.overwrite(
            new RequestIdentity(
                Map.of(RequestIdentity.SOURCE, SOURCE + Disk.uniqueName()),
                String::equals,
                (stored, held) -> false),
            "");
    StagedRows staged = RelationWriter.stage(engine, rows, store.staging().newStagedFile());
    store
        .staging()
        .stage(
            ScannedFiles.whole(
                new FileId(null, "query", 0, ""),
                Dates.ALL,
                false,
                TypeOrigin.STORED,
                staged.schema()),
            new Staging.Stamp("", Partitioning.NONE, null),
            staged);
    var target =
        new Publisher.Target(
            staged.schema(),
            partitionBy,
            columns -> Schema.EMPTY,
            this::isDeclared,
            TextRules.STORED,
            output.rowGroupSize());
    new Publisher(store, engine, parts.tasks, target, parts.notes)
        .publish(new Change(Spans.of(new Span(0, 1)), Spans.NONE, Map.of()));
    StoreState.Totals totals = store.state().totals();
    lease.replace();
    return new Written(totals.rows(), totals.bytes());
  }

  private void requireFree(Object target, boolean exists) {
    if (exists && !output.overwrite()) {
      throw Failures.folder(
          target + " exists already. Choose another --out, or replace it with --overwrite.");
    }
  }

  private boolean isDeclared(String column) {
    return parts.settings.parsing().types().keySet().stream().anyMatch(column::equalsIgnoreCase);
  }
}
