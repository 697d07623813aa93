package dev.winnow.types;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Floating;
import dev.winnow.model.SqlType.Integral;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives text a type only if every value keeps its meaning under it. DuckDB's own guess looks at a
 * sample, and its casts round {@code 1.6} to 2 and read {@code 01001} as 1001.
 */
public final class TextTypes {
  private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
  private static final String CLOCK = "[ T]([01]\\d|2[0-3]):\\d\\d(:\\d\\d(\\.\\d{1,6}0*)?)?";

  /** An exponent needs a sign or a point, so that a code such as 12E3 stays text. */
  private static final String DIGITS =
      "-?((0|[1-9]\\d*)([eE][-+]\\d\\d?)?|(0|[1-9]\\d*)?\\.\\d+([eE][-+]?[12]?\\d\\d?)?)";

  private static final String DIGIT_COUNT =
      "strlen(trim(regexp_replace(@, '[-.]|[eE].*', '', 'g'), '0'))";

  /**
   * Programs print a double with up to 17 digits. Other such numbers, like times to 100 ns, would
   * merge.
   */
  private static final String IS_A_PRINT =
      "format('{:.{}f}', TRY_CAST(@ AS DOUBLE), CAST(least(strlen(split_part(@, '.', 2)), 40) AS"
          + " INTEGER)) = @";

  private static final String NOT_FINITE =
      anyOf("NaN", "nan", "inf", "-inf", "Inf", "-Inf", "Infinity", "-Infinity");

  /**
   * Each expression holds its own vectors, so beyond this width one expression serves all columns.
   */
  private static final int MAX_SEPARATE_COLUMNS = 64;

  /** The candidates, narrowest first. In a test, @ stands for the value. */
  private enum Candidate {
    NULL_MARKER(Plain.NULL_MARKERS, TextRules.nullMarkerTest("@")),
    BOOLEAN(Plain.BOOLEAN, anyOf("true", "false", "TRUE", "FALSE", "True", "False")),
    INTEGER(Integral.BIGINT, "CAST(TRY_CAST(@ AS BIGINT) AS VARCHAR) = @"),

    NUMBER(
        Floating.DOUBLE,
        "(regexp_full_match(@, '"
            + DIGITS
            + "') AND (strlen(@) <= 15 OR CAST(TRY_CAST(@ AS DOUBLE) AS VARCHAR) = @ OR contains(@,"
            + " '.') AND ("
            + DIGIT_COUNT
            + " <= 15 OR "
            + DIGIT_COUNT
            + " <= 17 AND (contains(lower(@), 'e') OR "
            + IS_A_PRINT
            + "))) OR "
            + NOT_FINITE
            + ")"),
    DATE(Temporal.DATE, matches(DAY, "DATE")),
    TIMESTAMP(Temporal.TIMESTAMP, matches(DAY + "(" + CLOCK + ")?", "TIMESTAMP")),
    // Any other offset would be lost, and with it the local time.
    UTC(
        Temporal.TIMESTAMPTZ,
        "regexp_full_match(@, '"
            + DAY
            + CLOCK
            + " ?(Z|\\+00(:?00)?)') AND "
            + Casts.tryCast(joinedOffset("@"), Temporal.TIMESTAMPTZ)
            + " IS NOT NULL");

    @SuppressWarnings("ImmutableEnumChecker") // Every SqlType is immutable.
    final SqlType type;

    final String test;

    Candidate(SqlType type, String test) {
      this.type = type;
      this.test = test;
    }

    private static String matches(String pattern, String type) {
      return "regexp_full_match(@, '" + pattern + "') AND TRY_CAST(@ AS " + type + ") IS NOT NULL";
    }

    int bit() {
      return 1 << List.of(values()).indexOf(this);
    }

    String giving(Object bits) {
      return " WHEN " + test + " THEN " + bits;
    }
  }

  /** The types, and whether a column that is not text has a null marker. */
  public record Inferred(Schema schema, boolean hasNullMarkers) {
    /** The types, once the user has been told of any marker that they make null. */
    public Schema noting(Messages messages) {
      if (hasNullMarkers) {
        messages.notice(TextRules.NULL_MARKER_NOTE);
      }
      return schema;
    }
  }

  private TextTypes() {}

  /** DuckDB would make a join of a long IN, once for each column. */
  private static String anyOf(String... words) {
    return Stream.of(words)
        .map(word -> "@ = '" + word + "'")
        .collect(Collectors.joining(" OR ", "(", ")"));
  }

