package dev.winnow.csv;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.io.ScratchSpace;
import dev.winnow.options.CsvOptions;
import dev.winnow.support.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds a file's header line. The sniffer is shown that line alone where it can be, since a
 * malformed row further down makes it skip rows or find one column.
 */
final class HeaderSearch {
  static final int MAX_TITLE_LINES = 10;

  private static final String SEPARATORS = ",;|\t\u0001";
  private static final Pattern ONE_QUOTED_CELL = Pattern.compile("\"([^\"]++|\"\")*+\"");

  private static final Pattern EMPTY_CELL = Pattern.compile("(?<![^,;|\\t])\"\"(?![^,;|\\t])");

  private final Engine engine;
  private final ScratchSpace scratch;
  private final TextSettings settings;
  private final CsvOptions options;
  private final Path file;
  private final FirstLines lines;
  private final String separators;

  HeaderSearch(
      Engine engine, ScratchSpace scratch, TextSettings settings, Path file, FirstLines lines) {
    this.engine = engine;
    this.scratch = scratch;
    this.settings = settings;
    this.options = settings.csv();
    this.file = file;
    this.lines = lines;
    this.separators = options.get(CsvOptions.DELIM).orElse(SEPARATORS);
  }

  /** {@code isKnownName} accepts a name that proves a line to be the header. */
  CsvSniffer.Guess find(Predicate<String> isKnownName) {
    if (options.has(CsvOptions.SKIP)) {
      return split(Integer.parseInt(options.get(CsvOptions.SKIP).orElseThrow()));
    }
    int first =
        IntStream.range(0, lines.lines().size())
            .filter(line -> !contentOf(line).isEmpty())
            .findFirst()
            .orElse(0);
    // A quoted name may go on in the next line, and a leading gap is that of a column of row names.
    boolean isHeader =
        !options.hasHeader()
            || hasCells(first)
            || (lines.get(first).startsWith("\"") && lines.get(first).indexOf('"', 1) < 0)
            || (separators.indexOf((lines.get(first) + " ").charAt(0)) >= 0
                && !contentOf(first + 1).isEmpty());
    return IntStream.range(first, isHeader ? first : lines.lines().size())
        .filter(this::hasCells)
        .boxed()
        .findFirst()
        .map(this::split)
        .filter(guess -> guess.names().size() > 1 && standsBelowTitles(guess, isKnownName))
        .orElseGet(() -> split(first));
  }

  /** A line without the empty cells around it. Excel's {@code sep=} has no content. */
  String contentOf(int number) { // Some programs quote their empty cells.
    String line = EMPTY_CELL.matcher(lines.get(number)).replaceAll("");
    int start = 0;
    int end = line.matches("sep=.") ? 0 : line.length();
    while (start < end && isPadding(line.charAt(start))) {
      start++;
    }
    while (start < end && isPadding(line.charAt(end - 1))) {
      end--;
    }
    return line.substring(start, end);
  }

  private boolean isPadding(char c) {
    return Character.isWhitespace(c) || separators.indexOf(c) >= 0;
  }

  /** Whether the line has several cells that are not empty. */
  boolean hasCells(int number) {
    String content = contentOf(number);
    return content.chars().anyMatch(c -> separators.indexOf(c) >= 0)
        && !ONE_QUOTED_CELL.matcher(content).matches();
  }

  List<String> titlesAbove(int skip) {
    return IntStream.range(0, skip)
        .mapToObj(this::contentOf)
        .filter(line -> !line.isEmpty())
        .map(line -> line.replaceFirst("^\"(.*)\"$", "$1"))
        .toList();
  }

