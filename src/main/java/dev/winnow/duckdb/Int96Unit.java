package dev.winnow.duckdb;

/**
 * How DuckDB reads Parquet's INT96 timestamps, which have nanoseconds and a wider range than any
 * one of its types.
 */
public enum Int96Unit {
  MICROSECONDS(""),
  NANOSECONDS(", int96_as = 'timestamp_ns'"),
  /** As a struct of {@code date} and {@code time}. A day beyond DuckDB's range ends its session. */
  BOTH_PARTS(", int96_as = 'struct'");

  final String option;

  Int96Unit(String option) {
    this.option = option;
  }
}
