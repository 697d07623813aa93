package dev.winnow.types;

import dev.winnow.duckdb.Sql;
import dev.winnow.options.CsvOptions;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How text spells the values of other types.
 *
 * @param nullMarkers whether {@code NA} and its kind are null outside a column of text
 * @param pointsMayGroup whether {@code 1.250} may mean 1250, and so is no number
 * @param dateFormat for {@code strptime}
 */
public record TextRules(
    boolean nullMarkers,
    boolean decimalComma,
    boolean pointsMayGroup,
    @Nullable String dateFormat) {
  /** For text that a Parquet file holds as text. */
  public static final TextRules STORED = new TextRules(false, false, false, null);

  public static final String NULL_MARKER_NOTE =
      "NA, N/A, NULL and \\N are read as null in CSV columns of numbers, dates or truth values."
          + " --types COLUMN=VARCHAR keeps them as text.";

  private static final List<String> NULL_MARKERS = List.of("NA", "N/A", "NULL", "\\N");

  public static TextRules of(CsvOptions options) {
    boolean comma = options.get(CsvOptions.DECIMAL_SEPARATOR).equals(Optional.of(","));
    return new TextRules(true, comma, comma, options.get(CsvOptions.DATEFORMAT).orElse(null));
  }

  public TextRules withNullMarkers() {
    return new TextRules(true, decimalComma, pointsMayGroup, dateFormat);
  }

  public TextRules withoutNullMarkers() {
    return new TextRules(false, decimalComma, pointsMayGroup, dateFormat);
  }

  public TextRules withGroupingPoints() {
    return new TextRules(nullMarkers, decimalComma, true, dateFormat);
  }

  public static boolean isNullMarker(String value) {
    return NULL_MARKERS.contains(value);
  }

  public static String nullMarkerTest(String text) {
    return text + " IN (" + Sql.join(NULL_MARKERS, Sql::text) + ")";
  }

  /**
   * SQL for the text as DuckDB's casts expect it, in which an ambiguous number is no number and
   * says why.
   */
  String respelled(String text) {
    var cases = new StringBuilder();
    if (dateFormat != null) {
      // %Y would take 24 for the year 24.
      cases.append(
          " WHEN year(%s) >= 1000 THEN regexp_replace(CAST(%<s AS VARCHAR), ' 00:00:00$', '')"
              .formatted("try_strptime(" + text + ", " + Sql.text(dateFormat) + ")"));
    }
    if (decimalComma) {
      cases.append(
          " WHEN regexp_full_match(%s, '-?\\d*,\\d+([eE][-+]?\\d+)?') THEN replace(%<s, ',', '.')"
              .formatted(text));
    }
    if (pointsMayGroup) {
      cases.append(
          " WHEN regexp_full_match(%s, '-?[1-9]\\d{0,2}\\.\\d{3}') THEN %<s || ' (ambiguous without --csv decimal_separator=.)'"
              .formatted(text));
    }
    return cases.isEmpty() ? text : "CASE" + cases + " ELSE " + text + " END";
  }

  /** The same, with null for a null marker. */
  String valueOf(String text) {
    return nullMarkers
        ? "CASE WHEN NOT %s THEN %s END".formatted(nullMarkerTest(text), respelled(text))
        : respelled(text);
  }
}
