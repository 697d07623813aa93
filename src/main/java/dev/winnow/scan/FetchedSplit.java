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
    Split split, Transfer transfer, Batch.@Nullable Shape shape, Place place, long bytes) {
  enum Place {
    LOCAL_COPY,
    SERVER
  }

  static FetchedSplit nothing(Split split, Transfer transfer) {
    return new FetchedSplit(split, transfer, null, Place.LOCAL_COPY, 0);
  }

  TypeOrigin typeOrigin() {
    return shape != null && shape.csv() != null ? TypeOrigin.INFERRED : TypeOrigin.STORED;
  }

  /** Equal for pieces that one statement can read. */
  Object kind() {
    return shape == null ? split.dates() : List.of(shape, split.dates(), place);
  }

  static Batch batchOf(Batch.Shape shape, List<FetchedSplit> splits) {
    List<String> locations = new ArrayList<>();
    List<@Nullable String> keys = new ArrayList<>();
    for (FetchedSplit fetched : splits) {
      Transfer transfer = fetched.transfer;
      locations.add(
          fetched.place == Place.SERVER
              ? transfer.source().location()
              : transfer.localFile().toString());
      keys.add(fetched.split.file().id().key());
    }
    return new Batch(shape, locations, keys);
  }
}
