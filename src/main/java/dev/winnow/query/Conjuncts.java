package dev.winnow.query;

import dev.winnow.support.Json;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Cuts a filter into terms that every matching row passes. */
final class Conjuncts {
  private Conjuncts() {}

  /** A term with {@code COLUMNS(...)} becomes one for each of these columns that it stands for. */
  static List<JsonNode> of(Clause filter, List<String> columns) {
    return split(filter.tree).flatMap(term -> expand(filter, term, columns)).toList();
  }

  static Stream<JsonNode> split(JsonNode filter) {
    return filter.path("type").asString("").equals("CONJUNCTION_AND")
        ? filter.path("children").valueStream().flatMap(Conjuncts::split)
        : Stream.of(filter);
  }

  private static Stream<JsonNode> expand(Clause filter, JsonNode term, List<String> columns) {
    List<String> types = Json.texts(term, "type");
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

  private static JsonNode substitute(JsonNode term, String column) {
    return SqlParser.replacing(
        term,
        node ->
            ColumnsStar.isPlain(node)
                ? Optional.of(SqlParser.columnNamed("data", column))
                : Optional.empty());
  }
}
