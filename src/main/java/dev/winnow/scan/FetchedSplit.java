package dev.winnow.scan;

import dev.winnow.model.TypeOrigin;
import dev.winnow.query.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source file that is ready for DuckDB.
 *
 * @param shape null if it has no row that can match, and nothing new to tell of the columns
 * @param bytes how much DuckDB will read of it
 */
record FetchedSplit(
    Split job, Transfer transfer, Batch.@Nullable Shape shape, Place place, long bytes) {
  enum Place {
    LOCAL_COPY,
    SERVER
  }

  static FetchedSplit nothing(Split job, Transfer transfer) {
    return new FetchedSplit(job, transfer, null, Place.LOCAL_COPY, 0);
  }

  TypeOrigin typing() {
    return shape != null && shape.csv() != null ? TypeOrigin.INFERRED : TypeOrigin.STORED;
  }

  /** Equal for pieces that one statement can read. */
  Object kind() {
    return shape == null ? job.dates() : List.of(shape, job.dates(), place);
  }

  static Batch batchOf(Batch.Shape shape, List<FetchedSplit> pieces) {
    List<String> locations = new ArrayList<>();
    List<@Nullable String> keys = new ArrayList<>();
    for (FetchedSplit piece : pieces) {
      Transfer transfer = piece.transfer;
      locations.add(
          piece.place == Place.SERVER
              ? transfer.source().location()
              : transfer.localFile().toString());
      keys.add(piece.job.file().id().key());
    }
    return new Batch(shape, locations, keys);
  }
}
