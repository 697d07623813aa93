package dev.winnow.model;

import java.nio.file.Path;

/**
 * A Parquet file of filtered rows. Its columns are the output's, then the number of each row's
 * source file.
 *
 * @param stored the output columns as the file holds them
 * @param schema the types that they can take; for CSV, text is stored under an inferred type
 */
public record StagedRows(Path file, long rows, Schema stored, Schema schema) {}
