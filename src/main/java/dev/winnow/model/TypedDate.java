package dev.winnow.model;

import dev.winnow.support.Failures;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates as people type them and as partition keys spell them: a day, a month or a year. */
public final class TypedDate {
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4})(?:[-/.](\\d{1,2})(?:[-/.](\\d{1,2}))?)?");
  private static final Pattern COMPACT = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)");
  private static final Pattern YEAR_LAST = Pattern.compile("\\d{1,2}[-/.]\\d{1,2}[-/.]\\d{2,4}");

  private TypedDate() {}

  /** The days that the text names, or a refusal that names the option. */
  public static Dates parse(String option, String text) {
    String problem =
        YEAR_LAST.matcher(text.strip()).matches()
            ? "is ambiguous, since the day or the month could come first"
            : "is not a date";
    return tryParse(text)
        .orElseThrow(() ->
            Failures.request(
                "%s %s %s. Put the year first: 2024-01-05, 2024-01 or 2024."
                    .formatted(option, text, problem)));
  }

  public static Optional<Dates> tryParse(String text) {
    Matcher parts = YEAR_FIRST.matcher(text.strip());
    if (!parts.matches() && !parts.usePattern(COMPACT).matches()) {
      return Optional.empty();
    }
    int year = Integer.parseInt(parts.group(1));
    try {
      if (parts.group(2) == null) {
        return known(LocalDate.of(year, 1, 1), LocalDate.of(year, 12, 31));
      }
      YearMonth month = YearMonth.of(year, Integer.parseInt(parts.group(2)));
      if (parts.group(3) == null) {
        return known(month.atDay(1), month.atEndOfMonth());
      }
      LocalDate day = month.atDay(Integer.parseInt(parts.group(3)));
      return known(day, day);
    } catch (DateTimeException noSuchDay) {
      return Optional.empty();
    }
  }

  private static Optional<Dates> known(LocalDate first, LocalDate last) {
    return first.isBefore(Dates.FIRST) ? Optional.empty() : Optional.of(Dates.between(first, last));
  }
}
