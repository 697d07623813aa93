package dev.winnow.scan;

import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.TypeOrigin;
import dev.winnow.query.Batch;
import dev.winnow.query.BoundQuery;
import dev.winnow.store.Store;
import dev.winnow.store.publish.Wave;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the query over a batch of pieces, and hands the rows on. */
public final class Stager {
  /** Where staged rows go. */
  public interface Sink {
    Path newFile();

    /** {@code rows} is null if there are none. */
    void accept(Store.Reading reading, Schema schema, BatchExecutor.@Nullable Staged rows);

    /** What to do with the malformed rows of these files; null makes one an error. */
    default @Nullable Consumer<List<BatchExecutor.Reject>> rejectsOf(Store.Reading reading) {
      return null;
    }
  }

  private final Workshop shop;
  private final BoundQuery plan;
  private final BatchExecutor sieve;
  private final Sink sink;
  private final ProgressTracker tally;
  private final BiConsumer<Split, Throwable> onFailure;
  private final String signature;

  Stager(
      Workshop shop,
      BoundQuery plan,
      BatchExecutor sieve,
      Sink sink,
      ProgressTracker tally,
      BiConsumer<Split, Throwable> onFailure) {
    this.shop = shop;
    this.plan = plan;
    this.sieve = sieve;
    this.sink = sink;
    this.tally = tally;
    this.onFailure = onFailure;
    this.signature = plan.signature();
  }

  /** Reports failures and never throws. */
  void stage(List<FetchedSplit> pieces) {
    try {
      if (pieces.size() == 1 || plan.isOpaque() || !tryTogether(pieces)) {
        pieces.forEach(this::stageAlone);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      onFailure.accept(pieces.get(0).job(), e);
    } finally {
      pieces.forEach(piece -> piece.transfer().close());
    }
  }

  /** False if it takes one file at a time to find out which is at fault. */
  private boolean tryTogether(List<FetchedSplit> pieces) {
    try {
      run(pieces, pieces.get(0).shape());
      return true;
    } catch (SqlFailure | FileFailure failure) {
      shop.session.detail("a batch of " + pieces.size() + " files failed: " + failure.getMessage());
      return false;
    }
  }

  private void stageAlone(FetchedSplit piece) {
    Batch.Shape shape = piece.shape();
    try {
      try {
        run(List.of(piece), shape);
      } catch (SqlFailure failure) {
        recover(piece, Objects.requireNonNull(shape), failure);
      }
    } catch (FileFailure failure) {
      onFailure.accept(piece.job(), failure);
    }
  }

  /** The rows that the dialect was told from may have held no escaped quote. */
  private void recover(FetchedSplit piece, Batch.Shape shape, SqlFailure failure) {
    CsvFormat csv = shape.csv();
    if (csv == null || CsvFormat.malformedRow(failure).isEmpty()) {
      throw explain(piece, shape, failure);
    }
    var other =
        new Batch.Shape(shape.columns(), csv.withOtherEscape(), shape.form(), shape.dates());
    try {
      run(List.of(piece), other);
    } catch (SqlFailure again) {
      boolean parses = sieve.isReadable(FetchedSplit.batchOf(other, List.of(piece)));
      throw parses ? explain(piece, other, again) : explain(piece, shape, failure);
    }
  }

  private RuntimeException explain(FetchedSplit piece, Batch.Shape shape, SqlFailure failure) {
    CsvFormat csv = shape.csv();
    if (csv != null && failure.inexact().isPresent()) {
      Schema own = plan.evaluatedTypesOf(csv, piece.transfer().localFile());
      Widening.requireNone(plan, piece.job(), own, TypeOrigin.INFERRED);
    }
    return FailureDiagnosis.of(
        failure, sieve, FetchedSplit.batchOf(shape, List.of(piece)), piece.job());
  }

  private void run(List<FetchedSplit> pieces, Batch.@Nullable Shape shape) {
    shop.requireWanted();
    FetchedSplit first = pieces.get(0);
    var reading =
        new Store.Reading(
            pieces.stream().map(piece -> piece.job().file().id()).toList(),
            first.job().dates(),
            first.typing(),
            signature);
    long rows = 0;
    if (shape == null) {
      sink.accept(reading, Schema.EMPTY, null);
    } else {
      BatchExecutor.Staged staged = sift(pieces, shape, reading);
      Wave.requireFewEnough(shop.session.engine(), staged, plan.partitionBy());
      rows = staged.rows();
      sink.accept(reading, staged.schema(), rows == 0 ? null : staged);
      if (rows == 0) {
        Disk.delete(staged.file());
      }
    }
    shop.session.detail(
        "staged " + Words.count(rows, "row") + " of " + Words.count(pieces.size(), "file"));
    tally.read(pieces.stream().map(piece -> piece.job().file()).toList(), rows);
  }

  /** httpfs cannot renew a link or wait out an outage, so its batch is repeated as a whole. */
  private BatchExecutor.Staged sift(
      List<FetchedSplit> pieces, Batch.Shape shape, Store.Reading reading) {
    for (int failures = 1; ; failures++) {
      Path file = sink.newFile();
      try {
        return sieve.stage(FetchedSplit.batchOf(shape, pieces), file, sink.rejectsOf(reading));
      } catch (SqlFailure failure) {
        Disk.delete(file);
        if (pieces.get(0).place() == FetchedSplit.Place.LOCAL_COPY || !failure.isNetwork()) {
          throw failure;
        } else if (failures
            > (pieces.size() > 1 ? 1 : shop.session.settings().effort().http().retries())) {
          throw new FileFailure(FileFailure.Kind.UNREACHABLE, failure.reason());
        }
        shop.session.detail("repeating a batch with fresh links after: " + failure.reason());
        shop.session.tasks().forEach(pieces, 8, Stager::refreshLink);
      }
    }
  }

  /** One byte through winnow's own client does the waiting and renewing, and checks the version. */
  private static void refreshLink(FetchedSplit piece) {
    piece.transfer().source().read(List.of(new Span(0, 1)), 0, (offset, bytes) -> {});
  }
}
