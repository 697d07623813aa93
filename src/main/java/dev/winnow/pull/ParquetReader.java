package dev.winnow.pull;

import dev.winnow.model.Dates;

/** Brings the needed parts of a Parquet file, whose footer is known, within DuckDB's reach. */
interface ParquetReader {
  /** {@code dates} are the days that the rows can and must be trimmed to. */
  Piece read(Job job, Transfer transfer, Content.Parquet file, Dates dates);
}
