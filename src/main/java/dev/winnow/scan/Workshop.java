package dev.winnow.scan;

import dev.winnow.app.Session;
import dev.winnow.csv.TextFiles;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.io.CostModel;
import dev.winnow.io.ReadHints;
import dev.winnow.io.ScratchBudget;
import dev.winnow.model.Schema;
import dev.winnow.parquet.Excerpt;
import dev.winnow.parquet.Footer;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** What the files of one pass over a listing share. */
final class Workshop {
  private static final long MAX_SCRATCH_BYTES = 2_000_000_000;

  final Session session;
  final long enoughRows;
  final ScratchBudget budget;
  final ReadHints hints;
  final TextFiles textFiles;
  private final Map<Object, Schema> schemas = new ConcurrentHashMap<>();
  private final Semaphore cores;
  private volatile boolean abandoned;

  /** {@code enoughRows} lets a text file be read only as far as that many rows. */
  Workshop(Session session, long enoughRows) {
    this.enoughRows = enoughRows;
    this.session = session;
    this.hints = session.hints();
    this.textFiles = new TextFiles(session);
    this.cores = new Semaphore(session.engine().threads(), true);
    long free = session.scratch().toFile().getUsableSpace();
    // Under a cap, few files start at once, so that some finish before it is reached.
    long underCap = session.settings().resources().http().maxBytes() / 4;
    this.budget =
        new ScratchBudget(
            Math.min(Math.min(MAX_SCRATCH_BYTES, underCap), free > 0 ? free / 4 : Long.MAX_VALUE));
  }

  boolean isCapped() {
    return session.settings().resources().http().maxBytes() < Long.MAX_VALUE;
  }

  CostModel costs() {
    return new CostModel(session.http().mergeGapBytes());
  }

  /**
   * Runs work that only computes, on no more threads than there are cores. A hundred files at once
   * would all finish last, leave the link idle until then, and starve the JIT compiler.
   */
  <T> T compute(Supplier<T> work) {
    Tasks.block(cores::acquire);
    try {
      return work.get();
    } finally {
      cores.release();
    }
  }

  /** The file's columns as DuckDB types them. It is asked once for each different schema. */
  Schema schemaOf(Footer footer) {
    return schemas.computeIfAbsent(
        footer.schemaKey(),
        key -> {
          Path empty = session.newScratchFile();
          Disk.run(() -> Files.write(empty, Excerpt.schemaOnly(footer)));
          try {
            return session.engine().schemaOf(empty);
          } catch (SqlFailure unreadable) {
            throw FileFailure.damaged("DuckDB cannot read its schema: " + unreadable.reason());
          } finally {
            Disk.delete(empty);
          }
        });
  }

  /** Has the transfers in flight stop at their next step. */
  void abandon() {
    abandoned = true;
  }

  void requireWanted() {
    if (abandoned) {
      throw Failures.cancelled();
    }
  }
}
