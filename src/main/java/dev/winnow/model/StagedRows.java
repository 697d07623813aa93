package dev.winnow.model;

import java.nio.file.Path;
import java.util.List;

/**
 * The filtered rows of one statement.
 *
 * @param stored the output columns as the files hold them
 * @param schema the types that they can take; for CSV, text is stored under an inferred type
 */
public record StagedRows(List<EncodedFile> files, long rows, Schema stored, Schema schema) {
  public List<Path> paths() {
    return files.stream().map(EncodedFile::path).toList();
  }
}
