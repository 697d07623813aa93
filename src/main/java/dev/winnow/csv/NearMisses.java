package dev.winnow.csv;

import dev.winnow.support.SafeText;
import dev.winnow.types.TextRules;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Explains a column that stays text although it mostly looks like numbers or dates, since it would
 * sort and compare as text.
 */
final class NearMisses {
  /**
   * Forms that take a type, or that are text on purpose: leading zeros, long ids, and times with an
   * offset.
   */
  private static final Pattern SETTLED =
      Pattern.compile(
          "[-+]?[\\d]*\\.?\\d+([eE][-+]?\\d+)?|\\d{4}-\\d\\d-\\d\\d(["
              + " T].*)?|(?i:-?(nan|inf|infinity))");

  private static final Pattern COMMA_NUMBER =
      Pattern.compile("-?\\d[\\d.]*,\\d{1,2}|-?\\d+,\\d{4,}");
  private static final Pattern GROUPED_NUMBER =
      Pattern.compile("-?\\d{1,3}([,\\h]\\d{3})+([.,]\\d+)?");
  private static final Pattern OTHER_DATE =
      Pattern.compile(
          "(\\d\\d?[-/. ](\\d\\d?|\\p{Alpha}{3,9})[-/."
              + " ]\\d\\d(\\d\\d)?|\\d{4}[/.]\\d\\d?[/.]\\d\\d?|\\p{Alpha}{3,9}\\.? \\d\\d?,?"
              + " \\d{4})( .*)?");

  private NearMisses() {}

  /** A note on the first values of a column; empty if they are plainly typed, or plainly text. */
  static Optional<String> of(String column, List<String> values, TextSettings.Role role) {
    List<String> cells =
        values.stream().map(String::strip).filter(cell -> !TextRules.isNullMarker(cell)).toList();
    List<String> odd = cells.stream().filter(SETTLED.asMatchPredicate().negate()).toList();
    long words =
        odd.stream()
            .filter(cell ->
                Stream.of(COMMA_NUMBER, GROUPED_NUMBER, OTHER_DATE)
                    .noneMatch(form -> form.matcher(cell).matches()))
            .count();
    if (odd.isEmpty()
        || 2 * words >= cells.size()
        || cells.stream().anyMatch(cell -> cell.matches("0\\d+"))) {
      return Optional.empty();
    }
    String cell = odd.get(0);
    boolean isData = role == TextSettings.Role.DATA;
    String cure = "TRY_CAST gives its other values a type";
    if (OTHER_DATE.matcher(cell).matches()) {
      cure = (isData ? "--csv dateformat=... or " : "") + "strptime reads it, given its format";
    } else if (COMMA_NUMBER.matcher(cell).matches() && isData) {
      cure = "--csv decimal_separator=, reads decimal commas";
    } else if (COMMA_NUMBER.matcher(cell).matches() || GROUPED_NUMBER.matcher(cell).matches()) {
      cure = "replace(...) in the SQL can make it a plain number";
    }
    return Optional.of(
        "\"%s\" stays text, since it has \"%s\". %s."
            .formatted(column, SafeText.shorten(cell, 40), cure));
  }
}
