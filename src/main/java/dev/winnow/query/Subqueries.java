package dev.winnow.query;

import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.support.Failures;
import dev.winnow.support.Json;
import dev.winnow.support.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds a subquery that every row would pass: SQL takes a name that its tables lack from the outer
 * row, which then equals itself.
 */
final class Subqueries {
  private Subqueries() {}

  /** {@code tables} are by folded name. */
  static void requireOwnColumns(JsonNode tree, String option, Map<String, Schema> tables) {
    if (tree.has("subquery_type")) {
      JsonNode query = tree.path("subquery").path("node");
      Stream<List<String>> selected =
          tree.path("subquery_type").asString("").equals("ANY")
              ? selectedNames(query)
              : Stream.empty();
      columnsIn(query, tables)
          .ifPresent(own ->
              Stream.concat(selected, selfComparedNames(query))
                  .filter(names -> !names.isEmpty() && names.stream().noneMatch(own::has))
                  .findFirst()
                  .ifPresent(names -> {
                    throw Failures.request(
                        "%s has a subquery whose tables have no column \"%s\", so each row would be compared with itself. Did you mean %s?"
                            .formatted(
                                option, names.get(0), Words.nearest(names.get(0), own.names())));
                  }));
    }
    tree.forEach(child -> requireOwnColumns(child, option, tables));
  }

  /**
   * Its tables' columns and its aliases; empty if it reads anything but known tables under their
   * own columns' names.
   */
  private static Optional<Schema> columnsIn(JsonNode query, Map<String, Schema> tables) {
    List<String> read = Json.texts(query, "table_name").stream().map(Column::fold).toList();
    if (read.isEmpty()
        || !tables.keySet().containsAll(read)
        || Json.texts(query, "type").stream()
            .anyMatch(type -> type.matches("TABLE_FUNCTION|PIVOT|EXPRESSION_LIST"))
        || Stream.of("column_name_alias", "rename_list", "aliases")
            .flatMap(field -> query.findValues(field).stream())
            .anyMatch(names -> !names.isEmpty())) {
      return Optional.empty();
    }
    Stream<Column> aliases =
        Json.texts(query, "alias").stream()
            .filter(alias -> !alias.isEmpty())
            .map(alias -> new Column(alias, Plain.VARCHAR));
    return Optional.of(
        new Schema(
            Stream.concat(
                    read.stream()
                        .distinct()
                        .flatMap(
                            name -> Objects.requireNonNull(tables.get(name)).columns().stream()),
                    aliases)
                .toList()));
  }

  /** For each branch of a union, the names in its select list; none if any is qualified. */
  private static Stream<List<String>> selectedNames(JsonNode query) {
    if (!query.has("select_list")) {
      return Stream.concat(
              Stream.of(query.path("left"), query.path("right")),
              query.path("children").valueStream())
          .filter(JsonNode::isObject)
          .flatMap(Subqueries::selectedNames);
    }
    List<JsonNode> paths = query.path("select_list").findValues("column_names");
    return Stream.of(paths)
        .filter(all -> all.stream().allMatch(path -> path.size() == 1))
        .map(all -> all.stream().map(path -> path.get(0).asString("")).toList());
  }

  /** As in {@code zip = data.zip}. */
  private static Stream<List<String>> selfComparedNames(JsonNode node) {
    Stream<List<String>> below =
        node.has("subquery_type")
            ? Stream.empty()
            : node.valueStream().flatMap(Subqueries::selfComparedNames);
    JsonNode left = node.path("left").path("column_names");
    JsonNode right = node.path("right").path("column_names");
    boolean isSelf =
        node.path("type").asString("").equals("COMPARE_EQUAL")
            && Math.min(left.size(), right.size()) == 1
            && lastOf(left).equalsIgnoreCase(lastOf(right));
    return isSelf ? Stream.concat(Stream.of(List.of(lastOf(left))), below) : below;
  }

  private static String lastOf(JsonNode path) {
    return path.path(path.size() - 1).asString("");
  }
}
