package dev.winnow.store.publish;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.TypeOrigin;
import dev.winnow.store.Store;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.IngestedFile.State;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.Layout;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.support.Failures;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import dev.winnow.types.Types;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Publishes staged rows in waves. After each, all output files have one schema and one layout. */
public final class Publisher {
  /**
   * What the output should look like.
   *
   * @param columns those of an output that no source has added to
   * @param declared picks the columns whose types the user chose, with those types
   */
  public record Target(
      Schema columns, List<String> partitionBy, UnaryOperator<Schema> declared, int rowGroupSize) {}

  /**
   * One atomic change, by source id.
   *
   * @param incoming staged sources to publish
   * @param outgoing sources to forget, with their rows if they are published
   */
  public record Change(Spans incoming, Spans outgoing) {
    public boolean isEmpty() {
      return incoming.isEmpty() && outgoing.isEmpty();
    }
  }

  private final Store store;
  private final Engine engine;
  private final Tasks tasks;
  private final Target target;
  private final Messages messages;
  private final OutputWriter writer;

  public Publisher(Store store, Engine engine, Tasks tasks, Target target, Messages messages) {
    this.store = store;
    this.engine = engine;
    this.tasks = tasks;
    this.target = target;
    this.messages = messages;
    this.writer = new OutputWriter(store, engine, target, messages);
  }

  /**
   * With no rows at all, the output gets one empty file, so that it still opens with its columns.
   */
  public void publish(Change change) {
    List<IngestedFile> remaining =
        store.read(
            state ->
                state.sources.values().stream()
                    .filter(s -> !change.outgoing().contains(s.id()))
                    .filter(
                        s ->
                            change.incoming().contains(s.id())
                                || state.stateOf(s.id()) != State.STAGED)
                    .toList());
    try {
      Schema schema = schemaOf(remaining);
      if (change.isEmpty()
          && store.read(state -> !state.files.isEmpty() && state.layout.schema().equals(schema))) {
        return;
      }
      try (var wave =
          new Wave(
              engine,
              inputsOf(change.incoming()),
              change.incoming(),
              schema,
              target.declared().apply(schema),
              target.partitionBy())) {
        while (!tryToPublish(change, wave, schema)) {
          messages.detail("planning the wave again without the damaged files");
        }
      }
    } catch (Types.Clash clash) {
      throw cannotHold(clash.column, "no type holds both", remaining);
    } catch (SqlFailure failure) {
      SqlFailure.Inexact inexact = failure.inexact().orElseThrow(() -> failure);
      throw cannotHold(inexact.column(), inexact.toString(), remaining);
    }
  }

  private Schema schemaOf(List<IngestedFile> sources) {
    List<Schema> schemas =
        store.read(
            state ->
                sources.stream()
                    .map(IngestedFile::schema)
                    .distinct()
                    .sorted()
                    .map(state.schemas::get)
                    .filter(schema -> schema.size() > 0)
                    .toList());
    boolean inferred =
        sources.stream().anyMatch(source -> source.typeOrigin() == TypeOrigin.INFERRED);
    return new Types(engine)
        .merge(
            schemas.isEmpty() ? List.of(target.columns()) : schemas,
            target.declared(),
            inferred ? TypeOrigin.INFERRED : TypeOrigin.STORED);
  }

  private List<Wave.Input> inputsOf(Spans sources) {
    return store.read(
        state ->
            state.stagedFiles.stream()
                .filter(
                    file ->
                        !Spans.of(Span.sized(file.firstSource(), file.sourceCount()))
                            .intersect(sources)
                            .isEmpty())
                .map(
                    file ->
                        new Wave.Input(
                            store.folder().staged().resolve(file.name()),
                            state.schemas.get(file.stored()),
                            file.firstSource()))
                .toList());
  }

  /** An existing file of which some rows stay, and its partition's values under the new schema. */
  private record Kept(OutputFile file, List<@Nullable String> values, boolean losesRows) {}

