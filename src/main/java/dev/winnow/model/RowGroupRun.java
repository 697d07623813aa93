package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Objects;

/**
 * Some of a Parquet file's row groups.
 *
 * @param groups their ordinals
 * @param groupCount how many the file has
 * @param footer a digest of the file's footer, since a listing may not tell two versions apart
 */
public record RowGroupRun(
    @JsonProperty("groups") Spans groups,
    @JsonProperty("of") int groupCount,
    @JsonProperty("footer") String footer) {
  public RowGroupRun {
    Objects.requireNonNull(groups);
    Objects.requireNonNull(footer);
  }
}
