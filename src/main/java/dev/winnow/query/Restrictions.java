package dev.winnow.query;

import dev.winnow.model.Column;
import dev.winnow.support.Failures;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * What the user's SQL may not do, because each file is read by itself, and maybe on another day.
 */
record Restrictions(String option) {
  private static final Set<String> CLOCK_FUNCTIONS =
      Set.of(
          "now",
          "today",
          "ago",
          "current_date",
          "current_time",
          "current_timestamp",
          "localtime",
          "localtimestamp",
          "current_localtime",
          "current_localtimestamp",
          "get_current_time",
          "get_current_timestamp",
          "transaction_timestamp");
  private static final Set<String> FILELESS_TABLE_FUNCTIONS =
      Set.of("unnest", "range", "generate_series", "json_each", "json_tree");

  static boolean isClock(String name) {
    return CLOCK_FUNCTIONS.contains(Column.fold(name));
  }

  /** "today" and "now" are clocks only with brackets; without them they are columns. */
  void checkBareName(String name) {
    String folded = Column.fold(name);
    if (isClock(folded) && folded.matches("current_.*|localtime.*")) {
      throw clock(folded);
    }
  }

  void checkCall(JsonNode call) {
    String name = Column.fold(call.path("function_name").asString(""));
    int arguments = call.path("arguments").size() + call.path("children").size();
    if (isClock(name) || (name.equals("age") && arguments == 1)) {
      throw clock(name + "()");
    }
  }

  void checkTable(JsonNode table, Set<String> visibleTables) {
    String name = table.path("table_name").asString("");
    String function = table.path("function").path("function_name").asString("");
    // DuckDB reads a name with a dot in it as a file, unless a table of that name is in reach.
    boolean known =
        visibleTables.contains(Column.fold(name))
            && !name.contains(".")
            && table.path("schema_name").asString("").isEmpty();
    if (!known && !FILELESS_TABLE_FUNCTIONS.contains(Column.fold(function))) {
      throw refusal(
          "reads \"%s\", but a subquery may only use side tables. Name one with --table NAME=PATH"
              .formatted(name + function));
    }
  }

  private RuntimeException clock(String name) {
    return refusal(
        "uses %s, so a resumed pull would mix two answers. Write the date out".formatted(name));
  }

  RuntimeException notRowByRow(String what) {
    return refusal(
        "works row by row, so it cannot use %s. Use --group-by and --aggregate, or pull the rows and then use `winnow query`"
            .formatted(what));
  }

  RuntimeException refusal(String problem) {
    return Failures.request(option + " " + problem + ".");
  }
}
