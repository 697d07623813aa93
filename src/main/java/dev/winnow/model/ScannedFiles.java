package dev.winnow.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The splits that one statement has read.
 *
 * @param dates the days that were asked of them
 * @param untrimmed whether they gave their other days too, having no column to trim them by
 * @param schema that of their rows, even if none matched
 */
public record ScannedFiles(
    List<Piece> files, Dates dates, boolean untrimmed, TypeOrigin typeOrigin, Schema schema) {
  /** {@code run} is null for a whole file. */
  public record Piece(FileId file, @Nullable RowGroupRun run) {}

  public static ScannedFiles whole(
      FileId file, Dates dates, boolean untrimmed, TypeOrigin typeOrigin, Schema schema) {
    return new ScannedFiles(List.of(new Piece(file, null)), dates, untrimmed, typeOrigin, schema);
  }
}
