package dev.winnow.duckdb;

import dev.winnow.model.SqlType;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spells names, values and paths so that they stay text in SQL. */
public final class Sql {
  private Sql() {}

  public static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public static String text(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    String quoted = "'" + value.toString().replace("'", "''") + "'";
    return quoted.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
  }

  /** A list of files to read, in which no character is a wildcard. */
  public static String files(Collection<?> paths) {
    return "[" + join(paths, path -> text(isUrl(path) ? path : literally(path.toString()))) + "]";
  }

  public static String literally(String path) {
    return path.replaceAll("[\\[*?]", "[$0]");
  }

  private static boolean isUrl(Object path) {
    return path instanceof String text && text.matches("https?://.*");
  }

  /**
   * Reads Parquet files whose first columns become {@code c0}, {@code c1} and so on. Under those
   * names none can hide {@code file_index} or {@code file_row_number}.
   */
  public static String parquet(Collection<?> paths, int columnCount, Int96Unit int96) {
    return parquet(paths, int96) + " AS stored(" + numbered(columnCount, i -> "c" + i) + ")";
  }

  public static String parquet(Collection<?> paths) {
    return parquet(paths, Int96Unit.MICROSECONDS);
  }

  /** Without {@code hive_partitioning = false}, a folder named state=tn would replace a column. */
  private static String parquet(Collection<?> paths, Int96Unit int96) {
    return "read_parquet("
        + files(paths)
        + ", hive_partitioning = false, can_have_nan = true"
        + int96.option
        + ")";
  }

  /** The entry of the list that belongs to the file with this zero-based number. */
  public static String perFile(List<? extends @Nullable Object> values, String fileNumber) {
    boolean same = values.stream().distinct().count() == 1;
    return same
        ? "CAST(" + text(values.get(0)) + " AS VARCHAR)"
        : "CAST(["
            + join(values, Sql::text)
            + "] AS VARCHAR[])[CAST("
            + fileNumber
            + " AS BIGINT) + 1]";
  }

  /** The user's own SQL, on lines of its own so that a comment in it ends there. */
  public static String userSql(String sql) {
    return "\n" + sql + "\n";
  }

  public static String cast(String value, SqlType type) {
    return "CAST(" + value + " AS " + type + ")";
  }

  public static <T extends @Nullable Object> String join(
      Collection<T> items, Function<T, String> spell) {
    return items.stream().map(spell).collect(Collectors.joining(", "));
  }

  public static String numbered(int count, IntFunction<String> spell) {
    return IntStream.range(0, count).mapToObj(spell).collect(Collectors.joining(", "));
  }

  /** Without the spaces, tabs and no-break spaces that a spreadsheet leaves around a value. */
  public static String trimmed(String text) {
    // Trimming is slow, even where there is nothing to trim.
    return "CASE WHEN unicode(%s) IN (9, 32, 160) OR unicode(right(%<s, 1)) IN (9, 32, 160) THEN trim(%<s, ' ' || chr(9) || chr(160)) ELSE %<s END"
        .formatted(text);
  }
}
