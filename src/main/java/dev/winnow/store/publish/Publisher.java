package dev.winnow.store.publish;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.EncodedFile;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import dev.winnow.model.SqlType.Decimal;
import dev.winnow.model.TypeOrigin;
import dev.winnow.relation.Encoder;
import dev.winnow.store.Store;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.Layout;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import dev.winnow.types.TextReading;
import dev.winnow.types.TextRules;
import dev.winnow.types.Types;
import dev.winnow.types.WholeNumbers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Publishes staged rows in waves. After each, all output files have one schema and one layout. */
public final class Publisher {
  /**
   * What the output should look like.
   *
   * @param columns those of an output that no source has added to
   * @param declared picks the columns whose types the user chose, with those types
   * @param keepsType accepts a column whose decimals must stay decimals
   * @param textRules for the text that came from CSV
   */
  public record Target(
      Schema columns,
      List<String> partitionBy,
      UnaryOperator<Schema> declared,
      Predicate<String> keepsType,
      TextRules textRules,
      int rowGroupSize) {}

  private final Store store;
  private final Engine engine;
  private final Tasks tasks;
  private final Target target;
  private final Messages messages;
  private final Encoder encoder;
  private final OutputWriter writer;

  public Publisher(Store store, Engine engine, Tasks tasks, Target target, Messages messages) {
    this.store = store;
    this.engine = engine;
    this.tasks = tasks;
    this.target = target;
    this.messages = messages;
    this.encoder = new Encoder(engine, target.partitionBy(), target.rowGroupSize());
    this.writer = new OutputWriter(store, engine, encoder, target.rowGroupSize());
  }

  /**
   * With no rows at all, the output gets one empty file, so that it still opens with its columns.
   */
  public void publish(Change change) {
    StoreState state = store.state();
    List<IngestedFile> remaining =
        state.holdings().stream()
            .filter(holding -> !change.outgoing().contains(holding.id()))
            .filter(holding -> !holding.isStaged() || change.incoming().contains(holding.id()))
            .flatMap(holding -> holding.splits().stream())
            .toList();
    try {
      Schema before = state.layout().schema();
      // A column that is published as a decimal stays one, so that a folder's schema does not
      // change under its user.
      WholeNumbers.asIntegers(
          schemaOf(remaining),
          name ->
              !target.keepsType().test(name)
                  && before.find(name).filter(column -> column.type() instanceof Decimal).isEmpty(),
          schema -> publishAs(change, schema));
    } catch (Types.Clash clash) {
      throw cannotHold(
          clash.column, "no type holds both", "--types " + clash.column + "=VARCHAR", remaining);
    } catch (SqlFailure failure) {
      SqlFailure.Inexact inexact = failure.inexact().orElseThrow(() -> failure);
      throw cannotHold(inexact.column(), inexact.toString(), inexact.cure(), remaining);
    }
  }

  /** False if there was nothing to do. */
  private boolean publishAs(Change change, Schema schema) {
    StoreState state = store.state();
    if (change.isEmpty() && !state.files().isEmpty() && state.layout().schema().equals(schema)) {
      return false;
    }
    try (var wave =
        new Wave(engine, encoder, schema, store.folder().outgoing().resolve(Disk.uniqueName()))) {
      wave.add(inputsOf(change.incoming()), change.incoming(), target.declared().apply(schema));
      while (!tryToPublish(change, wave, schema)) {
        messages.detail("planning the wave again without the damaged files");
      }
    }
    return true;
  }

  private Schema schemaOf(List<IngestedFile> sources) {
    List<Schema> schemas =
        sources.stream()
            .map(IngestedFile::schema)
            .distinct()
            .sorted()
            .map(store.state().schemas()::get)
            .filter(schema -> schema.size() > 0)
            .map(schema -> schema.map(column -> column.withType(column.type().storable())))
            .toList();
    boolean inferred =
        sources.stream().anyMatch(source -> source.typeOrigin() == TypeOrigin.INFERRED);
    return new Types(engine)
        .merge(
            schemas.isEmpty() ? List.of(target.columns()) : schemas,
            target.declared(),
            inferred ? TypeOrigin.INFERRED : TypeOrigin.STORED)
        .storable();
  }

  private List<Wave.Input> inputsOf(Spans sources) {
    StoreState state = store.state();
    Map<Integer, IngestedFile> staged =
        state
            .stagedSources()
            .filter(source -> sources.contains(source.id()))
            .collect(Collectors.toMap(IngestedFile::id, source -> source));
    return state.stagedFiles().stream()
        .filter(file -> !file.sources().intersect(sources).isEmpty())
        .map(file ->
            new Wave.Input(
                new EncodedFile(store.folder().staged().resolve(file.name()), file.partition()),
                state.schemas().get(file.stored()),
                textOf(
                    Objects.requireNonNull(
                        staged.get((int) file.sources().intersect(sources).hull().start())),
                    state),
                file.firstSource()))
        .toList();
  }

  /**
   * The source files of one staged file share their schema, which was inferred from all its rows.
   */
  private TextReading textOf(IngestedFile source, StoreState state) {
    return source.typeOrigin() == TypeOrigin.STORED
        ? TextReading.STORED
        : new TextReading(target.textRules(), state.schemas().get(source.schema()));
  }

