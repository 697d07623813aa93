package dev.winnow.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Column;
import dev.winnow.model.Messages;
import dev.winnow.options.CsvOptions;
import dev.winnow.parquet.Footer;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Opens whole local files, and finds the format of those that are text. Any thread may call it. */
public final class TextFiles {
  /** Bounds what the start of a highly compressed file unpacks to. */
  private static final int MAX_START_BYTES = 8 << 20;

  /** Rows that are searched for a decimal comma, unless semicolons make one likely anywhere. */
  private static final long SEARCHED_ROWS = 2048;

  private final Engine engine;
  private final ScratchSpace scratch;
  private final TextSettings settings;
  private final Messages messages;
  private final PlainText plainText;
  private final Map<String, CsvFormat> formatByHeader = new ConcurrentHashMap<>();
  private volatile boolean sawDecimalCommas;

  public TextFiles(Engine engine, ScratchSpace scratch, TextSettings settings, Messages messages) {
    this.engine = engine;
    this.scratch = scratch;
    this.settings = settings;
    this.messages = messages;
    this.plainText = new PlainText(scratch, settings, messages);
  }

  public TextSettings settings() {
    return settings;
  }

  public CsvCheck check() {
    return new CsvCheck(engine, scratch, settings, messages);
  }

  public static boolean isParquet(Path file) {
    return Footer.isMagic(Disk.head(file, 4));
  }

  /** The file itself if it is plain already, else a new scratch file. */
  public Path plain(Path file) {
    return plainText.of(file);
  }

  /** A file of the whole lines in a file's first bytes, if those hold more than this many rows. */
  public Optional<CsvFile> firstRows(byte[] start, long count) {
    String text =
        new String(
            Unpacker.isPacked(start) ? Unpacker.unpackStart(start, MAX_START_BYTES) : start,
            ISO_8859_1);
    int end = text.lastIndexOf('\n') + 1;
    // A zero byte means UTF-16 or Parquet, which cannot be cut at a line end like this.
    if (end == 0 || text.indexOf(0) >= 0) {
      return Optional.empty();
    }
    Path file =
        plain(
            Disk.get(
                () -> Files.writeString(scratch.newFile(), text.substring(0, end), ISO_8859_1)));
    return open(file, name -> false)
        .filter(csv ->
            number("SELECT count(*) FROM " + csv.format().firstRows(csv.path(), count + 1)) > count)
        .map(csv -> new CsvFile(csv.path(), csv.format().with(CsvFormat.State.PARTIAL)));
  }

  /** Zero for a malformed file, whose own reading tells what is wrong. */
  private long number(String query) {
    try {
      return Long.parseLong(engine.value(query));
    } catch (SqlFailure malformed) {
      return 0;
    }
  }

  /**
   * Empty for a file without even a header. Files that start with the same header share a format.
   * The path is that of a new scratch file if the titles had to be blanked.
   *
   * @param isKnownName accepts a name that proves a line to be the header
   */
  public Optional<CsvFile> open(Path plain, Predicate<String> isKnownName) {
    FirstLines lines = textLinesOf(plain);
    if (lines.first().isBlank() && isBlank(plain)) {
      return Optional.empty();
    }
    lines
        .otherFormat()
        .filter(other -> !settings.csv().has(CsvOptions.DELIM))
        .ifPresent(other -> {
          throw FileFailure.damaged(
              "it is "
                  + other
                  + ", which is neither Parquet nor CSV. Convert it first, or leave it out with"
                  + " --exclude");
        });
    Path file = plain;
    CsvFormat format = formatByHeader.get(lines.get(0));
    if (format == null) {
      CsvSniffer.Guess guess =
          new HeaderSearch(engine, scratch, settings, plain, lines).find(isKnownName);
      file = plainText.withoutQuotedTitles(plain, guess.skip());
      format =
          new HeaderCheck(
                  new HeaderSearch(engine, scratch, settings, file, lines), settings, messages)
              .formatOf(guess, isKnownName);
      if (format.skip() == 0
          && format.columns().size() > 1
          && settings.csv().hasHeader()
          && lines.lines().size() > 1
          && format.header().stream().noneMatch(cell -> String.valueOf(cell).contains("\n"))) {
        formatByHeader.put(lines.get(0), format);
      }
    }
    if (OpenQuote.mayEnd(file, format.dialect())) {
      format = format.with(CsvFormat.State.SUSPECT);
    } else if (!lines.haveQuotedCell(format.dialect())) {
      format = format.with(CsvFormat.State.UNQUOTED);
    }
    return Optional.of(
        new CsvFile(
            file,
            hasDecimalCommas(file, format)
                ? format.with(format.rules().withGroupingPoints())
                : format));
  }

  private static boolean isBlank(Path plain) {
    return Disk.get(() -> {
      try (Stream<String> all = Files.lines(plain, ISO_8859_1)) {
        return all.allMatch(line -> line.replace("\u00ef\u00bb\u00bf", "").isBlank());
      }
    });
  }

  /** Whether a list's file is a table, and not a value on each line. */
  public boolean isTable(Path plain, String column, boolean isNamedAsText) {
    FirstLines lines = textLinesOf(plain);
    if (lines.lines().stream().noneMatch(line -> line.matches("(?s).*[,;|\\t].*"))) {
      return false;
    }
    Predicate<String> isTheColumn = name -> Column.fold(name).equals(Column.fold(column));
    CsvSniffer.Guess guess =
        new HeaderSearch(engine, scratch, settings, plain, lines).find(isTheColumn);
    // In a .txt file a comma is part of a value, as in "Smith, Jones Inc", unless a header says
    // otherwise.
    boolean allSplit =
        (!isNamedAsText || guess.separator().equals("\t"))
            && lines.lines().stream()
                .skip(guess.skip())
                .allMatch(line ->
                    line.isBlank() || line.contains(guess.separator()) || line.contains("\""));
    return guess.names().size() > 1 && (allSplit || guess.names().stream().anyMatch(isTheColumn));
  }

  private FirstLines textLinesOf(Path plain) {
    FirstLines lines = FirstLines.of(plain);
    if (lines.first().indexOf(0) >= 0) {
      throw settings.wrongEncoding("it is neither Parquet nor CSV in UTF-8", "utf-16");
    }
    return lines;
  }

  /** One file's decimal commas also speak for those that are opened after it. */
  private boolean hasDecimalCommas(Path plain, CsvFormat format) {
    String separator = format.dialect().separator();
    if (separator.equals(",") || settings.csv().has(CsvOptions.DECIMAL_SEPARATOR)) {
      return false;
    }
    if (!sawDecimalCommas
        && number(
                "SELECT count(*) FROM (SELECT 1 FROM %s WHERE regexp_matches(concat_ws(';', *COLUMNS(*)), '(^|;)-?\\d[\\d.]*,\\d+(;|$)') LIMIT 1)"
                    .formatted(
                        format.firstRows(
                            plain, separator.equals(";") ? Long.MAX_VALUE : SEARCHED_ROWS)))
            > 0) {
      sawDecimalCommas = true;
      messages.notice(
          "a CSV file seems to have decimal commas, so a number like 1.250 stays text."
              + (settings.role() == TextSettings.Role.DATA
                  ? " --csv decimal_separator=, or --csv decimal_separator=. says which it has."
                  : ""));
    }
    return sawDecimalCommas;
  }
}
