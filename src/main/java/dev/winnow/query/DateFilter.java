package dev.winnow.query;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Condition;
import dev.winnow.model.Dates;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import dev.winnow.types.Casts;
import dev.winnow.types.TextRules;
import java.util.List;
import java.util.stream.Collectors;

/** Keeps the rows of some days. */
public final class DateFilter {
  /** Starts the error of a row whose date lies outside its partition. */
  public static final String STRAY_DATE = "--date-column does not follow the partitions";

  private static final String NO_DATE =
      "error('\"' || @ || '\" is not a date with the year first. Give --date-column an expression"
          + " that reads it, with strptime')";

  /** SQL for the first and the last day that a row may have; NULL where any day is allowed. */
  record Bounds(String first, String last) {}

  private DateFilter() {}

  static boolean canFilter(SqlType type) {
    return type instanceof Temporal || type.orText() == Plain.VARCHAR;
  }

  static String predicate(String value, SqlType type, Dates dates) {
    String time = timeOf(value, type);
    return dates.runs().stream()
        .map(run -> within(time, run))
        .collect(Collectors.joining(" OR ", "(", ")"));
  }

  /** One expression, so that no row is filtered out by its date before that is checked. */
  static String checkedPredicate(String value, SqlType type, Dates dates, Bounds expected) {
    return "CASE WHEN %s < %s OR %1$s >= %s + 1 THEN error(%s || CAST(%1$s AS VARCHAR)) ELSE %s END"
        .formatted(
            timeOf(value, type),
            expected.first(),
            expected.last(),
            Sql.text(STRAY_DATE + ": a row has "),
            predicate(value, type, dates));
  }

  /** Null for text that is no date, in place of the error that TRY would refuse to wrap. */
  static String dayOf(String value, SqlType type) {
    return Sql.cast(
        type instanceof Temporal ? value : dayOfText(Sql.cast(value, Plain.VARCHAR), "NULL"),
        Temporal.DATE);
  }

  private static String timeOf(String value, SqlType type) {
    return type instanceof Temporal ? value : dayOfText(Sql.cast(value, Plain.VARCHAR), NO_DATE);
  }

  /** Text with an offset counts by its day in UTC, as a timestamp does. */
  private static String dayOfText(String text, String otherwise) {
    return ("CASE WHEN regexp_matches(@, ':\\d\\d(\\.\\d*)? ?[-+]\\d\\d(:?\\d\\d)?$') AND # IS NOT"
            + " NULL THEN CAST(# AS DATE) WHEN @ <> '' AND NOT "
            + TextRules.nullMarkerTest("@")
            + " THEN coalesce(TRY_CAST(left(@, 10) AS DATE), CAST(try_strptime(@, ['%Y-%m',"
            + " '%Y%m%d', '%Y']) AS DATE), "
            + otherwise
            + ") END")
        .replace("#", Casts.tryCastText("@", Temporal.TIMESTAMPTZ))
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
