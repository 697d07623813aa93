package dev.winnow.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Column;
import dev.winnow.model.Messages;
import dev.winnow.options.CsvOptions;
import dev.winnow.parquet.Footer;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes whole local files fit for DuckDB: unpacked, in UTF-8, and of a known format. Any thread may
 * call it.
 */
public final class TextFiles {
  /** Bounds what the start of a highly compressed file unpacks to. */
  private static final int MAX_START_BYTES = 8 << 20;

  /** Rows that are searched for a decimal comma, unless semicolons make one likely anywhere. */
  private static final long SEARCHED_ROWS = 2048;

  private final Engine engine;
  private final ScratchSpace scratch;
  private final TextSettings settings;
  private final Messages messages;
  private final Map<String, CsvFormat> formatByHeader = new ConcurrentHashMap<>();
  private volatile boolean sawDecimalCommas;

  public TextFiles(Engine engine, ScratchSpace scratch, TextSettings settings, Messages messages) {
    this.engine = engine;
    this.scratch = scratch;
    this.settings = settings;
    this.messages = messages;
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
    if (isParquet(file)) {
      return file;
    } else if (Unpacker.isWorkbook(file)) {
      return rewrite(file, file, (from, to) -> WorkbookReader.toCsv(from, to, messages));
    }
    Path text =
        Unpacker.isPacked(Disk.head(file, Unpacker.SIGNATURE_BYTES))
            ? rewrite(file, file, Unpacker::unpack)
            : file;
    if (isParquet(text)) {
      return text;
    } else if (!settings.encoding().equals(UTF_8)) {
      text = rewrite(text, file, this::transcode);
    }
    if (!settings.csv().get(CsvOptions.COMMENT).orElse("").isEmpty()) {
      text = rewrite(text, file, this::blankComments);
    }
    boolean usualQuotes =
        Stream.of(CsvOptions.DELIM, CsvOptions.QUOTE, CsvOptions.ESCAPE)
            .noneMatch(settings.csv()::has);
    Optional<String> mended =
        usualQuotes && Disk.size(text) <= LineEnds.MAX_BYTES
            ? LineEnds.mended(new String(Disk.head(text, LineEnds.MAX_BYTES), ISO_8859_1))
            : Optional.empty();
    return mended.isEmpty()
        ? text
        : rewrite(text, file, (from, to) -> Files.writeString(to, mended.get(), ISO_8859_1));
  }

  private interface Rewriting {
    void run(Path from, Path to) throws IOException;
  }

  /** Deletes {@code step} afterwards, unless it is the original. */
  private Path rewrite(Path step, Path original, Rewriting rewriting) {
    Path target = scratch.newFile();
    try {
      Disk.run(() -> rewriting.run(step, target));
      return target;
    } catch (RuntimeException e) {
      Disk.delete(target);
      throw e;
    } finally {
      if (!step.equals(original)) {
        Disk.delete(step);
      }
    }
  }

  /**
   * DuckDB's own setting would also cut {@code Suite #4} short. A line within a quoted cell is no
   * comment.
   */
  private void blankComments(Path from, Path to) {
    String mark = settings.csv().get(CsvOptions.COMMENT).orElseThrow();
    String quote = CsvDialect.of("", settings.csv()).quote();
    var quoted = new AtomicBoolean();
    PhysicalLines.rewrite(
        from,
        to,
        (offset, line) -> {
          if (!quoted.get()
              && (line.startsWith(mark) || line.startsWith("\u00ef\u00bb\u00bf" + mark))) {
            return PhysicalLines.endOf(line);
          }
          quoted.set(quoted.get() ^ ((line.length() - line.replace(quote, "").length()) % 2 == 1));
          return line;
        });
  }

  private void transcode(Path from, Path to) throws IOException {
    try (var in =
            new InputStreamReader(Files.newInputStream(from), settings.encoding().newDecoder());
        Writer out = Files.newBufferedWriter(to)) {
      in.transferTo(out);
    } catch (CharacterCodingException e) {
      throw settings.wrongEncoding("it is not in " + settings.encoding(), "utf-8");
    }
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
        .filter(
            csv ->
                number("SELECT count(*) FROM " + csv.format().firstRows(csv.path(), count + 1))
                    > count)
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
        .filter(other -> settings.csv().settings().isEmpty())
        .ifPresent(
            other -> {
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
      file = withoutQuotedTitles(plain, guess.skip());
      format =
          new HeaderCheck(new HeaderSearch(engine, scratch, settings, file, lines), settings)
              .formatOf(guess, isKnownName, messages);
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

  /** DuckDB follows the quotes of the lines that it skips, so a stray one would hide rows. */
  private Path withoutQuotedTitles(Path plain, int skip) {
    String quote = CsvDialect.of("", settings.csv()).quote();
    var lines = new AtomicLong();
    return skip == 0 || quote.isEmpty() || !FirstLines.textOf(plain, 0, skip).contains(quote)
        ? plain
        : rewrite(
            plain,
            plain,
            (from, to) ->
                PhysicalLines.rewrite(
                    from,
                    to,
                    (offset, line) ->
                        lines.getAndIncrement() < skip ? PhysicalLines.endOf(line) : line));
  }

  private static boolean isBlank(Path plain) {
    return Disk.get(
        () -> {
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
                .allMatch(
                    line ->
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
