package dev.winnow.source;

import dev.winnow.model.ByteSource;
import dev.winnow.model.FileId;
import dev.winnow.model.FolderValues;
import java.util.List;
import java.util.function.Supplier;

/**
 * A listed file.
 *
 * @param extension what the listing says of its format, such as {@code .csv.gz}; may be empty
 * @param bytes opens it, or throws a {@code FileFailure} if the listing has shown that it cannot be
 *     read; each call starts afresh
 */
public record SourceFile(
    FileId id, String extension, Supplier<ByteSource> bytes, FolderValues folders) {
  public SourceFile(FileId id, String extension, Supplier<ByteSource> bytes) {
    this(id, extension, bytes, FolderValues.NONE);
  }

  public static String extensionOf(String name) {
    int dot = name.indexOf('.', name.lastIndexOf('/') + 1);
    return dot < 0 ? "" : name.substring(dot);
  }

  /** The same bytes, under the id that a folder knows them by. */
  public SourceFile knownAs(FileId other) {
    return other.equals(id) ? this : new SourceFile(other, extension, bytes, folders);
  }

  public static long sizeOf(List<SourceFile> files) {
    return files.stream().mapToLong(SourceFile::size).sum();
  }

  /** Zero where the server does not tell. */
  public long size() {
    return Math.max(0, id.size());
  }

  @Override
  public String toString() {
    return id.toString();
  }
}
