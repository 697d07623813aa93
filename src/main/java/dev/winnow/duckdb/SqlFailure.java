package dev.winnow.duckdb;

import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** DuckDB refused a statement. The message leaves out the statement, which may hold links. */
public final class SqlFailure extends RuntimeException implements Failures.Categorized {
  private static final long serialVersionUID = 1L;

  /** Starts the error of a cast that would change a value, which {@link #inexact} reads back. */
  public static final String INEXACT_MARK = "winnow-inexact";

  /** Starts the error of a column that cannot be read without loss; the reason follows. */
  public static final String REFUSAL_MARK = "winnow-refusal:";

  /** Ends that reason where the driver adds to it. */
  static final String REFUSAL_END = ":winnow-refusal";

  private static final Pattern INEXACT =
      Pattern.compile("(?s)" + INEXACT_MARK + "<<(.*?)>><<(.*?)>><<(.*?)>><<(.*)>>");
  private static final Pattern DISK =
      Pattern.compile(
          "(?i)no space left|not enough space|quota exceeded|could not write|file too large|failed"
              + " to offload");

  /** A value that a type cannot hold unchanged. */
  public record Inexact(String column, String from, String type, String value) {
    /** A declaration under which the value is kept. */
    public String cure() {
      return "--types " + column + "=" + (from.equals("BLOB") ? from : "VARCHAR");
    }

    @Override
    public String toString() {
      return "the value %s of column \"%s\" cannot be held as %s without change"
          .formatted(SafeText.shorten(value, 60), column, type);
    }
  }

  SqlFailure(SQLException cause) {
    this(String.valueOf(cause.getMessage()));
  }

  SqlFailure(String message) {
    super(
        SafeText.of(
            message
                .replaceFirst("(?s)^.*?closed pending query result\\s+Error: ", "")
                .replaceFirst("(?s)\\s*\nLINE \\d+:.*", "")
                // No statement but a query can be run, so advice to change a setting would not
                // work.
                .replaceAll("(?m)(, or|^Use) SET \\w+.*", "")
                .replace("\r", "")
                .strip()));
  }

  public String reason() {
    return String.valueOf(getMessage());
  }

  public Optional<Inexact> inexact() {
    Matcher found = INEXACT.matcher(reason());
    return found.find()
        ? Optional.of(new Inexact(found.group(1), found.group(2), found.group(3), found.group(4)))
        : Optional.empty();
  }

  /** Why winnow's own SQL or function refused a value. */
  public Optional<String> refusal() {
    int start = reason().indexOf(REFUSAL_MARK);
    return start < 0
        ? Optional.empty()
        : Optional.of(reason().substring(start + REFUSAL_MARK.length()).split(REFUSAL_END, 2)[0]);
  }

  boolean isOutOfMemory() {
    return reason().contains("Out of Memory Error") && !isDiskFull();
  }

  boolean isDiskFull() {
    return reason().matches("(?s)(IO|Out of Memory|TransactionContext) Error.*")
        && DISK.matcher(reason()).find();
  }

  public boolean isNetwork() {
    return reason().matches("(?s)(HTTP Error|IO Error.*(?i:http)|.*(ETag|Content-Length)).*");
  }

  @Override
  public Failure toFailure() {
    if (inexact().isPresent()) {
      Inexact lost = inexact().get();
      return Failures.data(
          "%s. Name a type that holds every value, as in %s.".formatted(lost, lost.cure()));
    }
    if (refusal().isPresent()) {
      return Failures.data(refusal().get());
    }
    return Failures.request(reason() + cure().map(cure -> "\n" + cure).orElse(""));
  }

  /** What to change in the SQL, where DuckDB's own advice would not work. */
  public Optional<String> cure() {
    if (reason()
        .matches(
            "(?s).*(invalid (date|timestamp) field format|Cannot compare values of type"
                + " (?=[^-]*(DATE|TIMESTAMP))[^-]*VARCHAR).*")) {
      return Optional.of(
          "One side is text that is no ISO date. Read it with its format, as in strptime(column,"
              + " '%m/%d/%Y').");
    }
    if (reason()
        .matches(
            "(?s).*Cannot compare values of type (VARCHAR and \\w+|\\w+ and VARCHAR) in"
                + " IN/ANY/ALL.*")) {
      return Optional.of(
          "Cast the numbers to text, with any leading zeros that they have lost: lpad(CAST(column"
              + " AS VARCHAR), 5, '0').");
    }
    return Optional.empty();
  }
}
