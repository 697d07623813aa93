package dev.winnow.csv;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.duckdb.CsvErrors;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Json;
import dev.winnow.types.TextTypes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to read a CSV file, every column as text. DuckDB's sniffer finds the dialect, and the read
 * itself is strict.
 *
 * @param skip the lines above the header
 */
public record CsvFormat(String separator, String escape, int skip, Schema columns) {

  /** Left to itself, the sniffer would strip the apostrophes from a value such as 'Tis Ours'. */
  private static final String QUOTED = "quote = '\"', ";

  private static final int MAX_TITLE_ROWS = 10;
  private static final String SIZES =
      "max_line_size = %s, buffer_size = %<s".formatted(CsvErrors.MAX_ROW_BYTES);

  /**
   * In strict mode the sniffer hides a malformed row, by skipping all rows above it or by finding
   * one column. In lenient mode it takes a title for the header. So both modes are tried.
   */
  static CsvFormat sniff(Engine engine, Path file) {
    CsvFormat lenient = ask(engine, file, QUOTED + "ignore_errors = true");
    if (lenient.hasHeader()) {
      return lenient;
    }
    CsvFormat strict = tryAsk(engine, file, QUOTED + "ignore_errors = false").orElse(lenient);
    if (strict.hasHeader()) {
      return strict;
    }
    // Left are a stray quote, a title padded to the table's width, and a table of one column.
    CsvFormat widest = tryAsk(engine, file, "quote = '', null_padding = true").orElse(strict);
    String separated = QUOTED + "ignore_errors = true, delim = " + Sql.text(widest.separator);
    for (int skip = 0; widest.columns.size() > 1 && skip <= MAX_TITLE_ROWS; skip++) {
      Optional<CsvFormat> found =
          tryAsk(engine, file, separated + ", skip = " + skip).filter(CsvFormat::hasHeader);
      if (found.isPresent() && (skip == 0 || found.get().isBelowATitle())) {
        return found.get();
      }
    }
    if (strict.columns.size() > 1) {
      return strict;
    }
    // With a quote out of place, only the reading without quotes finds the header.
    boolean unquoted =
        widest.hasHeader() && widest.skip == 0 && !widest.columns.toString().contains("\"");
    return unquoted
        ? widest
        : new CsvFormat(widest.separator, strict.escape, strict.skip, strict.columns);
  }

  /** A header names at least two columns; a title names one at most. */
  private boolean hasHeader() {
    return columns.names().stream().filter(name -> !name.matches("(column|C)\\d+")).count() > 1;
  }

  /** A number is no column name: the lines skipped were then a header with gaps, and data. */
  private boolean isBelowATitle() {
    return !columns.get(0).name().matches("[-\\d.]+");
  }

  private static Optional<CsvFormat> tryAsk(Engine engine, Path file, String options) {
    try {
      return Optional.of(ask(engine, file, options));
    } catch (FileFailure undecided) {
      return Optional.empty();
    }
  }

  private static CsvFormat ask(Engine engine, Path file, String options) {
    List<@Nullable String> found;
    try {
      found =
          engine
              .rows(
                  "SELECT Delimiter, Escape, SkipRows, CAST(to_json(Columns) AS VARCHAR) FROM sniff_csv(%s, %s, %s,"
                          .formatted(Sql.text(Sql.literally(file.toString())), options, SIZES)
                      + " header = true, all_varchar = true, comment = '',"
                      + " sample_size = 2048)")
              .get(0);
    } catch (SqlFailure e) {
      throw FileFailure.damaged(CsvErrors.malformedRow(e).orElse(CsvErrors.UNREADABLE));
    }
    List<Column> columns = new ArrayList<>();
    for (JsonNode column : Disk.get(() -> Json.MAPPER.readTree(Engine.cell(found, 3)))) {
      columns.add(new Column(column.path("name").asText(), Plain.VARCHAR));
    }
    String escape = "\\".equals(found.get(1)) ? "\\" : "\"";
    return new CsvFormat(
        Engine.cell(found, 0),
        escape,
        Integer.parseInt(Engine.cell(found, 2)),
        new Schema(columns));
  }

  /** Refuses a first row that is plainly data, which would be lost. Years may well name columns. */
  public CsvFormat requireHeader() {
    if (columns.get(0).name().matches("-?\\d[-\\d.: T]*")
        || columns.names().stream().anyMatch(name -> name.matches("-?\\d+\\.\\d+"))) {
      throw FileFailure.damaged(
          "its first row looks like data, so it has no header. Add a line of column names above"
              + " it");
    }
    return this;
  }

  /** The same dialect with the other way to escape a quote, which a sample may not have shown. */
  public CsvFormat withOtherEscape() {
    return new CsvFormat(separator, escape.equals("\"") ? "\\" : "\"", skip, columns);
  }

  /** Reads files whose columns become {@code c0}, {@code c1} and so on. */
  public String read(Collection<?> files, String extraOptions) {
    return ("read_csv(%s, auto_detect = false, hive_partitioning = false, compression = 'none',"
            + " header = true, delim = %s, quote = '\"', escape = %s, skip = %s, %s, columns ="
            + " {%s}%s)")
        .formatted(
            Sql.files(files),
            Sql.text(separator),
            Sql.text(escape),
            skip,
            SIZES,
            Sql.numbered(columns.size(), i -> "'c" + i + "': 'VARCHAR'"),
            extraOptions);
  }

  /** False for a row of empty cells, which is how a spreadsheet saves a blank line. */
  public String isNotBlank() {
    return "coalesce(" + Sql.numbered(columns.size(), i -> "c" + i) + ") IS NOT NULL";
  }

  /** The types that some of a file's columns can take, judged by its first rows. */
  public Schema inferTypes(Engine engine, Path file, List<String> names, long rows) {
    String head =
        "(SELECT * FROM %s LIMIT %s)"
            .formatted(read(List.of(file), ", ignore_errors = true"), rows);
    return TextTypes.infer(
        engine, head, names, names.stream().map(name -> "c" + columns.indexOf(name)).toList());
  }
}
