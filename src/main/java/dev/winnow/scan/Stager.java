package dev.winnow.scan;

import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.CsvErrors;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.TypeOrigin;
import dev.winnow.query.Batch;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.SourceTypes;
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
  private final BatchExecutor executor;
  private final Sink sink;
  private final ProgressTracker tracker;
  private final BiConsumer<Split, Throwable> onFailure;
  private final String signature;

  Stager(
      Workshop shop,
      BoundQuery plan,
      BatchExecutor executor,
      Sink sink,
      ProgressTracker tracker,
      BiConsumer<Split, Throwable> onFailure) {
    this.shop = shop;
    this.plan = plan;
    this.executor = executor;
    this.sink = sink;
    this.tracker = tracker;
    this.onFailure = onFailure;
    this.signature = plan.signature();
  }

  /** Reports failures and never throws. */
  void stage(List<FetchedSplit> splits) {
    try {
      if (splits.size() == 1 || plan.usesUnnamedColumns() || !tryTogether(splits)) {
        splits.forEach(this::stageAlone);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      onFailure.accept(splits.get(0).split(), e);
    } finally {
      splits.forEach(fetched -> fetched.transfer().close());
    }
  }

  /** False if it takes one file at a time to find out which is at fault. */
  private boolean tryTogether(List<FetchedSplit> splits) {
    try {
      run(splits, splits.get(0).shape());
      return true;
    } catch (SqlFailure | FileFailure failure) {
      shop.session.detail("a batch of " + splits.size() + " files failed: " + failure.getMessage());
      return false;
    }
  }

  private void stageAlone(FetchedSplit fetched) {
    Batch.Shape shape = fetched.shape();
    try {
      try {
        run(List.of(fetched), shape);
      } catch (SqlFailure failure) {
        recover(fetched, Objects.requireNonNull(shape), failure);
      }
    } catch (FileFailure failure) {
      onFailure.accept(fetched.split(), failure);
    }
  }

  /** The rows that the dialect was told from may have held no escaped quote. */
  private void recover(FetchedSplit fetched, Batch.Shape shape, SqlFailure failure) {
    CsvFormat csv = shape.csv();
    if (csv == null || CsvErrors.malformedRow(failure).isEmpty()) {
      throw explain(fetched, shape, failure);
    }
    var other =
        new Batch.Shape(shape.columns(), csv.withOtherEscape(), shape.form(), shape.dates());
    try {
      run(List.of(fetched), other);
    } catch (SqlFailure again) {
      boolean parses = executor.isReadable(FetchedSplit.batchOf(other, List.of(fetched)));
      throw parses ? explain(fetched, other, again) : explain(fetched, shape, failure);
    }
  }

  private RuntimeException explain(FetchedSplit fetched, Batch.Shape shape, SqlFailure failure) {
    CsvFormat csv = shape.csv();
    if (csv != null && failure.inexact().isPresent()) {
      Schema own =
          new SourceTypes(plan.query)
              .ofCsv(csv, fetched.transfer().localFile(), plan.query::evaluates, Long.MAX_VALUE);
      Widening.requireNone(plan, fetched.split(), own, TypeOrigin.INFERRED);
    }
    return FailureDiagnosis.of(
        failure, executor, FetchedSplit.batchOf(shape, List.of(fetched)), fetched.split());
  }

  private void run(List<FetchedSplit> splits, Batch.@Nullable Shape shape) {
    shop.requireWanted();
    FetchedSplit first = splits.get(0);
    var reading =
        new Store.Reading(
            splits.stream().map(fetched -> fetched.split().file().id()).toList(),
            first.split().dates(),
            first.typeOrigin(),
            signature);
    long rows = 0;
    if (shape == null) {
      sink.accept(reading, Schema.EMPTY, null);
    } else {
      BatchExecutor.Staged staged = execute(splits, shape, reading);
      Wave.requireFewEnough(shop.session.engine(), staged, plan.partitionBy());
      rows = staged.rows();
      sink.accept(reading, staged.schema(), rows == 0 ? null : staged);
      if (rows == 0) {
        Disk.delete(staged.file());
      }
    }
    shop.session.detail(
        "staged " + Words.count(rows, "row") + " of " + Words.count(splits.size(), "file"));
    tracker.read(splits.stream().map(fetched -> fetched.split().file()).toList(), rows);
  }

  /** httpfs cannot renew a link or wait out an outage, so its batch is repeated as a whole. */
  private BatchExecutor.Staged execute(
      List<FetchedSplit> splits, Batch.Shape shape, Store.Reading reading) {
    for (int failures = 1; ; failures++) {
      Path file = sink.newFile();
      try {
        return executor.stage(FetchedSplit.batchOf(shape, splits), file, sink.rejectsOf(reading));
      } catch (SqlFailure failure) {
        Disk.delete(file);
        if (splits.get(0).place() == FetchedSplit.Place.LOCAL_COPY || !failure.isNetwork()) {
          throw failure;
        } else if (failures
            > (splits.size() > 1 ? 1 : shop.session.settings().resources().http().retries())) {
          throw new FileFailure(FileFailure.Kind.UNREACHABLE, failure.reason());
        }
        shop.session.detail("repeating a batch with fresh links after: " + failure.reason());
        shop.session.tasks().forEach(splits, 8, Stager::refreshLink);
      }
    }
  }

  /** One byte through winnow's own client does the waiting and renewing, and checks the version. */
  private static void refreshLink(FetchedSplit fetched) {
    fetched.transfer().source().read(List.of(new Span(0, 1)), 0, (offset, bytes) -> {});
  }
}
