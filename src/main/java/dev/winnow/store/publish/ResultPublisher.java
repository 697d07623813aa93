package dev.winnow.store.publish;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.model.StagedRows;
import dev.winnow.model.TypeOrigin;
import dev.winnow.relation.Encoder;
import dev.winnow.relation.Part;
import dev.winnow.relation.Relation;
import dev.winnow.relation.RelationWriter;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.Store;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.Layout;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.StagedFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import dev.winnow.support.Tasks;
import dev.winnow.types.TextReading;
import dev.winnow.types.Types;
import dev.winnow.types.WholeNumbers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Publishes an aggregated pull. Its partial results stay in {@code staged}, and each change writes
 * the whole output anew from them.
 */
public final class ResultPublisher {
  /**
   * What the output should look like.
   *
   * @param partials the columns of partial results, for when there are none
   * @param merge gives the output's rows
   */
  public record Target(
      Schema partials, UnaryOperator<Relation> merge, List<String> partitionBy, int rowGroupSize) {}

  private final Store store;
  private final Engine engine;
  private final Tasks tasks;
  private final Target target;
  private final Encoder encoder;

  public ResultPublisher(Store store, Engine engine, Tasks tasks, Target target) {
    this.store = store;
    this.engine = engine;
    this.tasks = tasks;
    this.target = target;
    this.encoder = new Encoder(engine, target.partitionBy(), target.rowGroupSize());
  }

  public void publish(Change change) {
    StoreState state = store.state();
    if (change.isEmpty() && !state.files().isEmpty()) {
      return;
    }
    // A file that needs reading again has lost its partial results.
    Spans sources =
        Holding.idsOf(
                state.holdings().stream()
                    .filter(holding -> holding.state() == Holding.State.PUBLISHED)
                    .toList())
            .union(change.incoming())
            .minus(change.outgoing());
    Path merged = store.folder().outgoing().resolve(Disk.uniqueName());
    try {
      StagedRows rows =
          RelationWriter.stage(engine, target.merge().apply(partialsOf(sources, state)), merged);
      WholeNumbers.asIntegers(
          rows.stored(), name -> true, schema -> replaceOutput(rows, schema, change));
    } finally {
      Disk.delete(merged);
    }
  }

  private Relation partialsOf(Spans sources, StoreState state) {
    List<Schema> schemas =
        filesOf(state, sources).keySet().stream().map(state.schemas()::get).toList();
    if (schemas.isEmpty()) {
      return Relation.empty(target.partials());
    }
    Schema common = new Types(engine).merge(schemas, columns -> Schema.EMPTY, TypeOrigin.INFERRED);
    return new Relation(partialsOf(store.folder(), state, sources, common), common, true);
  }

  /** By the number of their schema. */
  private static Map<Integer, List<StagedFile>> filesOf(StoreState state, Spans sources) {
    return state.stagedFiles().stream()
        .filter(file -> !file.sources().intersect(sources).isEmpty())
        .collect(Collectors.groupingBy(StagedFile::stored, TreeMap::new, Collectors.toList()));
  }

  /**
   * A query for the partial results of some sources, of which there must be some, and then their
   * sources' ids.
   */
  static String partialsOf(OutputFolder folder, StoreState state, Spans sources, Schema columns) {
    List<String> selects = new ArrayList<>();
    filesOf(state, sources)
        .forEach((schema, files) -> {
          Part part =
              Part.parquet(
                  files.stream().map(file -> folder.staged().resolve(file.name())).toList(),
                  state.schemas().get(schema));
          String source = Wave.sourceOf(files.stream().map(StagedFile::firstSource).toList());
          selects.add(
              "SELECT %s, %s AS source FROM %s WHERE %s"
                  .formatted(
                      part.conform(columns, Set.of(), i -> Sql.name(columns.get(i).name())),
                      source,
                      part.rows(),
                      Relation.isIn(source, sources.list())));
        });
    return String.join(" UNION ALL ", selects);
  }

  private boolean replaceOutput(StagedRows rows, Schema schema, Change change) {
    var writer = new OutputWriter(store, engine, encoder, target.rowGroupSize());
    try (var wave =
        new Wave(engine, encoder, schema, store.folder().outgoing().resolve(Disk.uniqueName()))) {
      wave.add(
          List.of(new Wave.Input(rows.files().get(0), rows.stored(), TextReading.STORED, 0)),
          Spans.of(new Span(0, 1)),
          Schema.EMPTY);
      Layout layout = Layout.of(schema, target.partitionBy(), wave.byPartition().keySet());
      var folders = new FolderNames(layout, store.state().layout(), List.of());
      List<Supplier<OutputFile>> writes = new ArrayList<>();
      wave.byPartition()
          .forEach((values, files) -> {
            String folder = folders.pathOf(values);
            writes.add(() -> writer.join(files, layout, folder).withoutSources());
          });
      if (writes.isEmpty()) {
        writes.add(() -> writer.writeEmpty(schema));
      }
      store.commit(
          new JournalEntry.Publish(
              change.incoming(),
              change.outgoing(),
              Spans.NONE,
              layout,
              tasks.map(writes, writer.parallelism(0), Supplier::get),
              List.copyOf(store.state().files().keySet()),
              change.partialPartitions()));
    }
    return true;
  }
}
