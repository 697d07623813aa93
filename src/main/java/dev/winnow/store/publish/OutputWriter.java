package dev.winnow.store.publish;

import dev.winnow.duckdb.Engine;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import dev.winnow.relation.Relation;
import dev.winnow.relation.RelationWriter;
import dev.winnow.store.IntegrityCheck;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.Store;
import dev.winnow.store.journal.Layout;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.RowRuns;
import dev.winnow.store.publish.Wave.RowRun;
import dev.winnow.support.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes output files into the state folder, durably, and checks each one's row count. */
public final class OutputWriter {
  private final Store store;
  private final Engine engine;
  private final Publisher.Target target;
  private final Messages messages;

  OutputWriter(Store store, Engine engine, Publisher.Target target, Messages messages) {
    this.store = store;
    this.engine = engine;
    this.target = target;
    this.messages = messages;
  }

  /** Small files mostly wait for the disk; large ones each hold a row group in memory. */
  int parallelism(long largestRows) {
    return largestRows < 20_000 ? engine.threads() * 2 : Math.max(1, engine.threads() / 2);
  }

  OutputFile write(Relation rows, String folder, List<@Nullable String> values, List<RowRun> runs) {
    String name = "part-" + Disk.uniqueName() + ".parquet";
    Path file = store.folder().outgoing().resolve(name);
    long written = RelationWriter.parquet(engine, rows, file, target.rowGroupSize());
    long expected = runs.stream().mapToLong(RowRun::rows).sum();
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
        OutputFile.modifiedOf(file),
        RowRuns.of(runs));
  }

  OutputFile writeEmpty(Schema schema) {
    return write(Relation.empty(schema), "", List.of(), List.of());
  }

  /** Joins files of one partition into one of the new layout, without the rows of some sources. */
  OutputFile rewrite(
      List<OutputFile> files,
      Spans dropped,
      Layout old,
      Layout layout,
      String folder,
      List<@Nullable String> values) {
    Map<Relation.Part, Spans> rows = new LinkedHashMap<>();
    List<RowRun> runs = new ArrayList<>();
    for (OutputFile file : files) {
      rows.put(partOf(store.folder(), old, List.of(file)), file.runs().rowsWithout(dropped));
      runs.addAll(file.runs().without(dropped));
    }
    return write(
        Relation.ofRows(rows, layout.stored(), target.declared().apply(layout.schema())),
        folder,
        values,
        runs);
  }

  /** Output files as the engine reads them, with the columns that only their folders name. */
  public static Relation.Part partOf(OutputFolder folder, Layout layout, List<OutputFile> files) {
    Map<String, List<@Nullable String>> constants = new HashMap<>();
    for (OutputFile file : files) {
      for (int key = 0; key < file.values().size(); key++) {
        constants
            .computeIfAbsent(layout.keys().get(key).column(), column -> new ArrayList<>())
            .add(file.values().get(key));
      }
    }
    List<Path> paths = files.stream().map(file -> folder.data().resolve(file.path())).toList();
    return new Relation.Part(paths, layout.stored(), null, layout.inFolderNames(), constants);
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
    IntegrityCheck.writeOff(store, damaged, messages);
    return damaged.isEmpty();
  }
}
