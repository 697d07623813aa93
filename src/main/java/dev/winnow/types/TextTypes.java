package dev.winnow.types;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Floating;
import dev.winnow.model.SqlType.Integral;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives text a type only if every value keeps its meaning under it. DuckDB's own guess looks at a
 * sample, and its casts round {@code 1.6} to 2 and read {@code 01001} as 1001.
 */
public final class TextTypes {
  private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
  private static final String CLOCK = "[ T]([01]\\d|2[0-3]):\\d\\d(:\\d\\d(\\.\\d{1,6}0*)?)?";

  /** The candidates, narrowest first. In a test, @ stands for the value. */
  private enum Candidate {
    BOOLEAN(Plain.BOOLEAN, "@ IN ('true', 'false', 'TRUE', 'FALSE', 'True', 'False')"),
    INTEGER(Integral.BIGINT, "CAST(TRY_CAST(@ AS BIGINT) AS VARCHAR) = @"),
    // An exponent needs a sign or a point, so that a code such as 12E3 stays text.
    NUMBER(
        Floating.DOUBLE,
        "regexp_full_match(@,"
            + " '-?((0|[1-9]\\d*)([eE][-+]\\d\\d?)?|(0|[1-9]\\d*)?\\.\\d+([eE][-+]?\\d\\d?)?)') AND"
            + " (strlen(@) <= 15 OR CAST(TRY_CAST(@ AS DOUBLE) AS VARCHAR) = @ OR"
            + " strlen(trim(regexp_replace(@, '[-.]|[eE].*', '', 'g'), '0')) <= 15 AND contains(@,"
            + " '.'))"),
    DATE(Temporal.DATE, matches(DAY, "DATE")),
    TIMESTAMP(Temporal.TIMESTAMP, matches(DAY + "(" + CLOCK + ")?", "TIMESTAMP")),
    // Any other offset would be lost, and with it the local time.
    UTC(Temporal.TIMESTAMPTZ, matches(DAY + CLOCK + " ?(Z|\\+00(:?00)?)", "TIMESTAMPTZ"));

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
  }

  private TextTypes() {}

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
  public static Schema infer(
      Engine engine, String relation, List<String> columns, List<String> expressions) {
    if (columns.isEmpty()) {
      return Schema.EMPTY;
    }
    String query =
        "SELECT " + Sql.join(expressions, TextTypes::candidatesOfAll) + " FROM " + relation;
    List<@Nullable String> masks = engine.rows(query).get(0);
    List<Column> typed = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String mask = masks.get(i);
      typed.add(
          new Column(
              columns.get(i), mask == null ? Plain.NULL : narrowest(Integer.parseInt(mask))));
    }
    return new Schema(typed);
  }

  private static String candidatesOfAll(String text) {
    var cases = new StringBuilder("bit_and(CASE WHEN @ IS NULL THEN NULL");
    cases
        .append(" WHEN ")
        .append(Candidate.BOOLEAN.test)
        .append(" THEN ")
        .append(Candidate.BOOLEAN.bit());
    // Most text is settled by its first character, without a regular expression.
    cases.append(" WHEN @ >= ':' THEN 0");
    for (Candidate candidate : List.of(Candidate.values()).subList(1, Candidate.values().length)) {
      String also =
          switch (candidate) {
            case INTEGER ->
                " + CASE WHEN strlen(@) <= 15 THEN " + Candidate.NUMBER.bit() + " ELSE 0 END";
            case DATE -> " + " + Candidate.TIMESTAMP.bit();
            default -> "";
          };
      cases
          .append(" WHEN ")
          .append(candidate.test)
          .append(" THEN ")
          .append(candidate.bit())
          .append(also);
    }
    return cases.append(" ELSE 0 END)").toString().replace("@", text);
  }

  private static SqlType narrowest(int mask) {
    return mask == 0 ? Plain.VARCHAR : Candidate.values()[Integer.numberOfTrailingZeros(mask)].type;
  }
}
