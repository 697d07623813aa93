package dev.winnow.scan;

import dev.winnow.model.Dates;

/** Makes the needed parts of a Parquet file, whose footer is known, readable by DuckDB. */
interface ParquetReader {
  /** {@code dates} are the days that the rows can and must be trimmed to. */
  FetchedSplit read(Split split, OpenFile file, FileContent.Parquet parquet, Dates dates);
}
