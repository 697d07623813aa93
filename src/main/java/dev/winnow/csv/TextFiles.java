package dev.winnow.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.duckdb.Engine;
import dev.winnow.io.ScratchSpace;
import dev.winnow.parquet.Footer;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Makes whole local files fit for DuckDB: unpacked, in UTF-8, and of a known dialect. */
public final class TextFiles {
  private static final int BUFFER_BYTES = 1 << 17;
  private static final int HEAD_BYTES = 16 * 1024;

  /** Files up to this size are cheap to check for what an editor leaves behind. */
  private static final int HAND_EDITED_BYTES = 1 << 20;

  private static final Pattern SPACES_LINE = Pattern.compile("\\n ++(\\r?\\n|\\z)");
  private static final Pattern QUOTED_OR_LINE_END =
      Pattern.compile(
          "(?<![^,;|\\t\\n\u00bf])\"(?:[^\"]++|\"\")*+\"|\\r?\\n(?: ++(?=\\r?\\n|\\z))?");

  private final Engine engine;
  private final ScratchSpace scratch;
  private final Charset encoding;
  private final Map<String, CsvFormat> formatByHeader = new ConcurrentHashMap<>();

  public TextFiles(Engine engine, ScratchSpace scratch, Charset encoding) {
    this.engine = engine;
    this.scratch = scratch;
    this.encoding = encoding;
  }

  public static boolean isParquet(Path file) {
    return Footer.isMagic(Disk.head(file, 4));
  }

  /** The file itself if it is plain already, else a new scratch file. */
  public Path plain(Path file) {
    Path text = isPacked(Disk.head(file, 2)) ? rewrite(file, TextFiles::gunzip) : file;

    if (isParquet(text)) {
      return text;
    } else if (!encoding.equals(UTF_8)) {
      text = supersede(text, file, (from, to) -> transcode(from, to, encoding));
    }
    String small =
        Disk.size(text) > HAND_EDITED_BYTES
            ? ""
            : new String(Disk.head(text, HAND_EDITED_BYTES), ISO_8859_1);
    return isUntidy(small)
        ? supersede(text, file, (from, to) -> Files.writeString(to, tidy(small), ISO_8859_1))
        : text;
  }

  /** DuckDB refuses lines that end in different ways, and a line of only spaces. */
  private static boolean isUntidy(String text) {
    return (text.contains("\r\n") && text.replace("\r\n", "").contains("\n"))
        || (text.contains("\n ") && SPACES_LINE.matcher(text).find());
  }

  /** Leaves quoted cells as they are. */
  private static String tidy(String text) {
    return QUOTED_OR_LINE_END
        .matcher(text)
        .replaceAll(found -> found.group().startsWith("\"") ? "$0" : "\n");
  }

  private Path supersede(Path step, Path original, Rewriting rewriting) {
    try {
      return rewrite(step, rewriting);
    } finally {
      if (!step.equals(original)) {
        Disk.delete(step);
      }
    }
  }

  public static boolean isPacked(byte[] start) {
    return start.length >= 2 && start[0] == 0x1f && start[1] == (byte) 0x8b;
  }

  /** A file of the whole rows in a file's first bytes, if there are more than this many. */
  public Optional<Path> firstRows(byte[] start, long count) {
    var text = new ByteArrayOutputStream();
    try (InputStream in =
        isPacked(start)
            ? new GZIPInputStream(new ByteArrayInputStream(start))
            : new ByteArrayInputStream(start)) {
      in.transferTo(text);
    } catch (IOException cutShort) {
      // As expected: what came before the cut has been unpacked.
    }
    byte[] bytes = text.toByteArray();
    int end = 0;
    int rows = 0;
    boolean quoted = false;
    // A zero byte means UTF-16 or Parquet, in which a line break cannot be found like this.
    for (int i = 0; i < bytes.length && bytes[i] != 0; i++) {
      quoted ^= bytes[i] == '"';
      if (bytes[i] == '\n' && !quoted) {
        end = i + 1;
        rows++;
      }
    }
    byte[] whole = Arrays.copyOf(bytes, end);
    return rows > count
        ? Optional.of(Disk.get(() -> Files.write(scratch.newFile(), whole)))
        : Optional.empty();
  }

  private interface Rewriting {
    void run(Path from, Path to) throws IOException;
  }

  private Path rewrite(Path file, Rewriting rewriting) {
    Path target = scratch.newFile();

    try {
      Disk.run(() -> rewriting.run(file, target));
      return target;
    } catch (RuntimeException e) {
      Disk.delete(target);
      throw e;
    }
  }

  /** Java checks a gzip file's length and checksum, which DuckDB does not, and is faster. */
  private static void gunzip(Path from, Path to) throws IOException {
    try (InputStream packed = Files.newInputStream(from);
        InputStream in = new GZIPInputStream(packed, BUFFER_BYTES);
        OutputStream out = Files.newOutputStream(to)) {
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int count; (count = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
        out.write(buffer, 0, count);
      }
    } catch (ZipException | EOFException e) {
      throw FileFailure.damaged("its gzip data is cut short or damaged");
    }
  }

  private static void transcode(Path from, Path to, Charset encoding) throws IOException {
    try (var in = new InputStreamReader(Files.newInputStream(from), encoding.newDecoder());
        Writer out = Files.newBufferedWriter(to)) {
      in.transferTo(out);
    } catch (CharacterCodingException e) {
      throw FileFailure.damaged("it is not in " + encoding + ". Name its encoding with --encoding");
    }
  }

  /**
   * Empty for a file without even a header. Files that start with the same header share a format.
   */
  public Optional<CsvFormat> formatOf(Path plain) {
    String head = new String(Disk.head(plain, HEAD_BYTES), ISO_8859_1);
    if (head.length() < HEAD_BYTES && head.replace("\u00ef\u00bb\u00bf", "").isBlank()) {
      return Optional.empty();
    } else if (head.indexOf(0) >= 0) {
      throw FileFailure.damaged(
          "it is neither Parquet nor CSV in UTF-8. If it is UTF-16, say so with --encoding utf-16");
    }
    String header = head.lines().findFirst().orElse("");
    CsvFormat format = formatByHeader.get(header);
    if (format == null) {
      format = CsvFormat.sniff(engine, plain);
      if (format.skip() == 0 && format.columns().size() > 1 && header.length() < HEAD_BYTES) {
        formatByHeader.put(header, format);
      }
    }
    return Optional.of(format);
  }
}
