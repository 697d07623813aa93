package dev.winnow.csv;

import dev.winnow.duckdb.SqlFailure;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the errors of DuckDB's CSV reader. */
final class CsvErrors {
  private static final Pattern LINE = Pattern.compile("CSV Error on Line: (\\d+)");
  private static final Pattern COUNTS =
      Pattern.compile("Expected Number of Columns: (\\d+) Found: (\\d+)");

  enum Kind {
    CELLS,
    QUOTE,
    ENCODING,
    LENGTH,
    OTHER
  }

  /** {@code line} is zero if DuckDB does not tell. */
  record Fault(Kind kind, long line, String words) {
    @Override
    public String toString() {
      return (line > 0 ? "line " + line : "it") + " " + words;
    }
  }

  private CsvErrors() {}

  /** Empty unless the failure is about the form of a CSV file. */
  static Optional<Fault> of(SqlFailure failure) {
    String reason = failure.reason();
    Matcher at = LINE.matcher(reason);
    if (!at.find()) {
      return reason.matches("(?s).*(CSV Parser state machine|Parallel CSV Reader).*")
          ? Optional.of(
              new Fault(
                  Kind.OTHER, 0, "has lines that end in different ways, or a quote out of place"))
          : Optional.empty();
    }
    long line = Long.parseLong(at.group(1));
    Matcher counts = COUNTS.matcher(reason);
    if (reason.contains("Invalid unicode")) {
      return Optional.of(new Fault(Kind.ENCODING, line, "is not UTF-8"));
    } else if (reason.contains("Maximum line size")) {
      return Optional.of(
          new Fault(
              Kind.LENGTH,
              line,
              "is over the limit of "
                  + Words.bytes(CsvDialect.MAX_ROW_BYTES)
                  + ", or opens a quote that never closes"));
    } else if (reason.contains("unterminated quote")) {
      return Optional.of(
          new Fault(Kind.QUOTE, line, "has a quote out of place, or one that never closes"));
    } else if (counts.find()) {
      boolean more = Long.parseLong(counts.group(2)) > Long.parseLong(counts.group(1));
      return Optional.of(
          new Fault(
              Kind.CELLS,
              line,
              "has %s cells than the %s of the first line"
                  .formatted(more ? "more" : "fewer", counts.group(1))));
    }
    return Optional.of(
        new Fault(Kind.OTHER, line, "is malformed: " + SafeText.shorten(reason, 200)));
  }
}
