package dev.winnow.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.support.Json;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Cuts a filter into terms that every matching row passes. */
final class Conjuncts {
  private Conjuncts() {}

  /** A term with {@code COLUMNS(...)} becomes one for each of these columns that it stands for. */
  static List<JsonNode> of(Clause filter, List<String> columns) {
    return split(filter.tree).flatMap(term -> expand(filter, term, columns)).toList();
  }

  private static Stream<JsonNode> split(JsonNode filter) {
    return filter.path("type").asText().equals("CONJUNCTION_AND")
        ? filter.path("children").valueStream().flatMap(Conjuncts::split)
        : Stream.of(filter);
  }

  private static Stream<JsonNode> expand(Clause filter, JsonNode term, List<String> columns) {
    List<String> types = term.findValuesAsText("type");
    List<ColumnsStar> stars = term.findParents("columns").stream().map(filter::starAt).toList();
    if (stars.isEmpty()
        || stars.stream().anyMatch(Objects::isNull)
        || types.contains("OPERATOR_UNPACK")
        || types.contains("SUBQUERY")) {
      return Stream.of(term);
    }
    // DuckDB refuses two different ones in a term.
    return columns.stream()
        .filter(name -> stars.stream().allMatch(star -> star.standsFor(name).orElse(false)))
        .map(name -> substitute(term, name));
  }

  private static JsonNode substitute(JsonNode node, String column) {
    if (ColumnsStar.isPlain(node)) {
      ObjectNode reference =
          Json.MAPPER
              .createObjectNode()
              .put("class", "COLUMN_REF")
              .put("type", "COLUMN_REF")
              .put("alias", "");
      reference.putArray("column_names").add("data").add(column);
      return reference;
    } else if (node.isArray()) {
      ArrayNode copy = Json.MAPPER.createArrayNode();
      node.forEach(item -> copy.add(substitute(item, column)));
      return copy;
    } else if (node.isObject()) {
      ObjectNode copy = Json.MAPPER.createObjectNode();
      node.forEachEntry((name, value) -> copy.set(name, substitute(value, column)));
      return copy;
    }
    return node;
  }
}
