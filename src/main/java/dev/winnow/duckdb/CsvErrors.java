package dev.winnow.duckdb;

import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Explains the errors of DuckDB's CSV reader. */
public final class CsvErrors {
  public static final int MAX_ROW_BYTES = 16_000_000;
  public static final String UNREADABLE =
      "it is not well-formed CSV in UTF-8. Check its quotes, that all its lines end alike, and"
          + " --encoding";
  private static final Pattern LINE = Pattern.compile("CSV Error on Line: (\\d+)");
  private static final Pattern REASON =
      Pattern.compile(
          "Expected Number of Columns: \\d+ Found: \\d+|Value with unterminated quote|Invalid"
              + " unicode|Maximum line size");

  private CsvErrors() {}

  /** The line and the fault, if the failure is about the form of a CSV file. */
  public static Optional<String> malformedRow(SqlFailure failure) {
    Matcher line = LINE.matcher(failure.reason());
    if (!line.find()) {
      return failure.reason().contains("CSV Parser state machine")
          ? Optional.of(UNREADABLE)
          : Optional.empty();
    }
    Matcher reason = REASON.matcher(failure.reason());
    String fault = reason.find() ? reason.group() : SafeText.shorten(failure.reason(), 200);
    String explained =
        switch (fault) {
          case "Invalid unicode" ->
              "is not UTF-8. Name the encoding, as in --encoding windows-1252";
          case "Maximum line size" ->
              "is over the limit of "
                  + Words.bytes(MAX_ROW_BYTES)
                  + ", or opens a quote that never closes";
          default ->
              "is malformed ("
                  + fault
                  + "). Mend it, or have fetch collect such rows with --rejects FILE";
        };
    return Optional.of("line " + line.group(1) + " " + explained);
  }
}
