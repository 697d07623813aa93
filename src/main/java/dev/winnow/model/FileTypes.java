package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Objects;

/** The types that one source file gives its columns. */
public record FileTypes(
    @JsonProperty("file") FileId file,
    @JsonProperty("columns") Schema columns,
    @JsonProperty("typing") TypeOrigin origin) {
  public FileTypes {
    Objects.requireNonNull(file);
    Objects.requireNonNull(columns);
    Objects.requireNonNull(origin);
  }
}