  /** Snowflake puts a space before the offset, which DuckDB then takes for the name of a zone. */
  public static String joinedOffset(String text) {
    return "regexp_replace(" + text + ", ' (Z|[-+]\\d\\d(:?\\d\\d)?)$', '\\1')";
  }

  /** Whether the text can take one of the inferred types unchanged; empty for any other type. */
  static Optional<String> fits(String text, SqlType type) {
    return Stream.of(Candidate.values())
        .filter(candidate -> candidate.type.equals(type))
        .findFirst()
        .map(candidate -> candidate.test.replace("@", text));
  }

  /**
   * Types some text columns of a relation.
   *
   * @param columns the names that the result gives them
   * @param expressions how the relation spells them
   */
  public static Inferred infer(
      Engine engine,
      String relation,
      List<String> columns,
      List<String> expressions,
      TextRules rules) {
    List<List<@Nullable String>> masks =
        columns.isEmpty() ? List.of() : engine.rows(masksOf(relation, expressions, rules));
    List<Column> typed = new ArrayList<>();
    boolean hasNullMarkers = false;
    for (String name : columns) {
      List<@Nullable String> row = typed.size() < masks.size() ? masks.get(typed.size()) : null;
      SqlType type =
          row == null || row.get(0) == null
              ? Plain.NULL
              : narrowest(Integer.parseInt(Engine.cell(row, 0)));
      typed.add(new Column(name, type));
      hasNullMarkers |=
          row != null
              && type.orText() != Plain.VARCHAR
              && (Integer.parseInt(Engine.cell(row, 1)) & Candidate.NULL_MARKER.bit()) != 0;
    }
    return new Inferred(new Schema(typed), hasNullMarkers);
  }

  /** For each column, the candidates that all its values fit, and those that any does. */
  private static String masksOf(String relation, List<String> texts, TextRules rules) {
    int width = texts.size();
    if (width > MAX_SEPARATE_COLUMNS) {
      return ("SELECT bit_and(fit), bit_or(fit) FROM (SELECT place, %s AS fit FROM (SELECT place,"
              + " %s AS item FROM (SELECT unnest([%s]) AS cell, unnest(range(%s)) AS place FROM"
              + " %s))) GROUP BY place ORDER BY place")
          .formatted(
              candidatesOf("item", rules),
              rules.respelled("cell"),
              String.join(", ", texts),
              width,
              relation);
    }
    return "SELECT unnest([%s]), unnest([%s]) FROM (SELECT %s FROM (SELECT %s FROM %s))"
        .formatted(
            Sql.numbered(width, i -> "bit_and(fit" + i + ")"),
            Sql.numbered(width, i -> "bit_or(fit" + i + ")"),
            Sql.numbered(width, i -> candidatesOf("item" + i, rules) + " AS fit" + i),
            Sql.numbered(width, i -> rules.respelled(texts.get(i)) + " AS item" + i),
            relation);
  }

  private static String candidatesOf(String text, TextRules rules) {
    int number = Candidate.NUMBER.bit();
    // Most text is settled by its first character, without a regular expression.
    String words =
        (rules.nullMarkers() ? Candidate.NULL_MARKER.giving(-1) : "")
            + Candidate.BOOLEAN.giving(Candidate.BOOLEAN.bit())
            + " WHEN "
            + NOT_FINITE
            + " THEN "
            + number;
    return ("CASE WHEN @ IS NULL THEN NULL WHEN @ >= ':' THEN CASE"
            + words
            + " ELSE 0 END"
            + Candidate.INTEGER.giving(
                Candidate.INTEGER.bit()
                    + " + CASE WHEN strlen(@) <= 15 THEN "
                    + number
                    + " ELSE 0 END")
            + Candidate.DATE.giving(Candidate.DATE.bit() + Candidate.TIMESTAMP.bit())
            + Candidate.NUMBER.giving(number)
            + Candidate.TIMESTAMP.giving(Candidate.TIMESTAMP.bit())
            + Candidate.UTC.giving(Candidate.UTC.bit())
            + " ELSE 0 END")
        .replace("@", text);
  }

  private static SqlType narrowest(int mask) {
    return mask == 0 ? Plain.VARCHAR : Candidate.values()[Integer.numberOfTrailingZeros(mask)].type;
  }
}
