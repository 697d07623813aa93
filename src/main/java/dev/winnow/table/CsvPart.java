package dev.winnow.table;

import dev.winnow.csv.CsvCheck;
import dev.winnow.csv.CsvFile;
import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.Engine;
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
  private final Engine engine;
  private final Predicate<String> isTyped;
  private final Messages messages;

  CsvPart(Engine engine, Predicate<String> isTyped, Messages messages) {
    this.engine = engine;
    this.isTyped = isTyped;
    this.messages = messages;
  }

  Part of(CsvFile csv, CsvCheck check) {
    Path file = csv.path();
    CsvFormat format = csv.format();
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
    List<String> open = columns.filter(column -> isTyped.test(column.name())).names();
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
    format.explainText(typed, messages);
    return Part.of(rows, columns).with(new TextReading(format.rules(), typed));
  }
}
