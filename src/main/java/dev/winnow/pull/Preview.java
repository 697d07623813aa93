package dev.winnow.pull;

import dev.winnow.engine.Plan;
import dev.winnow.engine.Relation;
import dev.winnow.engine.Sieve;
import dev.winnow.engine.Types;
import dev.winnow.engine.Typing;
import dev.winnow.model.FileId;
import dev.winnow.model.Schema;
import dev.winnow.source.SourceFile;
import dev.winnow.store.Store;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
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
  private final Queries queries;
  private final Planner planner;
  private final Scope scope;
  private final Pipeline.Extent extent;
  private final List<SourceFile> readSoFar = new ArrayList<>();
  private final List<Sieve.Staged> staged = new ArrayList<>();
  private Pipeline pipeline;
  private Typing typing = Typing.STORED;
  private @Nullable Plan plan;

  /** {@code partitionBy} null takes the request's. */
  Preview(
      Session session,
      Settings.Rows rows,
      @Nullable List<String> partitionBy,
      Pipeline.Extent extent) {
    this.extent = extent;
    this.session = session;
    this.queries = new Queries(session, rows);
    this.planner =
        new Planner(
            session,
            queries.query(),
            Objects.requireNonNullElseGet(partitionBy, queries::partitionBy));
    this.scope = freshScope();
    this.pipeline = new Pipeline(session, extent, this, new Tally(session));
  }

  Queries queries() {
    return queries;
  }

  Scope scope() {
    return scope;
  }

  Scope freshScope() {
    return new Scope(session.catalog().partitioning(), session.settings().range());
  }

  /** Empty unless the file is Parquet. Reading the file afterwards fetches nothing twice. */
  Optional<Content.Parquet> footerOf(SourceFile file) {
    try {
      return pipeline.transferOf(file).open() instanceof Content.Parquet parquet
          ? Optional.of(parquet)
          : Optional.empty();
    } catch (FileFailure failure) {
      throw failure.in(file);
    }
  }

  /** The columns with the types that {@code --types} gives them. */
  Schema declaredOver(Schema columns) {
    return planner.planFor(columns).output();
  }

  /** Known once some files have been read. */
  Plan plan() {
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
        plan = planner.planFor(widening.columns);
        staged.clear();
      } finally {
        pipeline = new Pipeline(session, extent, this, new Tally(session));
      }
    }
  }

  long rowCount() {
    return staged.stream().mapToLong(Sieve.Staged::rows).sum();
  }

  private void read(List<SourceFile> files) {

    if (plan == null) {
      plan = planner.planFor(planner.sample(Samples.orAny(session, files), pipeline::transferOf));
    }
    pipeline.start(plan);
    files.forEach(file -> pipeline.add(new Job(file, scope.wantedOf(file.id().key()))));
    Map<FileId, FileFailure> failures = Tasks.await(pipeline.finish());
    if (!failures.isEmpty()) {
      throw Failures.ofFiles(List.copyOf(failures.values()));
    }
  }

  private Relation relation() {
    List<Schema> schemas =
        staged.isEmpty()
            ? List.of(plan().output())
            : staged.stream().map(Sieve.Staged::schema).toList();
    Schema schema =
        new Types(session.engine())
            .merge(schemas, plan()::declaredOutput, typing)
            .map(Types::settled);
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
      Store.Reading reading, Schema schema, Sieve.@Nullable Staged rows) {
    if (rows != null) {
      staged.add(rows);
      typing = reading.typing() == Typing.INFERRED ? Typing.INFERRED : typing;
    }
  }
}
