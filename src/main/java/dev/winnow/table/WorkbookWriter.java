package dev.winnow.table;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlSession;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Exact;
import dev.winnow.model.SqlType.Floating;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import dev.winnow.relation.Relation;
import dev.winnow.support.Disk;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * Writes rows as an .xlsx file. A value that a spreadsheet's own types would change is written as
 * text, and no text is a formula.
 */
public final class WorkbookWriter {
  private static final int MAX_ROWS = 1_048_575;
  private static final int MAX_COLUMNS = 16_384;
  private static final int MAX_CELL_LENGTH = 32_767;
  private static final int MAX_DIGITS = 15;
  private static final int ROWS_HELD = 1000;

  /**
   * Before March 1900, spreadsheets disagree on the days' numbers. They keep no more than
   * milliseconds.
   */
  private static final Pattern TIME =
      Pattern.compile(
          "(19(?!00)|[2-9]\\d)\\d\\d-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,3})?)?");

  /** XML cannot hold these, so the format spells them like {@code _x001B_}. */
  private static final Pattern NEEDS_ESCAPE =
      Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4}_)");

  private final Worksheet sheet;
  private final Schema schema;
  private int row;

  private WorkbookWriter(Worksheet sheet, Schema schema) {
    this.sheet = sheet;
    this.schema = schema;
  }

  /** Returns how many rows there were. */
  public static long write(Engine engine, Relation rows, Path file) {
    if (rows.schema().size() > MAX_COLUMNS) {
      throw tooMuch(Words.count(MAX_COLUMNS, "column"));
    }
    String table = "sheet_" + Disk.uniqueName();
    if (engine.run(
            "CREATE OR REPLACE TABLE %s AS %s"
                .formatted(table, Results.asText(Results.first(rows, MAX_ROWS + 1))))
        > MAX_ROWS) {
      throw tooMuch(Words.count(MAX_ROWS, "row"));
    }
    return engine.use(session ->
        Disk.get(() -> {
          try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file));
              var workbook = new Workbook(out, "winnow", null)) {
            var writer = new WorkbookWriter(workbook.newWorksheet("data"), rows.schema());
            writer.writeHeader();
            session.forEachRow("SELECT * FROM " + table, writer::writeRow);
            return writer.row;
          }
        }));
  }

  private void writeHeader() {
    for (int column = 0; column < schema.size(); column++) {
      writeText(column, schema.get(column).name());
      if (schema.get(column).type() instanceof Temporal) {
        // A date that does not fit its column is shown as ####.
        sheet.width(column, 20);
      }
    }
  }

  private void writeRow(SqlSession.Row cells) {
    row++;
    for (int column = 0; column < schema.size(); column++) {
      String text = cells.text(column);
      if (text != null) {
        writeCell(column, schema.get(column).type(), text);
      }
    }
    if (row % ROWS_HELD == 0) {
      Disk.run(sheet::flush);
    }
  }

  private void writeCell(int column, SqlType type, String text) {
    if (type == Plain.BOOLEAN) {
      sheet.value(row, column, Boolean.valueOf(text));
    } else if (type instanceof Floating
        ? text.matches("-?\\d.*")
        : type instanceof Exact
            && new BigDecimal(text).stripTrailingZeros().precision() <= MAX_DIGITS) {
      sheet.value(row, column, new BigDecimal(text));
    } else if (type instanceof Temporal && TIME.matcher(text).matches()) {
      boolean isDay = type == Temporal.DATE;
      sheet.value(
          row, column, LocalDateTime.parse(isDay ? text + "T00:00" : text.replace(' ', 'T')));
      sheet.style(row, column).format(isDay ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss").set();
    } else {
      writeText(column, text);
    }
  }

  private void writeText(int column, String text) {
    if (text.length() > MAX_CELL_LENGTH) {
      throw tooMuch(
          Words.count(MAX_CELL_LENGTH, "character")
              + " in a cell, and \""
              + schema.get(column).name()
              + "\" has more");
    }
    sheet.inlineString(
        row,
        column,
        NEEDS_ESCAPE
            .matcher(text)
            .replaceAll(found -> "_x%04X_".formatted((int) found.group().charAt(0))));
  }

  private static Failure tooMuch(String limit) {
    return Failures.request(
        "a sheet holds at most " + limit + ". Select less, or save it as .csv or .parquet.");
  }
}
