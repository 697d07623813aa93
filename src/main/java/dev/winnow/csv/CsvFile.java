package dev.winnow.csv;

import java.nio.file.Path;

/** A plain text file, and how to read it. */
public record CsvFile(Path path, CsvFormat format) {}
