package dev.winnow.store.publish;

import dev.winnow.duckdb.Engine;
import dev.winnow.model.EncodedFile;
import dev.winnow.model.PartitionRows;
import dev.winnow.model.RowRuns;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import dev.winnow.relation.Encoder;
import dev.winnow.relation.Part;
import dev.winnow.relation.Relation;
import dev.winnow.relation.RelationWriter;
import dev.winnow.relation.RowGroupJoiner;
import dev.winnow.store.IntegrityCheck;
import dev.winnow.store.PulledFolder;
import dev.winnow.store.Store;
import dev.winnow.store.journal.Layout;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.support.Disk;
import dev.winnow.types.TextReading;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes output files into the state folder, durably, and checks each one's row count. */
final class OutputWriter {
  /**
   * How published rows get from one layout into another.
   *
   * @param respelled the columns whose values may change their spelling
   */
  record Conversion(Layout from, Layout to, TextReading text, Schema respelled) {
    static Conversion none(Layout layout) {
      return new Conversion(layout, layout, TextReading.STORED, Schema.EMPTY);
    }
  }

  private final Store store;
  private final Engine engine;
  private final Encoder encoder;
  private final int rowGroupSize;

  OutputWriter(Store store, Engine engine, Encoder encoder, int rowGroupSize) {
    this.encoder = encoder;
    this.store = store;
    this.engine = engine;
    this.rowGroupSize = rowGroupSize;
  }

  /**
   * Joins and small files mostly wait for the disk; large files that are encoded each hold a row
   * group in memory.
   */
  int parallelism(long largestRows) {
    return largestRows < 20_000 ? engine.threads() * 2 : Math.max(1, engine.threads() / 2);
  }

  private OutputFile write(
      Relation rows, String folder, List<@Nullable String> values, List<RowRuns.Run> runs) {
    return write(
        file -> RelationWriter.parquet(engine, rows, file, rowGroupSize), folder, values, runs);
  }

  /** {@code writer} returns how many rows it wrote. */
  private OutputFile write(
      ToLongFunction<Path> writer,
      String folder,
      List<@Nullable String> values,
      List<RowRuns.Run> runs) {
    String name = "part-" + Disk.uniqueName() + ".parquet";
    Path file = store.folder().outgoing().resolve(name);
    long written = writer.applyAsLong(file);
    long expected = runs.stream().mapToLong(RowRuns.Run::rows).sum();
    if (written != expected) {
      throw new IllegalStateException("wrote " + written + " rows in place of " + expected);
    }
    Disk.sync(file);
    return new OutputFile(
        folder + name,
        values,
        written,
        Disk.size(file),
        Disk.checksum(file),
        Disk.modified(file),
        RowRuns.of(runs),
        null,
        false);
  }

  /** Joins the row groups of one partition's encoded files, whose columns are the layout's. */
  OutputFile join(List<EncodedFile> files, Layout layout, String folder) {
    List<PartitionRows> rows =
        files.stream().map(file -> Objects.requireNonNull(file.partition())).toList();
    Schema stored = layout.stored();
    var joiner =
        new RowGroupJoiner(
            files.stream().map(EncodedFile::path).toList(),
            stored.names().stream().map(layout.schema()::indexOf).toList());
    return write(
        file -> joiner.write(stored, file),
        folder,
        rows.get(0).values(),
        rows.stream().flatMap(each -> each.runs().list().stream()).toList());
  }

  /**
   * Makes one file of some of a partition's. Their rows are encoded again unless all their row
   * groups are large.
   */
  OutputFile merge(List<OutputFile> files, Layout layout) {
    OutputFile first = files.get(0);
    String folder = first.path().substring(0, first.path().length() - first.name().length());
    List<Path> paths =
        files.stream().map(file -> store.folder().data().resolve(file.path())).toList();
    var joiner =
        new RowGroupJoiner(paths, IntStream.range(0, layout.stored().size()).boxed().toList());
    return paths.stream().allMatch(encoder::hasLargeGroups) && joiner.isPossible()
        ? write(
            file -> joiner.write(layout.stored(), file),
            folder,
            first.values(),
            files.stream().flatMap(file -> file.runs().list().stream()).toList())
        : rewrite(files, Spans.NONE, Conversion.none(layout), folder, first.values());
  }

  OutputFile writeEmpty(Schema schema) {
    return write(Relation.empty(schema), "", List.of(), List.of());
  }

  /** Joins files of one partition into one of the new layout, without the rows of some sources. */
  OutputFile rewrite(
      List<OutputFile> files,
      Spans dropped,
      Conversion conversion,
      String folder,
      List<@Nullable String> values) {
    Map<Part, Spans> rows = new LinkedHashMap<>();
    List<RowRuns.Run> runs = new ArrayList<>();
    for (OutputFile file : files) {
      rows.put(
          PulledFolder.partOf(store.folder(), conversion.from(), List.of(file))
              .with(conversion.text()),
          file.runs().rowsWithout(dropped));
      runs.addAll(file.runs().without(dropped));
    }
    return write(
        Relation.ofRows(rows, conversion.to().stored(), conversion.respelled()),
        folder,
        values,
        runs);
  }

  /**
   * Rewriting a damaged file would give the damage a valid checksum, so it is dropped and read
   * again.
   */
  boolean areIntact(List<OutputFile> files) {
    List<OutputFile> damaged =
        files.stream()
            .filter(file -> IntegrityCheck.damageOf(store.folder(), file).isPresent())
            .toList();
    store.drop(damaged);
    return damaged.isEmpty();
  }
}
