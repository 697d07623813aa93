package dev.winnow.engine;

/** Where a file's types come from. */
public enum Typing {
  /** The file states them, as Parquet does. */
  STORED,
  /** They were inferred from text, so text can always hold the values. */
  INFERRED
}
