package dev.winnow.scan;

import dev.winnow.model.Dates;

/** Brings the needed parts of a Parquet file, whose footer is known, within DuckDB's reach. */
interface ParquetReader {
  /** {@code dates} are the days that the rows can and must be trimmed to. */
  FetchedSplit read(Split job, Transfer transfer, FileContent.Parquet file, Dates dates);
}
