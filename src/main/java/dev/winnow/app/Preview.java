package dev.winnow.app;

import dev.winnow.io.ScratchSpace;
import dev.winnow.model.FileId;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.Schema;
import dev.winnow.model.StagedRows;
import dev.winnow.model.TypeOrigin;
import dev.winnow.query.Aggregation;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.ParsedQuery;
import dev.winnow.relation.Part;
import dev.winnow.relation.Relation;
import dev.winnow.scan.FileContent;
import dev.winnow.scan.RowSink;
import dev.winnow.scan.ScanPipeline;
import dev.winnow.scan.ScanResult;
import dev.winnow.scan.Scanner;
import dev.winnow.scan.Split;
import dev.winnow.source.Catalog;
import dev.winnow.source.SourceFile;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import dev.winnow.sync.QueryTypes;
import dev.winnow.sync.SyncPlan;
import dev.winnow.types.TextReading;
import dev.winnow.types.Types;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a few files just as a pull would, into scratch space in place of a store. */
final class Preview implements RowSink {
  private final Components parts;

  private final Scanner scanner;
  private final ScratchSpace scratch;
  private final QueryTypes types;
  private final Scanner.Limit limit;
  private final List<Split> readSoFar = new ArrayList<>();
  private final List<StagedRows> staged = new ArrayList<>();
  private ScanPipeline pipeline;
  private TypeOrigin typeOrigin = TypeOrigin.STORED;
  private JournalEntry.@Nullable Sampled sampled;

  Preview(
      Components parts,
      Scanner scanner,
      ScratchSpace scratch,
      QueryTypes types,
      Scanner.Limit limit) {
    this.parts = parts;

    this.scanner = scanner;
    this.scratch = scratch;
    this.types = types;
    this.limit = limit;
    this.pipeline = newPipeline(limit);
  }

  /** Of this query, without partitioning. */
  static Preview of(
      Components parts,
      Catalog catalog,
      Scanner scanner,
      ScratchSpace scratch,
      ParsedQuery query,
      Scanner.Limit limit) {
    var types = new QueryTypes(parts.tasks, query, List.of(), catalog);
    return new Preview(parts, scanner, scratch, types, limit);
  }

  /** Starts from a folder's types, as a pull of this plan would. */
  void continueFrom(JournalEntry.Sampled known, SyncPlan plan, List<Holding> holdings) {
    sampled = types.refreshed(known, plan, holdings, newPipeline(limit));
  }

  /** Empty unless the file is Parquet. Reading the file afterwards fetches nothing twice. */
  Optional<FileContent.Parquet> footerOf(SourceFile file) {
    return footerOf(pipeline, file);
  }

  /** Has later footers fetched at the right length. */
  void learnFooterSize(SourceFile file) {
    footerOf(newPipeline(new Scanner.Limit(1, 1)), file);
  }

  private static Optional<FileContent.Parquet> footerOf(ScanPipeline pipeline, SourceFile file) {
    try {
      return pipeline.sample(file) instanceof FileContent.Parquet parquet
          ? Optional.of(parquet)
          : Optional.empty();
    } catch (FileFailure failure) {
      throw failure.in(file);
    }
  }

  /** The columns with the types that {@code --types} gives them. */
  Schema declaredOver(Schema columns) {
    return types.bind(columns).output();
  }

  /** Known once some files have been read. */
  JournalEntry.Sampled sampled() {
    return Objects.requireNonNull(sampled);
  }

  BoundQuery query() {
    return types.bind(sampled().columns());
  }

  /** The matching rows of these files and of those read before, to at least the limit. */
  Relation rowsOf(List<Split> splits) {
    readSoFar.addAll(splits);
    if (sampled == null) {
      sampled = types.sample(splits.stream().map(Split::file).toList(), pipeline);
    }
    ScanResult result = scan(splits);
    while (result instanceof ScanResult.NeedsWiderTypes needed) {
      sampled = types.widened(sampled(), needed);
      staged.clear();
      result = scan(readSoFar);
    }
    Map<FileId, FileFailure> failures = ((ScanResult.Finished) result).failures();
    if (!failures.isEmpty()) {
      throw Failures.ofFiles(List.copyOf(failures.values()));
    }
    return relation();
  }

  boolean hasRows() {
    return !staged.isEmpty();
  }

  long rowCount() {
    return staged.stream().mapToLong(StagedRows::rows).sum();
  }

  private ScanPipeline newPipeline(Scanner.Limit rows) {
    ScanPipeline made = scanner.newPipeline(rows, parts.newTracker());
    parts.atClose(made::closeFiles);
    return made;
  }

  private ScanResult scan(List<Split> splits) {
    pipeline.start(query(), this);
    splits.forEach(pipeline::add);
    ScanResult result = Tasks.await(pipeline.finish());
    pipeline = newPipeline(limit);
    return result;
  }

  private Relation relation() {
    BoundQuery query = query();
    Optional<Aggregation> aggregation = query.aggregation();
    if (aggregation.isPresent()) {
      return aggregation
          .get()
          .merge(
              Relation.of(
                  staged.stream().map(rows -> Part.parquet(rows.paths(), rows.stored())).toList(),
                  staged.isEmpty() ? aggregation.get().partials() : staged.get(0).stored(),
                  Schema.EMPTY,
                  TypeOrigin.STORED));
    }
    List<Schema> schemas =
        staged.isEmpty()
            ? List.of(query.output())
            : staged.stream().map(StagedRows::schema).toList();
    Schema schema = new Types(parts.engine()).merge(schemas, query::declaredOutput, typeOrigin);
    return Relation.of(
        staged.stream()
            .map(rows ->
                Part.parquet(rows.paths(), rows.stored())
                    .with(
                        typeOrigin == TypeOrigin.STORED
                            ? TextReading.STORED
                            : new TextReading(query.query.textRules, rows.schema())))
            .toList(),
        schema,
        query.declaredOutput(schema),
        TypeOrigin.STORED);
  }

  @Override
  public Path newFile() {
    return scratch.newFile();
  }

  @Override
  public synchronized void accept(ScannedFiles files, @Nullable StagedRows rows) {
    if (rows != null) {
      staged.add(rows);
      typeOrigin = files.typeOrigin() == TypeOrigin.INFERRED ? TypeOrigin.INFERRED : typeOrigin;
    }
  }
}
