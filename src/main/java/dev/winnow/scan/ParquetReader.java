package dev.winnow.scan;

import dev.winnow.io.LocalCopy;
import dev.winnow.model.Dates;
import java.util.List;
import java.util.function.Function;

/** Makes the needed parts of a Parquet file, whose footer is known, readable by DuckDB. */
interface ParquetReader {
  /**
   * A split, and how to fetch it into a local copy. Splits of one file may be fetched side by side.
   */
  record Planned(Split split, Function<LocalCopy, FetchedSplit> fetch) {}

  /**
   * One split that is the given one, or else runs of the file's row groups.
   *
   * @param dates the days that the rows can and must be trimmed to
   */
  List<Planned> plan(Split split, LocalCopy copy, FileContent.Parquet parquet, Dates dates);
}
