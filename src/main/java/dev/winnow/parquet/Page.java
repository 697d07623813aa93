package dev.winnow.parquet;

import dev.winnow.model.Span;

/**
 * A data page.
 *
 * @param bytes where it is in the file, header included
 * @param rows its rows, counted from the start of its row group
 */
record Page(Span bytes, Span rows) {}
