package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.model.Description;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When, and from which version of the dataset, some source files were read.
 *
 * @param readAt the start of the run, in ISO 8601
 * @param duckdb its version; null for a download
 */
public record Provenance(
    @JsonProperty("dataset") Description dataset,
    @JsonProperty("readAt") String readAt,
    @JsonProperty("winnow") @Nullable String winnow,
    @JsonProperty("duckdb") @Nullable String duckdb) {
  public Provenance {
    Objects.requireNonNull(dataset);
    Objects.requireNonNull(readAt);
  }
}
