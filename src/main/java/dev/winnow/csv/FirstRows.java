package dev.winnow.csv;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.types.TextRules;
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
              + " T].*)?|\\d\\d?/\\d\\d?/\\d{2,4}|(?i:true|false)");
  private static final Pattern YEAR = Pattern.compile("(1[89]|20)\\d\\d");

  /** Fewer dates in a row could be a row's own values. */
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

  Stream<String> below(int column) {
    return rows.stream().map(row -> row.get(column)).filter(Objects::nonNull);
  }

  static boolean isValue(@Nullable String cell) {
    return cell != null && VALUE.matcher(cell.strip()).matches();
  }

  /** False if the header was malformed, so that the first row of data stands in its place here. */
  boolean spells(List<String> names) {
    return !header.isEmpty()
        && IntStream.range(0, header.size())
            .allMatch(i ->
                lettersOf(names.get(i))
                    .startsWith(lettersOf(Objects.requireNonNullElse(header.get(i), ""))));
  }

  /** The sniffer trims a name, and adds a number to one that repeats. */
  private static String lettersOf(String name) {
    return name.replaceAll("[\\p{Z}\\s\uFEFF]", "");
  }

  private static boolean isName(@Nullable String cell) {
    return cell != null && !isValue(cell) && !TextRules.isNullMarker(cell);
  }

  private boolean isTyped(int column) {
    return below(column).anyMatch(FirstRows::isValue) && below(column).noneMatch(FirstRows::isName);
  }

  /** Whether a word stands above a column of numbers or dates. */
  boolean namesATypedColumn() {
    return IntStream.range(0, header.size()).anyMatch(i -> isName(header.get(i)) && isTyped(i));
  }

  /**
   * A cell that shows the first row to be data. Years and a series of dates may well name columns.
   */
  Optional<String> cellOfData(TextSettings.Role role) {
    // The SQL names a side file's columns, so a row of words would not pass for its header.
    boolean wordsTell = role == TextSettings.Role.DATA && header.size() > 1;
    boolean hasNames = namesATypedColumn();
    for (int i = 0; i < header.size(); i++) {
      String cell = header.get(i);
      if (cell == null) {
        continue;
      }
      boolean isData =
          isValue(cell)
              ? !hasNames && (i == 0 || !(namesAYear(i) || hasSeries()))
              : !hasNames && wordsTell && (isTyped(i) || below(i).anyMatch(cell::equals));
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
    return values.stream().distinct().count() >= Math.max(MIN_SERIES, values.size())
        && values.stream().allMatch(value -> value.matches("(\\d+[-/]){2}\\d+"));
  }

  /** Whether only years or dates, which a row might have too, show it to be a header. */
  boolean isNamedByValues() {
    return !namesATypedColumn() && header.stream().anyMatch(FirstRows::isValue);
  }

  boolean hasGap() {
    return header.stream().skip(1).anyMatch(Objects::isNull);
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
