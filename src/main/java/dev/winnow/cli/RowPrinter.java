package dev.winnow.cli;

import dev.winnow.engine.Engine;
import dev.winnow.engine.Relation;
import dev.winnow.engine.Results;
import dev.winnow.engine.Results.Spelling;
import dev.winnow.model.Schema;
import dev.winnow.support.CsvText;
import dev.winnow.support.SafeText;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Prints a relation's rows as a table, CSV or JSON. */
final class RowPrinter {
  /** A table is for reading, and is held in memory to line it up. */
  private static final int MAX_TABLE_ROWS = 10_000;

  private static final int MAX_TERMINAL_CELL_WIDTH = 50;

  enum Format {
    TABLE,
    CSV,
    JSON
  }

  private final Terminal terminal;
  private final Format format;

  private @Nullable String pendingObject;

  RowPrinter(Terminal terminal, Format format) {
    this.terminal = terminal;
    this.format = format;
  }

  void print(Engine engine, Relation rows) {
    switch (format) {
      case TABLE -> printTable(engine, rows);
      case CSV -> {
        printCsv(rows.schema().names());
        Results.forEach(engine, rows, Spelling.TEXT, this::printCsv);
      }
      case JSON -> printJson(engine, rows);
    }
  }

  private void printTable(Engine engine, Relation rows) {
    Schema schema = rows.schema();
    var table =
        new TextTable(
            schema.names(),
            i -> Results.isNumber(schema.get(i)),
            terminal.outIsTerminal ? MAX_TERMINAL_CELL_WIDTH : Integer.MAX_VALUE);
    Results.forEach(
        engine,
        Results.first(rows, MAX_TABLE_ROWS + 1),
        Spelling.TEXT,
        row -> {
          if (table.size() < MAX_TABLE_ROWS) {
            table.add(row);
          } else {
            table.endWith(
                "... more rows follow. For all of them, use --format csv, --json or --out.");
          }
        });
    terminal.println(table.toString());
  }

  /** In a file or a pipe the values stay as they are; only a terminal needs protecting. */
  void printCsv(List<? extends @Nullable String> cells) {
    String line = CsvText.line(cells);
    terminal.println(terminal.outIsTerminal ? SafeText.oneLine(line) : line);
  }

  /** An array with one object a line. */
  private void printJson(Engine engine, Relation rows) {
    List<String> keys =
        rows.schema().names().stream().map(name -> JsonOutput.of(name) + ":").toList();
    Results.forEach(
        engine,
        rows,
        Spelling.JSON,
        row -> {
          var object = new StringJoiner(",", "{", "}");
          for (int i = 0; i < keys.size(); i++) {
            object.add(keys.get(i) + row.get(i));
          }
          terminal.println(pendingObject == null ? "[" : pendingObject + ",");
          pendingObject =
              terminal.outIsTerminal ? SafeText.oneLine(object.toString()) : object.toString();
        });
    terminal.println(pendingObject == null ? "[]" : pendingObject + "\n]");
  }
}
