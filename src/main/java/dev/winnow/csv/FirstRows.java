package dev.winnow.csv;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a header from data, by the rows below it. */
record FirstRows(List<@Nullable String> header, List<List<@Nullable String>> rows) {
  private static final int COUNT = 100;
  private static final Pattern VALUE =
      Pattern.compile(
          "-?\\d+([.,]\\d+)?([eE][-+]?\\d+)?|\\d{4}-\\d\\d-\\d\\d(["
              + " T].*)?|\\d\\d?/\\d\\d?/\\d{2,4}");
  private static final Pattern YEAR = Pattern.compile("(1[89]|20)\\d\\d");

  /** Fewer numbers or dates in a row could be a row's own values. */
  private static final int MIN_SERIES = 3;

  static FirstRows of(Engine engine, Path file, CsvDialect dialect, int skip, int width) {
    List<List<@Nullable String>> all;
    try {
      all =
          engine.rows(
              "SELECT * FROM %s LIMIT %s"
                  .formatted(
                      dialect.read(
                          List.of(file),
                          width,
                          "header = false, ignore_errors = true, parallel = false, skip = " + skip),
                      COUNT));
    } catch (SqlFailure reportedWhenTheFileIsRead) {
      all = List.of();
    }
    List<@Nullable String> header = all.isEmpty() ? List.of() : all.get(0);
    return new FirstRows(header, all.stream().filter(row -> !isRepeated(header, row)).toList());
  }

  private Stream<String> below(int column) {
    return rows.stream().map(row -> row.get(column)).filter(Objects::nonNull);
  }

  private static boolean isValue(@Nullable String cell) {
    return cell != null && VALUE.matcher(cell.strip()).matches();
  }

  /** Whether a word stands above a column of numbers or dates. */
  boolean namesATypedColumn() {
    return IntStream.range(0, header.size())
        .anyMatch(
            i ->
                header.get(i) != null
                    && !isValue(header.get(i))
                    && below(i).findAny().isPresent()
                    && below(i).allMatch(FirstRows::isValue));
  }

  /**
   * A cell that shows the first row to be data. Years, and a series of numbers or dates, may well
   * name columns.
   */
  Optional<String> cellOfData() {
    boolean hasNames = namesATypedColumn();
    for (int i = 0; i < header.size(); i++) {
      String cell = header.get(i);
      if (cell == null) {
        continue;
      }
      boolean isData =
          isValue(cell)
              ? !hasNames && (i == 0 || !(namesAYear(i) || hasSeries()))
              : !hasNames && header.size() > 1 && below(i).anyMatch(cell::equals);
      if (isData) {
        return Optional.of(cell);
      }
    }
    return Optional.empty();
  }

  private boolean namesAYear(int column) {
    return YEAR.matcher(String.valueOf(header.get(column))).matches()
        && (rows.isEmpty() || !below(column).allMatch(YEAR.asMatchPredicate()));
  }

  private boolean hasSeries() {
    List<String> values = header.stream().filter(FirstRows::isValue).map(String::valueOf).toList();
    return values.size() >= MIN_SERIES
        && IntStream.range(1, values.size())
            .allMatch(i -> follows(values.get(i - 1), values.get(i)));
  }

  private static boolean follows(String before, String after) {
    if ((before + after).matches("\\d{1,18}")) {
      return Long.parseLong(after) == Long.parseLong(before) + 1;
    }
    return (before + after).matches("(\\d+[-/]){4}\\d+") && !before.equals(after);
  }

  /** Whether it has a gap or a number, as a line of a preamble does. */
  boolean isDoubtful() {
    return header.stream().skip(1).anyMatch(cell -> cell == null || isValue(cell));
  }

  /** Whether every column has a name. */
  boolean isPlainHeader() {
    return !header.isEmpty() && header.stream().allMatch(cell -> cell != null && !isValue(cell));
  }

  private static boolean isRepeated(List<@Nullable String> header, List<@Nullable String> row) {
    return row.equals(header)
        || (String.valueOf(row.get(0)).startsWith("\uFEFF")
            && row.subList(1, row.size()).equals(header.subList(1, header.size())));
  }
}
