package dev.winnow.query;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Schema;
import dev.winnow.support.Failures;
import dev.winnow.support.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Parses the user's SQL with DuckDB's own parser, and makes sure that it stays in its place. */
public final class SqlParser {
  private SqlParser() {}

  /** The items of a select list. */
  static JsonNode selectList(Engine engine, String option, String sql) {
    JsonNode select = parse(engine, option, "SELECT" + Sql.userSql(sql) + "FROM data");
    requireNothingElse(select, option, "where_clause");
    return select.path("select_list");
  }

  /** One expression. It is parsed without brackets around it, so it cannot close any. */
  static JsonNode expression(Engine engine, String option, String sql) {
    JsonNode select = parse(engine, option, "SELECT 1 FROM data WHERE" + Sql.userSql(sql));
    requireNothingElse(select, option, "having");
    return select.path("where_clause");
  }

  /** The text of exactly one statement. */
  public static String oneQuery(Engine engine, String sql, Map<String, Schema> tables) {
    JsonNode tree = serialize(engine, sql);
    if (tree.path("error_type").asString("").equals("parser")) {
      throw Failures.request(
          "the query is not valid SQL: " + tree.path("error_message").asString(""));
    }
    // DuckDB cannot serialize a PIVOT, and gives the same answer as for a statement that is no
    // query.
    boolean pivots =
        tree.path("error").asBoolean(false) && sql.matches("(?is)[^;]*\\bpivot\\b[^;]*;?\\s*");
    if (tree.path("statements").size() != 1 && !pivots) {
      throw Failures.request(
          "winnow query runs one SELECT over the table named data. To save its result, use --out.");
    }
    Subqueries.requireOwnColumns(tree, "the query", tables);
    return trim(sql);
  }

  private static JsonNode parse(Engine engine, String option, String query) {
    JsonNode tree = serialize(engine, query);
    if (tree.path("error").asBoolean(false)
        && tree.path("error_type").asString("").equals("parser")) {
      throw Failures.request(
          "%s is not valid SQL: %s. Put text in 'single quotes', and names with spaces in \"double quotes\"."
              .formatted(option, tree.path("error_message").asString("")));
    }
    return tree.path("statements").size() == 1
        ? tree.path("statements").path(0).path("node")
        : tree;
  }

  private static JsonNode serialize(Engine engine, String query) {
    String json =
        engine.value("SELECT CAST(json_serialize_sql(" + Sql.text(query) + ") AS VARCHAR)");
    return Json.MAPPER.readTree(json);
  }

  private static void requireNothingElse(JsonNode select, String option, String alsoForbidden) {
    boolean plain =
        select.path("from_table").path("table_name").asString("").equals("data")
            && select.path("modifiers").isEmpty()
            && select.path("group_sets").isEmpty()
            && select.path("aggregate_handling").asString("").equals("STANDARD_HANDLING")
            && Stream.of("having", "qualify", "sample", alsoForbidden)
                .noneMatch(select::hasNonNull);
    if (!plain) {
      throw Failures.request(
          option
              + " takes expressions that work row by row, and no further clause or statement. For"
              + " groups, use --group-by; for ORDER BY or LIMIT, pull first and use `winnow"
              + " query`.");
    }
  }

  /** An expression as SQL. Empty unless that parses as the same expression again. */
  static Optional<String> textOf(Engine engine, JsonNode expression) {
    JsonNode statement = serialize(engine, "SELECT 1");
    ((ArrayNode) statement.findValue("select_list")).removeAll().add(expression);
    try {
      String select = engine.value("SELECT json_deserialize_sql(" + Sql.text(statement) + ")");
      JsonNode again = serialize(engine, select).findPath("select_list").path(0);
      return Optional.of(select.substring("SELECT ".length()))
          .filter(sql -> withoutLocations(again).equals(withoutLocations(expression)));
    } catch (SqlFailure unprintable) {
      return Optional.empty();
    }
  }

  /** An item of a select list or a term as SQL, without its alias and in brackets. */
  static String printed(Engine engine, String option, JsonNode expression) {
    return "("
        + textOf(engine, withoutAlias(expression))
            .orElseThrow(() ->
                Failures.request(
                    option
                        + " has an expression that winnow cannot take apart. Write it more"
                        + " plainly, or give it an alias in --select."))
        + ")";
  }

  static JsonNode withoutAlias(JsonNode expression) {
    return expression.asObject().deepCopy().put("alias", "");
  }

  static JsonNode columnNamed(String... path) {
    ObjectNode reference =
        Json.MAPPER
            .createObjectNode()
            .put("class", "COLUMN_REF")
            .put("type", "COLUMN_REF")
            .put("alias", "");
    Stream.of(path).forEach(reference.putArray("column_names")::add);
    return reference;
  }

  /** A copy of a tree, with other nodes in the place of the uppermost for which there are any. */
  static JsonNode replacing(JsonNode node, Function<JsonNode, Optional<JsonNode>> replacement) {
    if (node.isArray()) {
      ArrayNode copy = Json.MAPPER.createArrayNode();
      node.forEach(item -> copy.add(replacing(item, replacement)));
      return copy;
    } else if (!node.isObject()) {
      return node;
    }
    return replacement
        .apply(node)
        .orElseGet(() -> {
          ObjectNode copy = Json.MAPPER.createObjectNode();
          node.forEachEntry((name, value) -> copy.set(name, replacing(value, replacement)));
          return copy;
        });
  }

  static JsonNode withoutLocations(JsonNode tree) {
    JsonNode copy = tree.deepCopy();
    forgetLocations(copy);
    return copy;
  }

  private static void forgetLocations(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.remove(List.of("query_location", "query_location_length"));
    }
    node.forEach(SqlParser::forgetLocations);
  }

  /** Whether two select lists or expressions differ only in spacing, comments and keyword case. */
  public static boolean meanTheSame(Engine engine, String one, String other) {
    return one.equals(other)
        || canonical(engine, one).filter(canonical(engine, other).orElse("")::equals).isPresent();
  }

  private static Optional<String> canonical(Engine engine, String sql) {
    try {
      String query = Sql.text("SELECT" + Sql.userSql(sql));
      return Optional.of(
          engine.value("SELECT json_deserialize_sql(json_serialize_sql(" + query + "))"));
    } catch (SqlFailure invalid) {
      return Optional.empty();
    }
  }

  /** Without the semicolon that ends a statement in a file, or the comments after it. */
  static String trim(String sql) {
    return sql.strip().replaceFirst(";(\\s|;|--[^\\n']*+)*+$", "");
  }
}
