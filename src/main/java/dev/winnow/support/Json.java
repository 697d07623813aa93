package dev.winnow.support;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The one JSON mapper, which is slow to make. */
public final class Json {
  /** DuckDB allows expressions 1,000 deep, and each level takes up to three here. */
  private static final int MAX_DEPTH = 4_000;

  public static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .streamWriteConstraints(
                      StreamWriteConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .build())
          // The journal needs these: an unknown field fails, and an absent number is zero.
          .configureForJackson2()
          .changeDefaultPropertyInclusion(all ->
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .build();

  private Json() {}

  /** A field's text; null where it is null or absent. */
  public static @Nullable String text(JsonNode node, String field) {
    return node.hasNonNull(field) ? node.path(field).asString("") : null;
  }

  /** The text of each field of this name, at any depth; empty for an object or an array. */
  public static List<String> texts(JsonNode tree, String field) {
    return tree.findValues(field).stream().map(value -> value.asString("")).toList();
  }
}
