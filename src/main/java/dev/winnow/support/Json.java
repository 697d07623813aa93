package dev.winnow.support;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.jspecify.annotations.Nullable;

/** The one JSON mapper, which is slow to make. */
public final class Json {
  public static final ObjectMapper MAPPER =
      new ObjectMapper(
              JsonFactory.builder()
                  // DuckDB allows expressions 1,000 deep, and each level takes up to three here.
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(4_000).build())
                  .build())
          .setDefaultPropertyInclusion(
              JsonInclude.Value.construct(
                  JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS));

  private Json() {}

  /** A field's text; null where it is null or absent. */
  public static @Nullable String text(JsonNode node, String field) {
    return node.hasNonNull(field) ? node.path(field).asText() : null;
  }
}
