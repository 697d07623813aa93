package dev.winnow.parquet;

import dev.winnow.model.Span;

/**
 * A data page.
 *
 * @param bytes where it is in the file, header included
 * @param rows the rows that start in it, counted from the start of its row group
 * @param continuesARow whether it starts with more of the row before those
 */
record Page(Span bytes, Span rows, boolean continuesARow) {
  Page(Span bytes, Span rows) {
    this(bytes, rows, false);
  }

  /** The first row that it has a value of. */
  long firstRow() {
    return rows.start() - (continuesARow ? 1 : 0);
  }
}
