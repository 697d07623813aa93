package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Where a file's types come from. */
public enum TypeOrigin {
  /** The file states them, as Parquet does. */
  @JsonProperty("STORED")
  STORED,
  /** They were inferred from text, so text can always hold the values. */
  @JsonProperty("INFERRED")
  INFERRED
}