  /** An existing file of which some rows stay, and its partition's values under the new schema. */
  private record Surviving(OutputFile file, List<@Nullable String> values, boolean losesRows) {}

  private boolean tryToPublish(Change change, Wave wave, Schema schema) {
    StoreState state = store.state();
    Layout old = state.layout();
    Collection<OutputFile> existing = state.files().values();
    List<String> removed = new ArrayList<>();
    List<Surviving> surviving = new ArrayList<>();
    for (OutputFile file : existing) {
      long rows =
          change.outgoing().isEmpty()
              ? file.rows()
              : file.runs().rowsWithout(change.outgoing()).size();
      if (rows == 0) {
        removed.add(file.path());
      } else {
        surviving.add(new Surviving(file, recast(file.values(), old, schema), rows < file.rows()));
      }
    }
    Set<List<@Nullable String>> partitions = new LinkedHashSet<>();
    surviving.forEach(file -> partitions.add(file.values()));
    partitions.addAll(wave.byPartition().keySet());
    encoder.requireFewEnough(partitions.size());
    Layout layout = Layout.of(schema, target.partitionBy(), partitions);
    surviving.removeIf(file -> !file.losesRows() && layout.equals(old));
    if (!writer.areIntact(surviving.stream().map(Surviving::file).toList())) {
      return false;
    }

    var folders = new FolderNames(layout, old, existing);
    List<Supplier<OutputFile>> writes = new ArrayList<>();
    wave.byPartition()
        .forEach((values, files) -> {
          String folder = folders.pathOf(values);
          writes.add(() -> writer.join(files, layout, folder));
        });
    OutputWriter.Conversion conversion = conversionOf(old, layout);
    for (Surviving file : surviving) {
      String folder = folders.pathOf(file.values());
      writes.add(() ->
          writer.rewrite(
              List.of(file.file()), change.outgoing(), conversion, folder, file.values()));
      removed.add(file.file().path());
    }
    if (partitions.isEmpty()) {
      writes.add(() -> writer.writeEmpty(schema));
    }
    long largest = surviving.stream().mapToLong(file -> file.file().rows()).max().orElse(0);
    List<OutputFile> added = tasks.map(writes, writer.parallelism(largest), Supplier::get);
    Spans needReread = changedBy(new SchemaChange(old.schema(), schema), state);
    store.commit(
        new JournalEntry.Publish(
            change.incoming(),
            change.outgoing(),
            needReread,
            layout,
            added,
            removed,
            change.partialPartitions()));
    messages.detail(
        "published " + Words.count(added.size(), "file") + " in place of " + removed.size());
    return true;
  }

  private OutputWriter.Conversion conversionOf(Layout old, Layout layout) {
    boolean fromCsv =
        !old.schema().equals(layout.schema())
            && store.state().holdings().stream()
                .anyMatch(holding -> holding.source().typeOrigin() == TypeOrigin.INFERRED);
    Schema respelled =
        target
            .declared()
            .apply(layout.schema())
            .merge(
                new SchemaChange(old.schema(), layout.schema()).leavingText(),
                (declared, same) -> declared);
    return new OutputWriter.Conversion(
        old, layout, fromCsv ? TextReading.by(target.textRules()) : TextReading.STORED, respelled);
  }

  private List<@Nullable String> recast(List<@Nullable String> values, Layout old, Schema schema) {
    List<@Nullable String> recast = new ArrayList<>(values);
    for (int key = 0; key < values.size(); key++) {
      Column before = old.columnOf(key);
      Column after = schema.find(before.name()).orElseThrow();
      if (!before.type().equals(after.type())) {
        recast.set(key, Wave.recast(engine, values.get(key), before.type(), after));
      }
    }
    return recast;
  }

  private static Spans changedBy(SchemaChange change, StoreState state) {
    if (change.before().equals(change.after())) {
      return Spans.NONE;
    }
    return Spans.ofEach(
        state.published().stream()
            .filter(Holding::hasRows)
            .flatMap(holding -> holding.splits().stream())
            .filter(source ->
                change.changesValuesOf(state.schemas().get(source.schema()), source.typeOrigin()))
            .map(IngestedFile::id)
            .toList());
  }

  /**
   * Merges files of one size, and others until each partition has at most {@code most} or they are
   * large on average.
   */
  public void compact(int most) {
    new Compaction(store, writer, tasks, most).run();
  }

  private RuntimeException cannotHold(
      String column, String problem, String cure, List<IngestedFile> sources) {
    List<Schema> schemas = store.state().schemas();
    Map<String, String> exampleByType = new TreeMap<>();
    for (IngestedFile source : sources) {
      schemas
          .get(source.schema())
          .find(column)
          .ifPresent(found ->
              exampleByType.putIfAbsent(
                  found.type().toString(), found.type() + " in " + source.file()));
    }
    return Failures.data(
        "column \"%s\" is %s; %s. The rows are kept: run the command again with a type that holds every value, as in %s."
            .formatted(column, String.join(", and ", exampleByType.values()), problem, cure));
  }
}
