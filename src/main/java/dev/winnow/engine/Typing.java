package dev.winnow.engine;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Where a file's types come from. */
public enum Typing {
  /** The file states them, as Parquet does. */
  @JsonProperty("STORED")
  STORED,
  /** They were inferred from text, so text can always hold the values. */
  @JsonProperty("INFERRED")
  INFERRED
}