  /**
   * A column whose last values hold a separator looks just like a table below titles, so there must
   * be proof.
   */
  private boolean standsBelowTitles(CsvSniffer.Guess guess, Predicate<String> isKnownName) {
    FirstRows rows = rowsOf(guess);
    int skip = guess.skip();
    boolean proven = rows.namesATypedColumn() || guess.names().stream().anyMatch(isKnownName);
    if (titlesAbove(skip).size() > MAX_TITLE_LINES) {
      if (proven) {
        throw settings.refusal(
            "line %s looks like a header, below more than %s other lines"
                .formatted(skip + 1, MAX_TITLE_LINES),
            "If those are no rows, add --csv skip=" + skip);
      }
      return false;
    }
    boolean isPadded = lines.get(skip - 1).endsWith(guess.separator());
    if (isPadded
        && !contentOf(skip - 1).isEmpty()
        && rows.cellOfData(settings.role()).isPresent()) {
      // The line above is a header with gaps.
      return false;
    }
    boolean setApart = isPadded || contentOf(skip - 1).isEmpty();
    boolean isProse = lines.get(skip).contains(guess.separator() + " ");
    // A writer of CSV would have quoted a comma in a value.
    boolean splitsCells = guess.separator().matches("[,\\t\\x01]");
    List<String> below =
        lines.lines().stream().skip(skip + 1L).filter(line -> !line.isBlank()).toList();
    boolean mostSplit =
        2
                * below.stream()
                    .filter(line -> line.contains(guess.separator()) || line.contains("\""))
                    .count()
            > below.size();
    return proven || (!isProse && (setApart ? !below.isEmpty() : mostSplit && splitsCells));
  }

  /** The rows below a line decide only between its separators, or where a quoted name goes on. */
  private CsvSniffer.Guess split(int skip) {
    String line = FirstLines.textOf(file, skip, 1);
    var sniffer = new CsvSniffer(engine, options);
    String hint = line.contains("\u0001") ? "\u0001" : "";
    String unquoted = ONE_QUOTED_CELL.matcher(line).replaceAll("");
    boolean inDoubt =
        unquoted.contains("\"")
            || unquoted.chars().filter(c -> separators.indexOf(c) >= 0).distinct().count() > 1;
    Optional<CsvSniffer.Guess> byRows =
        inDoubt
            ? sniffer
                .strictAt(file, skip)
                .filter(guess -> hint.isEmpty() && guess.names().size() > 1)
                .or(() ->
                    sniffer.lenient(file, skip, hint).filter(guess -> guess.names().size() > 1))
            : Optional.empty();
    CsvSniffer.Guess guess =
        byRows
            .or(() -> alone(line, copy -> sniffer.lenient(copy, 0, hint)))
            .orElse(new CsvSniffer.Guess("", skip, List.of(line)));
    return guess.names().size() > 1
        ? guess.below(skip)
        : new CsvSniffer.Guess(
            options.get(CsvOptions.DELIM).orElse(CsvDialect.NO_SEPARATOR), skip, guess.names());
  }

  /** DuckDB reports no fault in a line that it skips, and may lose the rows below it. */
  boolean isWellFormed(CsvSniffer.Guess guess) {
    CsvDialect dialect = CsvDialect.of(guess.separator(), options);
    String text =
        FirstLines.textOf(
            file, guess.skip(), Math.max(1, String.join(" ", guess.names()).lines().count()));
    try {
      return dialect.quote().isEmpty()
          || !text.contains(dialect.quote())
          || alone(
              text,
              copy ->
                  engine
                          .rows(
                              "SELECT * FROM "
                                  + dialect.read(
                                      List.of(copy), guess.names().size(), "header = false"))
                          .size()
                      == 1);
    } catch (SqlFailure malformed) {
      return false;
    }
  }

  private <T> T alone(String text, Function<Path, T> reading) {
    Path copy = scratch.newFile();
    try {
      Disk.run(() -> Files.writeString(copy, text + "\n"));
      return reading.apply(copy);
    } finally {
      Disk.delete(copy);
    }
  }

  FirstRows rowsOf(CsvSniffer.Guess guess) {
    return FirstRows.of(
        engine,
        file,
        CsvDialect.of(guess.separator(), options),
        guess.skip(),
        guess.names().size());
  }
}
