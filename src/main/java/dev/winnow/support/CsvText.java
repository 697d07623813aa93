package dev.winnow.support;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Spells rows as RFC 4180 CSV. */
public final class CsvText {
  private CsvText() {}

  /** A null is an empty cell, and empty text is {@code ""}. */
  public static String line(List<? extends @Nullable String> cells) {
    return cells.stream().map(CsvText::cell).collect(Collectors.joining(","));
  }

  /** The same with every cell quoted, so that no separator within one can mislead a sniffer. */
  public static String quotedLine(List<? extends @Nullable String> cells) {
    return cells.stream()
        .map(value -> value == null ? "" : quoted(value))
        .collect(Collectors.joining(","));
  }

  private static String quoted(String value) {
    return '"' + value.replace("\"", "\"\"") + '"';
  }

  private static String cell(@Nullable String value) {
    if (value == null) {
      return "";
    }
    boolean plain =
        !value.isEmpty() && value.chars().noneMatch(c -> c == ',' || c == '"' || c < ' ');
    return plain ? value : quoted(value);
  }
}
