package dev.winnow.query;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.relation.Relation;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import dev.winnow.types.Casts;
import dev.winnow.types.TextReading;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * {@code --group-by} and {@code --aggregate} over the selected rows, in two steps: partial results
 * for each source file, and their merging.
 */
public final class Aggregation {
  private static final String MERGED = "__winnow_aggregate_";

  private final Engine engine;
  private final Schema rows;
  private final Schema groups;
  private final List<AggregateCall> calls = new ArrayList<>();
  private final List<String> outputs = new ArrayList<>();
  private final Schema result;
  private final Schema callTypes;
  private final Schema partials;

  /** {@code rows} has the selected columns, at the types that SQL gives them. */
  Aggregation(Engine engine, List<String> groupBy, @Nullable Clause aggregates, Schema rows) {
    this.engine = engine;
    this.rows = rows;
    this.groups =
        new Schema(
            groupBy.stream()
                .map(name -> rows.find(name).orElseThrow(() -> noGroup(name)))
                .toList());
    this.result = describeResult(aggregates);
    for (JsonNode item : aggregates == null ? List.<JsonNode>of() : aggregates.tree) {
      outputs.add(SqlParser.printed(engine, "--aggregate", replacingCalls(item)));
    }
    this.callTypes =
        calls.isEmpty()
            ? Schema.EMPTY
            : engine.describe(
                "SELECT "
                    + Sql.join(calls, AggregateCall::sql)
                    + " FROM "
                    + QueryBinder.noRowsOf(rows));
    for (int i = 0; i < calls.size(); i++) {
      if (calls.get(i).kind() == AggregateCall.Kind.AVG && !callTypes.get(i).type().isNumber()) {
        throw cannotMerge(calls.get(i).sql());
      }
    }
    Schema all =
        engine.describe(
            partialsOf(
                "(SELECT *, 0 AS "
                    + BatchSql.SOURCE
                    + " FROM "
                    + QueryBinder.noRowsOf(rows)
                    + ")"));
    this.partials = all.filter(column -> !column.name().equals("source"));
  }

  private Failure noGroup(String name) {
    return Failures.request(
        "no column \"%s\" in --group-by. Did you mean %s? For an expression, give it an alias in --select, and name that."
            .formatted(name, Words.nearest(name, rows.names())));
  }

