package dev.winnow.query;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Condition;
import dev.winnow.model.Dates;
import dev.winnow.types.Types;
import java.util.List;
import java.util.stream.Collectors;

/** Keeps the rows of some days. */
final class DateFilter {
  private DateFilter() {}

  static boolean canFilter(String type) {
    return Types.isTemporal(type) || type.equals(Types.TEXT) || type.equals(Types.UNKNOWN);
  }

  /** Text counts by the date that it starts with, whatever offset follows. */
  static String predicate(String value, String type, Dates dates) {
    String time = Types.isTemporal(type) ? value : dayOfText(Sql.cast(value, Types.TEXT));
    return dates.runs().stream()
        .map(run -> within(time, run))
        .collect(Collectors.joining(" OR ", "(", ")"));
  }

  private static String dayOfText(String text) {
    return ("CASE WHEN @ <> '' THEN coalesce(TRY_CAST(left(@, 10) AS DATE), CAST(try_strptime(@,"
            + " ['%Y-%m', '%Y%m%d', '%Y']) AS DATE), error('\"' || @ || '\" is not a date with"
            + " the year first. Give --date-column an expression that reads it, with"
            + " strptime')) END")
        .replace("@", text);
  }

  /** An open side has no test, since not every timestamp type reaches the year 1 or 9999. */
  private static String within(String time, Dates run) {
    String from =
        run.first().equals(Dates.FIRST) ? "true" : time + " >= DATE '" + run.first() + "'";
    String to =
        run.last().equals(Dates.LAST) ? "true" : time + " < DATE '" + run.last().plusDays(1) + "'";
    return "(" + from + " AND " + to + ")";
  }

  static Condition condition(String column, Dates dates, PredicateExtractor extractor) {
    List<Condition> runs =
        dates.runs().stream()
            .map(run -> extractor.during(column, run.first(), run.last()))
            .toList();
    return new Condition.Any(runs);
  }
}
