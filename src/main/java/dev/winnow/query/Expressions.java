package dev.winnow.query;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.support.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Compares parsed expressions. */
final class Expressions {
  private Expressions() {}

  /**
   * Whether {@code now} gives what {@code before} gave wherever that did not fail: it is the same,
   * but perhaps for its alias, TRY and TRY_CAST.
   */
  static boolean agree(JsonNode now, JsonNode before) {
    return wraps(normalized(now), normalized(before));
  }

  /** The same for each item of two lists. */
  static boolean allAgree(JsonNode now, JsonNode before) {
    return now.size() == before.size()
        && IntStream.range(0, now.size()).allMatch(i -> agree(now.get(i), before.get(i)));
  }

  private static JsonNode normalized(JsonNode expression) {
    return SqlParser.replacing(
        SqlParser.withoutLocations(SqlParser.withoutAlias(expression)),
        node ->
            Optional.ofNullable(PredicateExtractor.nameOf(node))
                .filter(name -> node.path("alias").asString("").isEmpty())
                .map(name -> SqlParser.columnNamed(Column.fold(name))));
  }

  private static boolean wraps(JsonNode now, JsonNode before) {
    if (isTry(now) && !isTry(before)) {
      return wraps(
          now.path("children").get(0).asObject().deepCopy().set("alias", now.path("alias")),
          before);
    } else if (now.isObject() && before.isObject()) {
      return now.size() == before.size()
          && now.propertyStream()
              .allMatch(field ->
                  (field.getKey().equals("try_cast") && field.getValue().asBoolean(false))
                      || wraps(field.getValue(), before.path(field.getKey())));
    } else if (now.isArray() && before.isArray()) {
      return now.size() == before.size()
          && IntStream.range(0, now.size()).allMatch(i -> wraps(now.get(i), before.get(i)));
    }
    return now.equals(before);
  }

  private static boolean isTry(JsonNode node) {
    return node.path("type").asString("").equals("OPERATOR_TRY");
  }

  /** Whether any may give another answer when it is run again. */
  static boolean areVolatile(Engine engine, List<Clause> clauses) {
    Set<String> called =
        clauses.stream()
            .flatMap(clause -> Json.texts(clause.tree, "function_name").stream())
            .map(Column::fold)
            .filter(name -> !name.equals("error"))
            .collect(Collectors.toSet());
    return clauses.stream()
            .anyMatch(
                clause -> clause.tree.findValues("sample").stream().anyMatch(JsonNode::isObject))
        || (!called.isEmpty()
            && !engine
                .column(
                    "SELECT function_name FROM duckdb_functions() WHERE stability = 'VOLATILE' AND"
                        + " function_name IN ("
                        + Sql.join(called, Sql::text)
                        + ")")
                .isEmpty());
  }
}
