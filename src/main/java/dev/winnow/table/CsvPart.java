package dev.winnow.table;

import dev.winnow.csv.CsvCheck;
import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.relation.Part;
import dev.winnow.types.TextReading;
import dev.winnow.types.TextTypes;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** Reads a local CSV file through once, which accounts for its lines and types its columns. */
final class CsvPart {
  /** What to make of the cells. */
  record Cells(Predicate<String> isTyped, boolean trimmed) {}

  private final Engine engine;
  private final Cells cells;
  private final Messages messages;

  CsvPart(Engine engine, Cells cells, Messages messages) {
    this.engine = engine;
    this.cells = cells;
    this.messages = messages;
  }

  Part of(Path file, CsvFormat format, CsvCheck check) {
    try {
      if (!format.needsCheck()) {
        return read(file, format);
      }
    } catch (SqlFailure explainedByTheCheck) {
      // The check tells a malformed file from one that was only suspect.
    }
    return read(file, check.of(file, format, CsvCheck.Malformed.REFUSE_ALWAYS).format());
  }

  private Part read(Path file, CsvFormat format) {
    Schema columns = format.columns();
    String rows = format.scan(List.of(file));
    if (cells.trimmed()) {
      rows =
          "(SELECT %s, file_index FROM %s)"
              .formatted(
                  Sql.numbered(
                      columns.size(), i -> "nullif(" + Sql.trimmed("c" + i) + ", '') AS c" + i),
                  rows);
    }
    List<String> open = columns.filter(column -> cells.isTyped().test(column.name())).names();
    if (open.isEmpty()) {
      engine.value("SELECT count(*) FROM " + rows);
    }
    Schema typed =
        TextTypes.infer(
                engine,
                rows,
                open,
                open.stream().map(name -> "c" + columns.indexOf(name)).toList(),
                format.rules())
            .noting(messages);
    return Part.of(rows, columns).with(new TextReading(format.rules(), typed));
  }
}
