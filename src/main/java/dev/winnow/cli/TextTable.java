package dev.winnow.cli;

import dev.winnow.support.SafeText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lines up cells under their headings. */
final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();
  private final IntPredicate isNumeric;
  private final int maxCellWidth;
  private String footer = "";

  TextTable(List<String> headings, IntPredicate isNumeric, int maxCellWidth) {
    this.isNumeric = isNumeric;
    this.maxCellWidth = maxCellWidth;
    add(headings);
  }

  TextTable(List<String> headings, IntPredicate isNumeric) {
    this(headings, isNumeric, Integer.MAX_VALUE);
  }

  void add(List<? extends @Nullable String> cells) {
    rows.add(
        cells.stream()
            .map(cell ->
                cell == null ? "NULL" : SafeText.shorten(SafeText.oneLine(cell), maxCellWidth))
            .toList());
  }

  void endWith(String line) {
    footer = "\n" + line;
  }

  @Override
  public String toString() {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], widthOf(row.get(i)));
      }
    }
    List<List<String>> ruled = new ArrayList<>(rows);
    ruled.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    return ruled.stream()
        .map(row -> lineOf(row, widths))
        .collect(Collectors.joining("\n", "", footer));
  }

  private String lineOf(List<String> row, int[] widths) {
    var line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(widths[i] - widthOf(row.get(i)));
      line.append(isNumeric.test(i) ? padding + row.get(i) : row.get(i) + padding).append("  ");
    }
    return line.toString().stripTrailing();
  }

  private static int widthOf(String text) {
    return text.codePointCount(0, text.length());
  }
}
