package dev.winnow.query;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Schema;
import dev.winnow.relation.Relation;
import dev.winnow.support.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The terms of {@code --where} that name aliases of the select list, and so run after it.
 *
 * @param early the other terms; null if there are none
 * @param carried the source's columns that the late terms read and the select list does not give
 */
record AliasFilter(@Nullable Clause early, Clause late, List<String> carried) {
  /** Empty if no term names an alias. A column of the source wins over an alias of its name. */
  static Optional<AliasFilter> of(Clause where, Clause select, Schema source) {
    Map<Boolean, List<JsonNode>> terms =
        Conjuncts.split(where.tree)
            .collect(
                Collectors.partitioningBy(term ->
                    where.part(term).possibleColumns().stream()
                        .anyMatch(name -> select.aliases().contains(name) && !source.has(name))));
    List<JsonNode> lateTerms = terms.getOrDefault(true, List.of());
    if (lateTerms.isEmpty()) {
      return Optional.empty();
    }
    Clause late = where.of(lateTerms);
    if (late.evaluatesAll()) {
      throw Failures.request(
          "a term of --where that names an alias cannot use COLUMNS(...) or the whole row. Name its"
              + " columns.");
    }
    List<String> carried = new ArrayList<>();
    for (String name : source.filter(column -> late.names(column.name())).names()) {
      if (select.redefines(name)) {
        throw Failures.request(
            "a term of --where names an alias and also \"%s\", which is both a column and an alias. Give that alias another name."
                .formatted(name));
      } else if (!select.gives(name)) {
        carried.add(name);
      }
    }
    List<JsonNode> earlyTerms = terms.getOrDefault(false, List.of());
    return Optional.of(
        new AliasFilter(earlyTerms.isEmpty() ? null : where.of(earlyTerms), late, carried));
  }

  /** What the select list must give beside its own columns, each with a comma after it. */
  String carriedList() {
    return carried.stream().map(name -> Sql.name(name) + ", ").collect(Collectors.joining());
  }

  /** The rows of a query that has the {@link #carriedList}, without those columns. */
  String applyTo(String query) {
    return "SELECT *%s FROM (%s) data WHERE (%s)"
        .formatted(
            carried.isEmpty() ? "" : " EXCLUDE (" + Relation.selectList(carried) + ")",
            query,
            Sql.userSql(late.sql));
  }
}