  /** DuckDB's own GROUP BY tells the names and types, and finds the mistakes. */
  private Schema describeResult(@Nullable Clause aggregates) {
    String keys = Relation.selectList(groups.names());
    String list =
        Stream.of(keys, aggregates == null ? "" : Sql.userSql(aggregates.sql))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining(", "));
    Schema described =
        QueryBinder.describe(
            engine,
            "--aggregate",
            "SELECT %s FROM %s GROUP BY %s"
                .formatted(
                    list,
                    QueryBinder.noRowsOf(rows),
                    keys.isEmpty() ? "()" : Sql.numbered(groups.size(), i -> "" + (i + 1))),
            rows);
    if (described.size() != groups.size() + (aggregates == null ? 0 : aggregates.tree.size())) {
      throw Failures.request(
          "--aggregate must give one column for each of its items. Write them out.");
    }
    QueryBinder.requireDistinctNames("--group-by with --aggregate", described);
    return described;
  }

  /** The expression, with a column's name in place of each aggregate. */
  private JsonNode replacingCalls(JsonNode expression) {
    return SqlParser.replacing(
        expression,
        node -> {
          if (node.path("class").asString("").equals("SUBQUERY")) {
            throw Failures.request(
                "--aggregate can have a subquery only within an aggregate. Apply it afterwards, in"
                    + " `winnow query`.");
          }
          Optional<AggregateCall> call = AggregateCall.of(engine, node);
          if (call.isPresent()) {
            calls.add(call.get());
            return Optional.of(SqlParser.columnNamed(MERGED + (calls.size() - 1)));
          } else if (node.path("class").asString("").equals("FUNCTION")
              && isAggregateItself(node)) {
            throw cannotMerge(SqlParser.printed(engine, "--aggregate", node));
          }
          return Optional.empty();
        });
  }

  /** Also true of a macro that hides one. */
  private boolean isAggregateItself(JsonNode call) {
    return aggregates(call)
        && call.path("arguments")
            .valueStream()
            .noneMatch(argument -> aggregates(argument.path("expression")));
  }

  private boolean aggregates(JsonNode expression) {
    return SqlParser.textOf(engine, expression)
        .filter(sql -> QueryBinder.isAggregate(engine, sql, rows))
        .isPresent();
  }

  /** {@code call} is in brackets. */
  private static Failure cannotMerge(String call) {
    return Failures.request(
        "%s cannot be merged exactly from the results of single files. --aggregate takes %s, without DISTINCT, and averages only numbers. Add its column to --group-by, and finish in `winnow query`."
            .formatted(
                SafeText.shorten(call.substring(1, call.length() - 1), 100), AggregateCall.NAMES));
  }

  /** The output's columns. */
  public Schema result() {
    return result.map(column -> column.withType(column.type().storable()));
  }

  /** The groups and the partial results, at the types that SQL gives them. */
  public Schema partials() {
    return partials;
  }

  /**
   * The partial results of a relation with the selected columns and each row's source: {@link
   * #partials}, and then {@code source}.
   */
  String partialsOf(String selected) {
    List<String> inputs = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    for (Column group : groups.columns()) {
      inputs.add(Sql.name(group.name()));
      columns.add("x" + columns.size());
    }
    for (AggregateCall call : calls) {
      columns.addAll(call.partials("x" + inputs.size()));
      inputs.add(call.input());
    }
    return "SELECT %s, source FROM (SELECT %s, %s FROM %s data) inputs(%s, source) GROUP BY ALL"
        .formatted(
            Sql.numbered(columns.size(), i -> columns.get(i) + " AS p" + i),
            String.join(", ", inputs),
            BatchSql.SOURCE,
            selected,
            Sql.numbered(inputs.size(), i -> "x" + i));
  }

  /** The same as the columns of a staged file, with each source's rows together. */
  public String stagedPartialsOf(String selected) {
    Schema stored = partials.storable();
    return "SELECT %s, source FROM (%s) ORDER BY source"
        .formatted(
            Sql.numbered(
                partials.size(),
                i -> Casts.storable("p" + i, partials.get(i).type(), stored.get(i)) + " AS c" + i),
            partialsOf(selected));
  }

  /**
   * One row a group, in their order. {@code stored} has the partial results, at any types that hold
   * them.
   */
  public Relation merge(Relation stored) {
    String keys = Sql.numbered(groups.size(), i -> "p" + i);
    List<String> typed = new ArrayList<>();
    partials
        .columns()
        .forEach(column ->
            typed.add(
                Casts.conform(
                        column,
                        stored.schema(),
                        i -> Sql.name(stored.schema().get(i).name()),
                        name -> true,
                        TextReading.STORED)
                    + " AS "
                    + column.name()));
    List<String> windows = new ArrayList<>(List.of("*"));
    List<String> merged = new ArrayList<>();
    groups.names().forEach(name -> merged.add("p" + merged.size() + " AS " + Sql.name(name)));
    int next = groups.size();
    for (int i = 0; i < calls.size(); i++) {
      AggregateCall call = calls.get(i);
      List<String> own =
          IntStream.range(next, next + call.partials("").size())
              .mapToObj(position -> "p" + position)
              .toList();
      next += own.size();
      if (call.isSpread()) {
        windows.add(
            "min(%s) OVER (%s) AS least%s"
                .formatted(own.get(1), keys.isEmpty() ? "" : "PARTITION BY " + keys, i));
      }
      merged.add(
          Sql.cast(call.merged(own, "least" + i), callTypes.get(i).type()) + " AS " + MERGED + i);
    }
    List<String> list = new ArrayList<>(groups.names().stream().map(Sql::name).toList());
    outputs.forEach(output -> list.add(output + " AS " + Sql.name(result.get(list.size()).name())));
    String positions = Sql.numbered(groups.size(), i -> "" + (i + 1));
    return new Relation(
        "SELECT %s FROM (SELECT %s FROM (SELECT %s FROM (SELECT %s FROM %s)) GROUP BY %s) data%s"
            .formatted(
                String.join(", ", list),
                String.join(", ", merged),
                String.join(", ", windows),
                String.join(", ", typed),
                stored.sql(),
                keys.isEmpty() ? "()" : positions,
                keys.isEmpty() ? "" : " ORDER BY " + positions),
        result,
        true);
  }
}
