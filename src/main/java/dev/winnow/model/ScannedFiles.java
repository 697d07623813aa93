package dev.winnow.model;

import java.util.List;

/**
 * Source files that one statement has read.
 *
 * @param dates the days that were asked of them
 * @param untrimmed whether they gave their other days too, having no column to trim them by
 * @param schema that of their rows, even if none matched
 */
public record ScannedFiles(
    List<FileId> files, Dates dates, boolean untrimmed, TypeOrigin typeOrigin, Schema schema) {}
