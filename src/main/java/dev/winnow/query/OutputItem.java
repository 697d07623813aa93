package dev.winnow.query;

import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** One of a query's selected or added columns, and the expression that gives it. */
record OutputItem(Column column, JsonNode expression) {
  /**
   * With each star written out. Empty if one item depends on another, or gives several columns in
   * some other way.
   */
  static Optional<List<OutputItem>> allOf(BoundQuery bound) {
    Clause select = bound.query.select;
    List<JsonNode> expressions = new ArrayList<>();
    for (JsonNode item : select.tree) {
      expressions.addAll(isPlainStar(item) ? writtenOut(item, bound.known()) : List.of(item));
    }
    for (JsonNode expression : expressions) {
      Clause part = select.part(expression);
      if (part.evaluatesAll()
          || part.possibleColumns().stream()
              .anyMatch(name -> select.aliases().contains(name) && !bound.known().has(name))) {
        return Optional.empty();
      }
    }
    bound.addedColumns().forEach(name -> expressions.add(SqlParser.columnNamed(name)));
    return expressions.size() == bound.rows().size()
        ? Optional.of(named(bound, expressions))
        : Optional.empty();
  }

  /**
   * For a select list that can only be compared as a whole: its columns stand for themselves, by
   * position.
   */
  static List<OutputItem> byPosition(BoundQuery bound) {
    List<JsonNode> expressions = new ArrayList<>();
    while (expressions.size() < bound.rows().size() - bound.addedColumns().size()) {
      expressions.add(SqlParser.columnNamed(BatchSql.ROW, String.valueOf(expressions.size())));
    }
    bound.addedColumns().forEach(name -> expressions.add(SqlParser.columnNamed(name)));
    return named(bound, expressions);
  }

  private static List<OutputItem> named(BoundQuery bound, List<JsonNode> expressions) {
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> new OutputItem(bound.rows().get(i), expressions.get(i)))
        .toList();
  }

  private static boolean isPlainStar(JsonNode item) {
    return item.path("class").asString("").equals("STAR")
        && !item.path("columns").asBoolean(false)
        && item.path("relation_name").asString("").matches("(?i)|data")
        && item.path("rename_list").isEmpty()
        && item.path("qualified_exclude_list").isEmpty();
  }

  private static List<JsonNode> writtenOut(JsonNode star, Schema source) {
    Set<String> excluded =
        star.path("exclude_list")
            .valueStream()
            .map(name -> Column.fold(name.asString("")))
            .collect(Collectors.toSet());
    Map<String, JsonNode> replaced =
        star.path("replace_list")
            .valueStream()
            .collect(
                Collectors.toMap(
                    entry -> Column.fold(entry.path("key").asString("")),
                    entry -> entry.path("value")));
    return source.names().stream()
        .filter(name -> !excluded.contains(Column.fold(name)))
        .map(name -> replaced.getOrDefault(Column.fold(name), SqlParser.columnNamed(name)))
        .toList();
  }

  /** The column that it merely copies, if it does. */
  Optional<String> origin() {
    return Optional.ofNullable(PredicateExtractor.nameOf(expression));
  }
}
