package dev.winnow.parquet;

import java.util.Map;
import java.util.SortedSet;

/** Has DuckDB count the nulls in a Parquet file of one column. */
public interface NullCounter {
  /**
   * For each of these row numbers, the nulls in that row and in those since the number before it.
   * Empty if the file cannot be read.
   */
  Map<Long, Long> countUpTo(byte[] file, SortedSet<Long> rowNumbers);
}
