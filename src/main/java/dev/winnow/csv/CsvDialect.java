package dev.winnow.csv;

import dev.winnow.duckdb.Sql;
import dev.winnow.options.CsvOptions;
import java.util.Collection;

/**
 * How DuckDB is to split a file into cells.
 *
 * @param quote empty if no cell is quoted
 */
public record CsvDialect(String separator, String quote, String escape) {
  public static final int MAX_ROW_BYTES = 16_000_000;

  /** For a file of one column, in whose values a comma or a semicolon is text. */
  static final String NO_SEPARATOR = "\u001f";

  static final String SIZES = "max_line_size = %s, buffer_size = %<s".formatted(MAX_ROW_BYTES);

  /** Left to itself, the sniffer would strip the apostrophes from a value such as 'Tis Ours'. */
  static CsvDialect of(String separator, CsvOptions options) {
    String quote = options.get(CsvOptions.QUOTE).orElse("\"");
    return new CsvDialect(
        separator, quote, quote.isEmpty() ? "" : options.get(CsvOptions.ESCAPE).orElse(quote));
  }

  CsvDialect withBackslashes() {
    return new CsvDialect(separator, quote, "\\");
  }

  CsvDialect withoutQuotes() {
    return new CsvDialect(separator, "", "");
  }

  /** Reads files as text columns {@code c0}, {@code c1} and so on. */
  String read(Collection<?> files, int width, String options) {
    return "read_csv(%s, auto_detect = false, hive_partitioning = false, compression = 'none', delim = %s, quote = %s, escape = %s, comment = '', %s, columns = {%s}, %s)"
        .formatted(
            Sql.files(files),
            Sql.text(separator),
            Sql.text(quote),
            Sql.text(escape),
            SIZES,
            Sql.numbered(width, i -> "'c" + i + "': 'VARCHAR'"),
            options);
  }
}
