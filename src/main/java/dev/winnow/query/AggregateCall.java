package dev.winnow.query;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.SqlType.Floating;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One call of an aggregate that can be computed for each source file, and merged afterwards.
 *
 * @param input SQL for a row's value, which is null where the call's FILTER leaves the row out
 */
record AggregateCall(Kind kind, String sql, String input) {
  enum Kind {
    COUNT("count|count_star"),
    SUM("sum|count_if|countif"),
    MIN("min|bool_and"),
    MAX("max|bool_or"),
    AVG("avg|mean"),
    VAR_POP("var_pop"),
    VAR_SAMP("var_samp|variance"),
    STDDEV_POP("stddev_pop"),
    STDDEV_SAMP("stddev_samp|stddev");

    private final String names;

    Kind(String names) {
      this.names = names;
    }
  }

  static final String NAMES =
      "count, sum, min, max, avg, var_pop, var_samp, stddev_pop and stddev_samp";

  /** Empty for any other expression, such as a call with DISTINCT. */
  static Optional<AggregateCall> of(Engine engine, JsonNode call) {
    String name = Column.fold(call.path("function_name").asString(""));
    List<JsonNode> arguments = Access.argumentsOf(call, Pattern.quote(name));
    Optional<Kind> kind =
        Stream.of(Kind.values()).filter(each -> name.matches(each.names)).findFirst();
    if (kind.isEmpty()
        || !call.path("class").asString("").equals("FUNCTION")
        || call.path("distinct").asBoolean(false)
        || call.path("export_state").asBoolean(false)
        || arguments.size() != (name.equals("count_star") ? 0 : 1)) {
      return Optional.empty();
    }
    String value =
        arguments.isEmpty() ? "1" : SqlParser.printed(engine, "--aggregate", arguments.get(0));
    if (name.matches("bool_.*|count_?if")) {
      value = "CAST(" + value + " AS BOOLEAN)";
    }
    return Optional.of(
        new AggregateCall(
            kind.get(),
            SqlParser.printed(engine, "--aggregate", call),
            call.hasNonNull("filter")
                ? "CASE WHEN "
                    + SqlParser.printed(engine, "--aggregate", call.path("filter"))
                    + " THEN "
                    + value
                    + " END"
                : value));
  }

  /** Its partial results, over the rows' values {@code x}. */
  List<String> partials(String x) {
    List<String> forms =
        switch (kind) {
          case COUNT -> List.of("count(%s)");
          case SUM -> List.of("sum(%s)");
          case MIN -> List.of("min(%s)");
          case MAX -> List.of("max(%s)");
          case AVG -> List.of("count(%s)", "sum(%s)");
          case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
              List.of("count(%s)", "CAST(avg(%s) AS DOUBLE)", "var_pop(%s) * count(%<s)");
        };
    return forms.stream().map(form -> form.formatted(x)).toList();
  }

  /**
   * Whether it is merged from the files' distances to the least of their means, which keeps the
   * digits that squares of the means would lose.
   */
  boolean isSpread() {
    return kind.compareTo(Kind.VAR_POP) >= 0;
  }

  /** {@code partials} name those columns, and {@code leastMean} serves {@link #isSpread}. */
  String merged(List<String> partials, String leastMean) {
    String first = partials.get(0);
    return switch (kind) {
      case COUNT -> "coalesce(sum(" + first + "), 0)";
      case SUM -> "sum(" + first + ")";
      case MIN -> "min(" + first + ")";
      case MAX -> "max(" + first + ")";
      case AVG ->
          "%s / nullif(sum(%s), 0)"
              .formatted(Sql.cast("sum(" + partials.get(1) + ")", Floating.DOUBLE), first);
      case VAR_POP -> variance(partials, leastMean, 0);
      case VAR_SAMP -> variance(partials, leastMean, 1);
      case STDDEV_POP -> "sqrt(" + variance(partials, leastMean, 0) + ")";
      case STDDEV_SAMP -> "sqrt(" + variance(partials, leastMean, 1) + ")";
    };
  }

  private static String variance(List<String> partials, String leastMean, int lostDegrees) {
    return "CASE WHEN sum(%1$s) > %4$s THEN (sum(%3$s) + greatest(0, sum(%1$s * %2$s * %2$s) - pow(sum(%1$s * %2$s), 2) / sum(%1$s))) / (sum(%1$s) - %4$s) END"
        .formatted(
            partials.get(0),
            "(" + partials.get(1) + " - " + leastMean + ")",
            partials.get(2),
            lostDegrees);
  }
}
