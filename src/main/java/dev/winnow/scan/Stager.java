package dev.winnow.scan;

import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.CsvErrors;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.Messages;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.Schema;
import dev.winnow.model.StagedRows;
import dev.winnow.model.TypeOrigin;
import dev.winnow.query.Batch;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.SourceTypes;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the query over a batch of splits, and hands the rows to the sink. */
final class Stager {
  private final BoundQuery query;
  private final BatchExecutor executor;
  private final RowSink sink;
  private final Outcomes outcomes;
  private final HttpfsRetries retries;
  private final Messages messages;

  Stager(
      BoundQuery query,
      BatchExecutor executor,
      RowSink sink,
      Outcomes outcomes,
      HttpfsRetries retries,
      Messages messages) {
    this.query = query;
    this.executor = executor;
    this.sink = sink;
    this.outcomes = outcomes;
    this.retries = retries;
    this.messages = messages;
  }

  /** Reports failures and never throws. */
  void stage(List<FetchedSplit> splits) {
    try {
      if (splits.size() == 1 || query.usesUnnamedColumns() || !tryTogether(splits)) {
        splits.forEach(this::stageAlone);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      outcomes.failed(splits.get(0).split(), e);
    } finally {
      splits.forEach(fetched -> fetched.file().copy().close());
    }
  }

  /** False if it takes one file at a time to find out which is at fault. */
  private boolean tryTogether(List<FetchedSplit> splits) {
    try {
      run(splits, splits.get(0).shape());
      return true;
    } catch (SqlFailure | FileFailure failure) {
      messages.detail("a batch of " + splits.size() + " files failed: " + failure.getMessage());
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
      outcomes.failed(fetched.split(), failure);
    }
  }

  /** The rows that the dialect was sniffed from may have held no escaped quote. */
  private void recover(FetchedSplit fetched, Batch.Shape shape, SqlFailure failure) {
    CsvFormat csv = shape.csv();
    if (csv == null || CsvErrors.malformedRow(failure).isEmpty()) {
      widenOrFail(fetched, shape, failure);
      return;
    }
    var other =
        new Batch.Shape(shape.columns(), csv.withOtherEscape(), shape.form(), shape.dates());
    try {
      run(List.of(fetched), other);
    } catch (SqlFailure again) {
      boolean parses = executor.isReadable(FetchedSplit.batchOf(other, List.of(fetched)));
      widenOrFail(fetched, parses ? other : shape, parses ? again : failure);
    }
  }

  private void widenOrFail(FetchedSplit fetched, Batch.Shape shape, SqlFailure failure) {
    CsvFormat csv = shape.csv();
    Optional<ScanResult.NeedsWiderTypes> wider = Optional.empty();
    if (csv != null && failure.inexact().isPresent()) {
      SourceTypes types = query.sourceTypes();
      Schema own =
          types.ofCsv(csv, fetched.file().localFile(), types::decidesAnswer, Long.MAX_VALUE);
      wider = ScanResult.NeedsWiderTypes.of(query, fetched.split().id(), own, TypeOrigin.INFERRED);
    }
    outcomes.needsWiderTypes(
        wider.orElseThrow(
            () ->
                FailureDiagnosis.of(
                    failure,
                    executor,
                    FetchedSplit.batchOf(shape, List.of(fetched)),
                    fetched.split())));
  }

  private void run(List<FetchedSplit> splits, Batch.@Nullable Shape shape) {
    outcomes.requireNotAborted();
    FetchedSplit first = splits.get(0);
    List<FileId> files = splits.stream().map(fetched -> fetched.split().id()).toList();
    StagedRows staged = null;
    if (shape != null) {
      Supplier<StagedRows> statement = () -> execute(FetchedSplit.batchOf(shape, splits), files);
      staged =
          first.place() == FetchedSplit.Place.SERVER
              ? retries.run(splits, statement)
              : statement.get();
    }
    long rows = staged == null ? 0 : staged.rows();
    Dates dates = first.split().dates();
    sink.accept(
        new ScannedFiles(
            files,
            dates,
            !dates.equals(first.trimmedTo()),
            first.typeOrigin(),
            staged == null ? Schema.EMPTY : staged.schema()),
        rows == 0 ? null : staged);
    if (staged != null && rows == 0) {
      Disk.delete(staged.file());
    }
    messages.detail(
        "staged " + Words.count(rows, "row") + " of " + Words.count(files.size(), "file"));
    outcomes.staged(splits.stream().map(FetchedSplit::split).toList(), rows);
  }

  private StagedRows execute(Batch batch, List<FileId> files) {
    Path file = sink.newFile();
    try {
      return executor.stage(
          batch, file, sink.collectsRejects() ? rows -> sink.acceptRejects(files, rows) : null);
    } catch (SqlFailure failure) {
      Disk.delete(file);
      throw failure;
    }
  }
}
