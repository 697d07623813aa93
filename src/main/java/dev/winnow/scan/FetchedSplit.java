package dev.winnow.scan;

import dev.winnow.io.LocalCopy;
import dev.winnow.model.Dates;
import dev.winnow.model.TypeOrigin;
import dev.winnow.query.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A split that is ready for DuckDB.
 *
 * @param trimmedTo the split's days, or all days if the file has no column to trim it by
 * @param shape null if it has no row that can match, and nothing new to tell of the columns
 * @param bytes how much DuckDB will read of it
 */
record FetchedSplit(
    Split split,
    LocalCopy copy,
    Dates trimmedTo,
    Batch.@Nullable Shape shape,
    Place place,
    long bytes) {
  enum Place {
    LOCAL_COPY,
    SERVER
  }

  static FetchedSplit of(Split split, LocalCopy copy, Batch.Shape shape, Place place, long bytes) {
    return new FetchedSplit(split, copy, shape.dates(), shape, place, bytes);
  }

  static FetchedSplit withoutRows(Split split, LocalCopy copy, Dates trimmedTo) {
    return new FetchedSplit(split, copy, trimmedTo, null, Place.LOCAL_COPY, 0);
  }

  TypeOrigin typeOrigin() {
    return shape != null && shape.csv() != null ? TypeOrigin.INFERRED : TypeOrigin.STORED;
  }

  /** Equal for splits that one statement can read. */
  Object kind() {
    return shape == null
        ? List.of(split.dates(), trimmedTo)
        : List.of(shape, split.dates(), place, split.file().folders().columns());
  }

  static Batch batchOf(Batch.Shape shape, List<FetchedSplit> splits) {
    List<String> locations = new ArrayList<>();
    List<@Nullable String> keys = new ArrayList<>();
    for (FetchedSplit fetched : splits) {
      locations.add(
          fetched.place == Place.SERVER
              ? fetched.copy.source().location()
              : fetched.copy.file().path().toString());
      keys.add(fetched.split.id().key());
    }
    return new Batch(
        shape,
        locations,
        keys,
        splits.stream().map(fetched -> fetched.split.file().folders()).toList());
  }
}
