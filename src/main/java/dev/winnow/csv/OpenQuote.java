package dev.winnow.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.support.Disk;
import java.nio.file.Path;

/**
 * Guards against a quote that never closes. On one thread, as in a batch of many files, DuckDB
 * drops everything after one without an error.
 */
final class OpenQuote {
  private static final int STEP_BYTES = 1 << 16;

  private OpenQuote() {}

  /**
   * Never false for a file that ends within a quoted cell. After that cell's opening quote, all
   * others are escaped, so the last unpaired one would stand where a cell starts.
   */
  static boolean mayEnd(Path file, CsvDialect dialect) {
    if (dialect.quote().isEmpty()) {
      return false;
    }
    char quote = dialect.quote().charAt(0);
    String beforeACell =
        "\r\n \u00bf" + new String(dialect.separator().getBytes(UTF_8), ISO_8859_1);
    boolean doubles = dialect.escape().equals(dialect.quote());
    int run = 0;
    for (long end = Disk.size(file); end > 0; end -= STEP_BYTES) {
      String text =
          new String(
              Disk.read(file, Math.max(0, end - STEP_BYTES), (int) Math.min(end, STEP_BYTES)),
              ISO_8859_1);
      for (int at = run == 0 && text.indexOf(quote) < 0 ? -1 : text.length() - 1; at >= 0; at--) {
        char c = text.charAt(at);
        if (c == quote) {
          run++;
        } else if (run > 0 && (doubles ? run % 2 == 1 : dialect.escape().indexOf(c) < 0)) {
          return beforeACell.indexOf(c) >= 0;
        } else {
          run = 0;
        }
      }
    }
    return run > 0;
  }
}
