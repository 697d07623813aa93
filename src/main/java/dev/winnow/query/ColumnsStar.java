package dev.winnow.query;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One {@code COLUMNS(...)}. DuckDB's binder tells which names it stands for. Any thread may use it.
 */
final class ColumnsStar {
  private static final Pattern NO_MATCH =
      Pattern.compile("No matching columns|resulted in an empty set|SELECT list is empty");

  private final Engine engine;
  private final JsonNode star;
  private final Map<String, Optional<Boolean>> answers = new ConcurrentHashMap<>();
  private final Optional<String> sql;

  ColumnsStar(Engine engine, JsonNode star) {
    this.engine = engine;
    this.star = ((ObjectNode) star.deepCopy()).put("alias", "");
    this.sql = SqlParser.textOf(engine, this.star);
  }

  /** Whether it picks columns by their names alone, and leaves their values as they are. */
  static boolean isPlain(JsonNode node) {
    JsonNode parameter = node.path("expr").path("lhs");
    return node.path("class").asString("").equals("STAR")
        && node.path("columns").asBoolean(false)
        && node.path("relation_name").asString("").matches("(?i)|data")
        && node.findValues("replace_list").stream().allMatch(JsonNode::isEmpty)
        && node.findValues("rename_list").stream().allMatch(JsonNode::isEmpty)
        && node.findValues("qualified_exclude_list").stream().allMatch(JsonNode::isEmpty)
        && (parameter.isMissingNode() || PredicateExtractor.nameOf(parameter) != null);
  }

  /** The names that must be columns for it to bind. */
  List<String> namesInIt() {
    List<String> names = new ArrayList<>();
    star.findValues("exclude_list")
        .forEach(list -> list.forEach(name -> names.add(name.asString(""))));
    Access.argumentsOf(star.path("expr"), "list_value")
        .forEach(item -> names.add(item.path("literal").path("text").asString("")));
    return names;
  }

  /** Empty if DuckDB does not tell. */
  Optional<Boolean> standsFor(String name) {
    return answers.computeIfAbsent(name, first -> sql.flatMap(text -> ask(text, name)));
  }

  private Optional<Boolean> ask(String text, String name) {
    Map<String, String> columns = new LinkedHashMap<>();
    Stream.concat(Stream.of(name), namesInIt().stream())
        .forEach(each -> columns.putIfAbsent(Column.fold(each), each));
    try {
      return Optional.of(
          engine
              .describe(
                  "SELECT %s FROM (SELECT %s) data"
                      .formatted(
                          text, Sql.join(columns.values(), each -> "NULL AS " + Sql.name(each))))
              .has(name));
    } catch (SqlFailure failure) {
      return NO_MATCH.matcher(failure.reason()).find() ? Optional.of(false) : Optional.empty();
    }
  }
}