  private boolean tryToPublish(Change change, Wave wave, Schema schema) {
    Layout old = store.read(state -> state.layout);
    List<OutputFile> existing = store.read(state -> List.copyOf(state.files.values()));
    List<String> removed = new ArrayList<>();
    List<Kept> kept = new ArrayList<>();
    for (OutputFile file : existing) {
      long rows =
          change.outgoing().isEmpty()
              ? file.rows()
              : file.runs().rowsWithout(change.outgoing()).size();
      if (rows == 0) {
        removed.add(file.path());
      } else {
        kept.add(new Kept(file, recast(file.values(), old, schema), rows < file.rows()));
      }
    }
    Set<List<@Nullable String>> partitions = new LinkedHashSet<>();
    kept.forEach(file -> partitions.add(file.values()));
    wave.slices().forEach(slice -> partitions.add(slice.values()));
    Wave.requireFewEnough(partitions.size(), target.partitionBy());
    Layout layout = Layout.of(schema, target.partitionBy(), partitions);
    kept.removeIf(file -> !file.losesRows() && layout.equals(old));
    if (!writer.areIntact(kept.stream().map(Kept::file).toList())) {
      return false;
    }

    var folders = new FolderNames(layout, old, existing);
    List<Supplier<OutputFile>> writes = new ArrayList<>();
    for (Wave.Slice slice : wave.slices()) {
      String folder = folders.pathOf(slice.values());
      writes.add(
          () ->
              writer.write(
                  wave.rowsOf(slice, layout.stored()), folder, slice.values(), slice.runs()));
    }
    for (Kept file : kept) {
      String folder = folders.pathOf(file.values());
      writes.add(
          () ->
              writer.rewrite(
                  List.of(file.file()), change.outgoing(), old, layout, folder, file.values()));
      removed.add(file.file().path());
    }
    if (partitions.isEmpty()) {
      writes.add(() -> writer.writeEmpty(schema));
    }
    long largest =
        LongStream.concat(
                wave.slices().stream().mapToLong(slice -> slice.rows().length()),
                kept.stream().mapToLong(file -> file.file().rows()))
            .max()
            .orElse(0);
    List<OutputFile> added = tasks.map(writes, writer.parallelism(largest), Supplier::get);
    Spans lost = kept.isEmpty() ? Spans.NONE : losingTheirText(old.schema(), schema);
    store.commit(
        new JournalEntry.Publish(
            change.incoming(), change.outgoing(), lost, layout, added, removed));
    messages.detail(
        "published " + Words.count(added.size(), "file") + " in place of " + removed.size());
    return true;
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

  /**
   * A 1 that was published as DOUBLE would now become the text 1.0. So when a column turns to text
   * from such a type, the sources that did not store it as that type are read again.
   */
  private Spans losingTheirText(Schema before, Schema after) {
    Schema turned =
        before.filter(
            column ->
                !Types.keepsItsText(column.type())
                    && after
                        .find(column.name())
                        .filter(now -> now.type() == Plain.VARCHAR)
                        .isPresent());
    return store.read(
        state ->
            Spans.ofEach(
                state.sources.values().stream()
                    .filter(
                        source -> turned.size() > 0 && state.stateOf(source.id()) != State.STAGED)
                    .filter(
                        source ->
                            source.typeOrigin() == TypeOrigin.INFERRED
                                || !state
                                    .schemas
                                    .get(source.schema())
                                    .columns()
                                    .containsAll(turned.columns()))
                    .map(IngestedFile::id)
                    .toList()));
  }

  /** Merges files until each partition has at most {@code most}, or they are large on average. */
  public void compact(int most) {
    new Compaction(store, writer, tasks, most).run();
  }

  private RuntimeException cannotHold(String column, String problem, List<IngestedFile> sources) {
    List<Schema> schemas = store.read(state -> List.copyOf(state.schemas));
    Map<String, String> exampleByType = new TreeMap<>();
    for (IngestedFile source : sources) {
      schemas
          .get(source.schema())
          .find(column)
          .ifPresent(
              found ->
                  exampleByType.putIfAbsent(
                      found.type().toString(), found.type() + " in " + source.file()));
    }
    return Failures.data(
        "column \"%s\" is %s; %s. The rows are kept: run the command again with a type that holds every value, as in --types %s=VARCHAR."
            .formatted(column, String.join(", and ", exampleByType.values()), problem, column));
  }
}
