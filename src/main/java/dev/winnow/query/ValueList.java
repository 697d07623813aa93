package dev.winnow.query;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Condition;
import dev.winnow.model.ListCoverage;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import dev.winnow.options.Settings.ListFilter;
import dev.winnow.options.Settings.Sense;
import dev.winnow.relation.Relation;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import dev.winnow.types.Casts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values of one {@code --in} or {@code --not-in}, held in a table of the session. */
public final class ValueList {
  /** A longer list prunes row groups by its least and greatest value only. */
  private static final int MAX_VALUES_TO_PRUNE_BY = 500;

  private static final int EXAMPLES = 5;

  /** pandas writes a column of codes as floats if it has a blank. */
  private static final String IS_WHOLE = "regexp_full_match(item, '\\d+(\\.0+)?')";

  private static final String DIGITS = "split_part(item, '.', 1)";

  /** The values at one column type: their table, and intervals that hold them all. */
  private record Typed(String table, List<List<@Nullable String>> intervals) {}

  private final Engine engine;
  private final String column;
  private final Sense sense;
  private final String table = "list_" + Disk.uniqueName();
  private final long size;
  private final String identity;
  private final boolean widthIsKnown;
  private final Map<SqlType, Typed> byType = new ConcurrentHashMap<>();

  /**
   * Takes one column of a relation, without blank cells or the spaces around a value.
   *
   * @param width what to pad whole numbers to with zeros; empty if the user has not said
   */
  public ValueList(
      Engine engine, ListFilter list, Relation source, String sourceColumn, OptionalInt width) {
    this.engine = engine;
    this.column = list.column();
    this.sense = list.sense();
    this.widthIsKnown = width.isPresent();
    String text = Sql.cast(Sql.name(sourceColumn), Plain.VARCHAR);
    String padded =
        width.orElse(0) == 0
            ? "item"
            : "CASE WHEN %s THEN lpad(%s, CAST(greatest(%s, strlen(%2$s)) AS INTEGER), '0') ELSE item END"
                .formatted(IS_WHOLE, DIGITS, width.getAsInt());
    size =
        engine.run(
            "CREATE OR REPLACE TABLE %s AS SELECT DISTINCT %s AS item FROM (SELECT %s AS item FROM %s) WHERE trim(item) <> ''"
                .formatted(
                    table, padded, source.isTyped() ? text : Sql.trimmed(text), source.sql()));
    String digest =
        engine.value("SELECT coalesce(bit_xor(md5_number_lower(item)), 0) FROM " + table);
    this.identity =
        "%s %s (%s values, digest %s)"
            .formatted(column, sense == Sense.IN ? "in" : "not in", size, digest);
    engine.run("CREATE TABLE " + table + "_matched (item VARCHAR)");
    if (size == 0 && sense == Sense.IN) {
      throw Failures.request(
          "the list for --in " + column + " has no values. Check the file and its column.");
    }
  }

  public String column() {
    return column;
  }

  public Sense sense() {
    return sense;
  }

  /** Its values, as a query of one column of text. */
  public String values() {
    return "SELECT item FROM " + table + " ORDER BY item";
  }

  /** The same for lists that select the same rows, however they were saved. */
  public String identity() {
    return identity;
  }

  public static String identityOf(List<ValueList> lists) {
    return lists.stream().map(ValueList::identity).sorted().collect(Collectors.joining("; "));
  }

  String option() {
    return sense == Sense.IN ? "--in" : "--not-in";
  }

  /** Whether it has numbers, and they are not all of one width that some fill with zeros. */
  boolean mayLackZeros() {
    return !widthIsKnown
        && Boolean.parseBoolean(
            engine.value(
                "SELECT count(*) > 0 AND NOT (bool_or(item ^@ '0') AND min(strlen(item)) = max(strlen(item))) FROM %s WHERE %s"
                    .formatted(table, IS_WHOLE)));
  }

