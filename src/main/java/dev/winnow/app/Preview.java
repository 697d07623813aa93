package dev.winnow.app;

import dev.winnow.model.FileId;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.options.Settings;
import dev.winnow.query.BoundQuery;
import dev.winnow.relation.Relation;
import dev.winnow.scan.BatchExecutor;
import dev.winnow.scan.FileContent;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.scan.ScanPipeline;
import dev.winnow.scan.SchemaSampler;
import dev.winnow.scan.Split;
import dev.winnow.scan.Stager;
import dev.winnow.scan.Widening;
import dev.winnow.source.FileSamples;
import dev.winnow.source.SourceFile;
import dev.winnow.store.Store;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import dev.winnow.sync.Scope;
import dev.winnow.types.Types;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a few files just as a pull would, into scratch space in place of a store. */
final class Preview implements Stager.Sink {
  private final Session session;
  private final QueryLoader queries;
  private final SchemaSampler sampler;
  private final Scope scope;
  private final ScanPipeline.Extent extent;
  private final List<SourceFile> readSoFar = new ArrayList<>();
  private final List<BatchExecutor.Staged> staged = new ArrayList<>();
  private ScanPipeline pipeline;
  private TypeOrigin typeOrigin = TypeOrigin.STORED;
  private @Nullable BoundQuery plan;

  /** {@code partitionBy} null takes the request's. */
  Preview(
      Session session,
      Settings.Rows rows,
      @Nullable List<String> partitionBy,
      ScanPipeline.Extent extent) {
    this.extent = extent;
    this.session = session;
    this.queries = new QueryLoader(session, rows);
    this.sampler =
        new SchemaSampler(
            session,
            queries.query(),
            Objects.requireNonNullElseGet(partitionBy, queries::partitionBy));
    this.scope = freshScope();
    this.pipeline = new ScanPipeline(session, extent, this, new ProgressTracker(session));
  }

  QueryLoader queries() {
    return queries;
  }

  Scope scope() {
    return scope;
  }

  Scope freshScope() {
    return new Scope(session.catalog().partitioning(), session.settings().range());
  }

  /** Empty unless the file is Parquet. Reading the file afterwards fetches nothing twice. */
  Optional<FileContent.Parquet> footerOf(SourceFile file) {
    try {
      return pipeline.transferOf(file).open() instanceof FileContent.Parquet parquet
          ? Optional.of(parquet)
          : Optional.empty();
    } catch (FileFailure failure) {
      throw failure.in(file);
    }
  }

  /** The columns with the types that {@code --types} gives them. */
  Schema declaredOver(Schema columns) {
    return sampler.planFor(columns).output();
  }

  /** Known once some files have been read. */
  BoundQuery plan() {
    return Objects.requireNonNull(plan);
  }

  /** The matching rows of these files and of those read before, to at least the extent. */
  Relation rowsOf(List<SourceFile> files) {
    readSoFar.addAll(files);
    for (List<SourceFile> due = files; ; due = readSoFar) {
      try {
        read(due);
        return relation();
      } catch (Widening widening) {
        plan = sampler.planFor(widening.columns);
        staged.clear();
      } finally {
        pipeline = new ScanPipeline(session, extent, this, new ProgressTracker(session));
      }
    }
  }

  long rowCount() {
    return staged.stream().mapToLong(BatchExecutor.Staged::rows).sum();
  }

  private void read(List<SourceFile> files) {

    if (plan == null) {
      plan =
          sampler.planFor(sampler.sample(FileSamples.orAny(session, files), pipeline::transferOf));
    }
    pipeline.start(plan);
    files.forEach(file -> pipeline.add(new Split(file, scope.wantedOf(file.id().key()))));
    Map<FileId, FileFailure> failures = Tasks.await(pipeline.finish());
    if (!failures.isEmpty()) {
      throw Failures.ofFiles(List.copyOf(failures.values()));
    }
  }

  private Relation relation() {
    List<Schema> schemas =
        staged.isEmpty()
            ? List.of(plan().output())
            : staged.stream().map(BatchExecutor.Staged::schema).toList();
    Schema schema = new Types(session.engine()).merge(schemas, plan()::declaredOutput, typeOrigin);
    var parts =
        staged.stream()
            .map(rows -> Relation.Part.parquet(List.of(rows.file()), rows.stored()))
            .toList();
    return Relation.of(parts, schema, plan().declaredOutput(schema));
  }

  @Override
  public Path newFile() {
    return session.newScratchFile();
  }

  @Override
  public synchronized void accept(
      Store.Reading reading, Schema schema, BatchExecutor.@Nullable Staged rows) {
    if (rows != null) {
      staged.add(rows);
      typeOrigin = reading.typeOrigin() == TypeOrigin.INFERRED ? TypeOrigin.INFERRED : typeOrigin;
    }
  }
}
