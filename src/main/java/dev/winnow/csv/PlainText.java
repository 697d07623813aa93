package dev.winnow.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Messages;
import dev.winnow.options.CsvOptions;
import dev.winnow.support.Disk;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Makes a whole local file fit for DuckDB: unpacked, in UTF-8, and without the lines that would
 * mislead it.
 */
final class PlainText {
  private final ScratchSpace scratch;
  private final TextSettings settings;
  private final Messages messages;

  PlainText(ScratchSpace scratch, TextSettings settings, Messages messages) {
    this.scratch = scratch;
    this.settings = settings;
    this.messages = messages;
  }

  /** The file itself if it is plain already, else a new scratch file. */
  Path of(Path file) {
    if (TextFiles.isParquet(file)) {
      return file;
    } else if (Unpacker.isWorkbook(file)) {
      return rewrite(file, file, (from, to) -> WorkbookReader.toCsv(from, to, messages));
    }
    Path text =
        Unpacker.isPacked(Disk.head(file, Unpacker.SIGNATURE_BYTES))
            ? rewrite(file, file, Unpacker::unpack)
            : file;
    if (TextFiles.isParquet(text)) {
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

  /** DuckDB follows the quotes of the lines that it skips, so a stray one would hide rows. */
  Path withoutQuotedTitles(Path plain, int skip) {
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
}