  /** Refuses the list if the sample has a value that matches only once its zeros are restored. */
  public void requireItsZeros(Relation sample) {
    String lost =
        """
        SELECT seen, item FROM (SELECT DISTINCT CAST(seen AS VARCHAR) AS seen FROM %s sampled(seen))
        JOIN %s ON %3$s = coalesce(nullif(ltrim(seen, '0'), ''), '0')
        WHERE %4$s AND regexp_full_match(seen, '\\d+') AND seen NOT IN (SELECT item FROM %2$s) ORDER BY seen LIMIT 1
        """
            .formatted(sample.sql(), table, DIGITS, IS_WHOLE);
    for (List<@Nullable String> row : engine.rows(lost)) {
      throw Failures.request(
          "the list for %s %s has %s where the data has %s, as if a program had read its codes as numbers. Add --pad-list %2$s=%s to restore them, with their leading zeros, or --pad-list %2$s=0 to take the list as it is."
              .formatted(option(), column, row.get(1), row.get(0), Engine.cell(row, 0).length()));
    }
  }

  /** Such a value would match nothing, and {@code --not-in} would never tell. */
  private void requireIsoDates() {
    for (String item :
        engine.column(
            "SELECT item FROM %s WHERE regexp_matches(item, '^\\d\\d?[-/.]\\d\\d?[-/.]\\d') LIMIT 1"
                .formatted(table))) {
      throw Failures.request(
          "the list for %s %s has %s, in which the day or the month could come first. Save it with dates like 2024-01-05, or as .xlsx."
              .formatted(option(), column, SafeText.shorten(item, 40)));
    }
  }

  /** A null is in no list, so {@code --not-in} keeps it. */
  String predicate(String value, SqlType type) {
    String isIn = "%s IN (SELECT typed FROM %s)".formatted(value, at(type).table());
    return sense == Sense.IN ? isIn : "NOT coalesce(" + isIn + ", false)";
  }

  Condition condition(SqlType type, PredicateExtractor extractor) {
    List<Condition> options = new ArrayList<>();
    for (List<@Nullable String> interval : at(type).intervals()) {
      options.add(
          extractor.between(List.of(column), Engine.cell(interval, 0), Engine.cell(interval, 1)));
    }
    return sense == Sense.IN ? new Condition.Any(options) : Condition.ANYTHING;
  }

  /** A value that the column's type cannot hold, such as 1.6 for integers, matches nothing. */
  private Typed at(SqlType columnType) {
    return byType.computeIfAbsent(
        columnType.orText(),
        type -> {
          if (type instanceof Temporal) {
            requireIsoDates();
          }
          String typed =
              "(SELECT item, %s AS typed FROM %s WHERE %s)"
                  .formatted(
                      Casts.tryCastText("item", type),
                      table,
                      Casts.meansTheSame("item", Plain.VARCHAR, type));
          if (type != Plain.VARCHAR) {
            String stored = "list_" + Disk.uniqueName();
            engine.run("CREATE OR REPLACE TABLE " + stored + " AS " + typed);
            typed = stored;
          }
          String bounds =
              size <= MAX_VALUES_TO_PRUNE_BY
                  ? "SELECT CAST(typed AS VARCHAR), CAST(typed AS VARCHAR) FROM %s"
                  : "SELECT CAST(min(typed) AS VARCHAR), CAST(max(typed) AS VARCHAR) FROM %s HAVING"
                      + " count(*) > 0";
          return new Typed(typed, engine.rows(bounds.formatted(typed)));
        });
  }

  /** Notes the values that a query over staged rows gives. */
  public void noteMatches(String values) {
    engine.run(
        "INSERT INTO %s_matched SELECT DISTINCT CAST(seen AS VARCHAR) FROM (%s) found(seen)"
            .formatted(table, values));
  }

  ListCoverage matches(SqlType type) {
    String unmatched =
        "SELECT item FROM %s WHERE item NOT IN (SELECT item FROM %s WHERE typed IN (SELECT %s FROM %s_matched))"
            .formatted(table, at(type).table(), Casts.tryCast("item", type.orText()), table);
    var found =
        engine.rows(
            "SELECT item, count(*) OVER () FROM ("
                + unmatched
                + ") ORDER BY item LIMIT "
                + EXAMPLES);
    long missed = found.isEmpty() ? 0 : Long.parseLong(Engine.cell(found.get(0), 1));
    return new ListCoverage(
        column, size, size - missed, found.stream().map(row -> Engine.cell(row, 0)).toList());
  }
}
