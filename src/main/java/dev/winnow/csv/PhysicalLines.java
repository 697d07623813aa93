package dev.winnow.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.winnow.support.Disk;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Copies a file line by line, whatever its quotes. A character stands for a byte, so nothing else
 * changes.
 */
final class PhysicalLines {
  interface Edit {
    /** {@code line} includes its line end, and starts at {@code offset}. */
    String apply(long offset, String line);
  }

  private PhysicalLines() {}

  static void rewrite(Path from, Path to, Edit edit) {
    Disk.run(() -> {
      try (InputStream in = Files.newInputStream(from);
          Writer out = Files.newBufferedWriter(to, ISO_8859_1)) {
        var line = new StringBuilder();
        long offset = 0;
        byte[] buffer = new byte[1 << 16];
        for (int count; (count = in.read(buffer)) >= 0; ) {
          for (int i = 0; i < count; i++) {
            char last = line.isEmpty() ? 0 : line.charAt(line.length() - 1);
            if (last == '\n' || (last == '\r' && buffer[i] != '\n')) {
              out.write(edit.apply(offset, line.toString()));
              offset += line.length();
              line.setLength(0);
            }
            line.append((char) (buffer[i] & 0xff));
          }
        }
        out.write(edit.apply(offset, line.toString()));
      }
    });
  }

  static String endOf(String line) {
    return line.endsWith("\r\n")
        ? "\r\n"
        : line.endsWith("\n") ? "\n" : line.endsWith("\r") ? "\r" : "";
  }
}
