package dev.winnow.model;

import org.jspecify.annotations.Nullable;

/** What a dataset says of itself. */
public record Description(
    @Nullable String name,
    @Nullable String partner,
    @Nullable String version,
    @Nullable String doi,
    @Nullable String citation) {
  public static final Description NONE = new Description(null, null, null, null, null);
}
