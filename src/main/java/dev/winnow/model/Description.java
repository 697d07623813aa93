package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** What a dataset says of itself. */
public record Description(
    @JsonProperty("name") @Nullable String name,
    @JsonProperty("partner") @Nullable String partner,
    @JsonProperty("version") @Nullable String version,
    @JsonProperty("doi") @Nullable String doi,
    @JsonProperty("citation") @Nullable String citation) {
  public static final Description NONE = new Description(null, null, null, null, null);
}
