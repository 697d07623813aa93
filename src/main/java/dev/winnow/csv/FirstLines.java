package dev.winnow.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.support.Disk;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The first lines of a text file, each cut to a length that holds any header. */
public record FirstLines(List<String> lines) {
  private static final int BYTES = 1 << 20;
  private static final int COUNT = 64;

  private static final Map<String, Pattern> OTHER_FORMATS =
      Map.of(
          "JSON", Pattern.compile("\\{\\s*(\"|$)|\\[\\s*(\\{|\\[|\"|$)"),
          "XML or a web page", Pattern.compile("(?i)<(\\?xml|!doctype|html)"),
          "a PDF", Pattern.compile("%PDF-"));

  public static FirstLines of(Path file) {
    // Most files need only the first few kilobytes.
    List<String> lines = linesOf(file, BYTES / 16);
    return new FirstLines(lines.size() < COUNT ? linesOf(file, BYTES) : lines);
  }

  private static List<String> linesOf(Path file, int bytes) {
    return new String(Disk.head(file, bytes), UTF_8)
        .replaceFirst("^\uFEFF", "")
        .lines()
        .limit(COUNT)
        .toList();
  }

  public int leadingBlanks() {
    return (int) lines.stream().takeWhile(String::isBlank).count();
  }

  /** Empty text beyond the last line. */
  public String get(int number) {
    return number < lines.size() ? lines.get(number) : "";
  }

  /** The first line that is not blank. */
  public String first() {
    return get(leadingBlanks());
  }

  /** What the file plainly is, if that is not CSV. */
  Optional<String> otherFormat() {
    String start = first().strip();
    return OTHER_FORMATS.entrySet().stream()
        .filter(format -> format.getValue().matcher(start).lookingAt())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Some lines, however far down. */
  static String textOf(Path file, int first, long count) {
    return Disk.get(() -> {
      try (var reader =
          new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
        return reader
            .lines()
            .skip(first)
            .limit(count)
            .collect(Collectors.joining("\n"))
            .replaceFirst("^\uFEFF", "");
      }
    });
  }

  /** A cell whose quotes open and close on one line shows that its writer quotes. */
  boolean haveQuotedCell(CsvDialect dialect) {
    Pattern cell =
        Pattern.compile(
            "(^|%s)%s[^%<s]*+%<s(%1$s|$)"
                .formatted(
                    Pattern.quote(dialect.separator()),
                    Pattern.quote(dialect.quote().isEmpty() ? "\"" : dialect.quote())));
    return lines.stream().anyMatch(cell.asPredicate());
  }
}
