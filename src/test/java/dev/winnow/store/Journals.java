package dev.winnow.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/** Writes journal lines by hand, with valid checksums. */
final class Journals {
  private Journals() {}

  static String signed(String json) {
    var crc = new CRC32C();
    crc.update(json.getBytes(UTF_8));
    return HexFormat.of().toHexDigits((int) crc.getValue()) + " " + json;
  }

  static void edit(Path journal, UnaryOperator<String> change) throws IOException {
    List<String> lines = Files.readAllLines(journal);
    Files.writeString(
        journal,
        lines.stream()
            .skip(1)
            .map(line -> signed(change.apply(line.substring(9))) + "\n")
            .collect(Collectors.joining("", lines.get(0) + "\n", "")));
  }
}
