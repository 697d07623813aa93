package dev.winnow.cli;

import dev.winnow.model.Schema;
import dev.winnow.support.Disk;
import dev.winnow.table.ResultRows;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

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

  RowPrinter(Terminal terminal, Format format) {
    this.terminal = terminal;
    this.format = format;
  }

  void print(ResultRows rows) {
    if (format == Format.TABLE) {
      printTable(rows);
    } else {
      Disk.run(() -> printFile(format == Format.CSV ? rows.csvFile() : rows.jsonLinesFile()));
    }
  }

  private void printTable(ResultRows rows) {
    Schema schema = rows.schema();
    int cellWidth = terminal.outIsTerminal ? MAX_TERMINAL_CELL_WIDTH : Integer.MAX_VALUE;
    var table = new TextTable(schema.names(), i -> schema.get(i).type().isNumber(), cellWidth);
    var cells = rows.cells(MAX_TABLE_ROWS + 1);
    cells.stream().limit(MAX_TABLE_ROWS).forEach(table::add);
    if (cells.size() > MAX_TABLE_ROWS) {
      table.endWith("... more rows follow. For all of them, use --format csv, --json or --out.");
    }
    terminal.println(table.toString());
  }

  private void printFile(Path file) throws IOException {
    if (format == Format.CSV && !terminal.outIsTerminal) {
      terminal.printBytesOf(file);
      return;
    }
    try (BufferedReader lines = Files.newBufferedReader(file)) {
      String line = lines.readLine();
      for (String before = format == Format.JSON ? "[" : "";
          line != null || before.equals("[");
          before = "") {
        String next = line == null ? null : lines.readLine();
        String after = format == Format.CSV ? "" : next == null ? "]" : ",";
        terminal.printData(before + Objects.requireNonNullElse(line, "") + after);
        line = next;
      }
    }
  }
}
