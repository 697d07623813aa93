package dev.winnow.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.util.List;
import java.util.Map;

/** Finds an {@code IN (SELECT ...)} that every row would pass. */
final class Subqueries {
  private Subqueries() {}

  /**
   * SQL takes a name that the subquery's table lacks from the outer row, which then equals itself.
   *
   * @param tables by folded name
   */
  static void requireOwnColumns(JsonNode tree, String option, Map<String, Schema> tables) {
    if (tree.path("subquery_type").asText().equals("ANY")) {
      JsonNode select = tree.path("subquery").path("node");
      String name = select.path("from_table").path("table_name").asText();
      Schema table = tables.get(Column.fold(name));
      List<JsonNode> used = select.path("select_list").findValues("column_names");
      boolean renames = !select.path("from_table").path("column_name_alias").isEmpty();
      if (table != null
          && !renames
          && !used.isEmpty()
          && used.stream().allMatch(path -> path.size() == 1 && !table.has(path.get(0).asText()))) {
        String column = used.get(0).get(0).asText();
        throw Failures.request(
            "%s selects \"%s\" from %s, which has no such column, so each row would be compared with itself. Did you mean %s?"
                .formatted(option, column, name, Words.nearest(column, table.names())));
      }
    }
    tree.forEach(child -> requireOwnColumns(child, option, tables));
  }
}
