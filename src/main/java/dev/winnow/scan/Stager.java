package dev.winnow.scan;

import dev.winnow.csv.CsvCheck;
import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Dates;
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
import dev.winnow.types.TextRules;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the query over a batch of splits, and hands the rows to the sink. */
final class Stager {
  private final BoundQuery query;
  private final BatchExecutor executor;
  private final BatchEncoder encoder;
  private final CsvCheck csvCheck;
  private final RowSink sink;
  private final Outcomes outcomes;
  private final HttpfsRetries retries;
  private final Messages messages;

  /** Until then a null marker in a typed column fails its statement, so that the user is told. */
  private volatile boolean nullMarkersAreNoted;

  Stager(
      BoundQuery query,
      BatchExecutor executor,
      BatchEncoder encoder,
      CsvCheck csvCheck,
      RowSink sink,
      Outcomes outcomes,
      HttpfsRetries retries,
      Messages messages) {
    this.query = query;
    this.executor = executor;
    this.encoder = encoder;
    this.csvCheck = csvCheck;
    this.sink = sink;
    this.outcomes = outcomes;
    this.retries = retries;
    this.messages = messages;
  }

  /** Reports failures and never throws. */
  void stage(List<FetchedSplit> splits) {
    try {
      if (splits.size() == 1
          || query.usesUnnamedColumns()
          || splits.stream().allMatch(fetched -> encoder.stagesAlone(fetched.bytes()))
          || needsCheck(batchOf(splits))
          || !tryTogether(splits)) {
        splits.forEach(this::stageAlone);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      outcomes.failed(splits.get(0).split(), e);
    } finally {
      splits.forEach(fetched -> fetched.copy().close());
    }
  }

  /** False if it takes one file at a time to find out which is at fault. */
  private boolean tryTogether(List<FetchedSplit> splits) {
    try {
      run(splits, batchOf(splits));
      return true;
    } catch (SqlFailure | FileFailure failure) {
      messages.detail("a batch of " + splits.size() + " files failed: " + failure.getMessage());
      return false;
    }
  }

  private static @Nullable Batch batchOf(List<FetchedSplit> splits) {
    Batch.Shape shape = splits.get(0).shape();
    return shape == null ? null : FetchedSplit.batchOf(shape, splits);
  }

  private void stageAlone(FetchedSplit fetched) {
    try {
      stageAlone(fetched, batchOf(List.of(fetched)));
    } catch (FileFailure failure) {
      outcomes.failed(fetched.split(), failure);
    }
  }

  private void stageAlone(FetchedSplit fetched, @Nullable Batch batch) {
    if (needsCheck(batch)) {
      stageChecked(fetched, Objects.requireNonNull(batch));
      return;
    }
    boolean allowsNullMarkers = nullMarkersAreNoted;
    try {
      run(List.of(fetched), batch);
    } catch (SqlFailure failure) {
      CsvFormat csv = Objects.requireNonNull(batch).shape().csv();
      if (csv != null
          && !allowsNullMarkers
          && failure.inexact().filter(lost -> TextRules.isNullMarker(lost.value())).isPresent()) {
        messages.notice(TextRules.NULL_MARKER_NOTE);
        nullMarkersAreNoted = true;
        stageAlone(fetched, batch);
      } else if (csv != null && !csv.isChecked()) {
        stageChecked(fetched, batch);
      } else {
        widenOrFail(fetched, batch, failure);
      }
    }
  }

  private static boolean needsCheck(@Nullable Batch batch) {
    CsvFormat csv = batch == null ? null : batch.shape().csv();
    return csv != null && csv.needsCheck();
  }

  private void stageChecked(FetchedSplit fetched, Batch batch) {
    CsvFormat csv = Objects.requireNonNull(batch.shape().csv());
    Path file = fetched.copy().file().path();
    CsvCheck.Checked checked =
        csvCheck.of(
            file,
            csv,
            sink.collectsRejects() ? CsvCheck.Malformed.COLLECT : CsvCheck.Malformed.REFUSE);
    try {
      if (!checked.rejects().isEmpty()) {
        sink.acceptRejects(fetched.split().id(), checked.rejects());
      }
      stageAlone(
          fetched,
          batch.with(batch.shape().with(checked.format()), List.of(checked.file().toString())));
    } finally {
      if (!checked.file().equals(file)) {
        Disk.delete(checked.file());
      }
    }
  }

  private void widenOrFail(FetchedSplit fetched, Batch batch, SqlFailure failure) {
    CsvFormat csv = batch.shape().csv();
    Optional<ScanResult.NeedsWiderTypes> wider = Optional.empty();
    if (csv != null && failure.inexact().isPresent()) {
      SourceTypes types = query.sourceTypes();
      Schema own =
          types.ofCsv(csv, Path.of(batch.locations().get(0)), types::decidesAnswer, Long.MAX_VALUE);
      wider = ScanResult.NeedsWiderTypes.of(query, fetched.split().id(), own, TypeOrigin.INFERRED);
    }
    outcomes.needsWiderTypes(
        wider.orElseThrow(() -> FailureDiagnosis.of(failure, executor, batch, fetched.split())));
  }

  private void run(List<FetchedSplit> splits, @Nullable Batch batch) {
    outcomes.requireNotAborted();
    FetchedSplit first = splits.get(0);
    List<ScannedFiles.Piece> files =
        splits.stream()
            .map(fetched -> new ScannedFiles.Piece(fetched.split().id(), fetched.split().run()))
            .toList();
    long bytes = splits.stream().mapToLong(FetchedSplit::bytes).sum();
    StagedRows staged = null;
    if (batch != null) {
      // Each try at the server takes the links as they are then.
      staged =
          first.place() == FetchedSplit.Place.SERVER
              ? retries.run(
                  splits, () -> execute(FetchedSplit.batchOf(batch.shape(), splits), bytes))
              : execute(batch, bytes);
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
      staged.paths().forEach(Disk::delete);
    }
    messages.detail(
        "staged " + Words.count(rows, "row") + " of " + Words.count(files.size(), "file"));
    outcomes.staged(splits.stream().map(FetchedSplit::split).toList(), rows);
  }

  private StagedRows execute(Batch batch, long bytes) {
    Path file = sink.newFile();
    CsvFormat csv = batch.shape().csv();
    try {
      return encoder.stage(
          csv == null || nullMarkersAreNoted
              ? batch
              : batch.with(
                  batch.shape().with(csv.with(csv.rules().withoutNullMarkers())),
                  batch.locations()),
          bytes,
          file);
    } catch (SqlFailure failure) {
      Disk.delete(file);
      throw failure;
    }
  }
}
