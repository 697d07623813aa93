package dev.winnow.store;

import dev.winnow.support.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A published Parquet file.
 *
 * @param path below the output folder, with forward slashes
 * @param values its partition's values, as text
 * @param modified its modification time in milliseconds; while that holds, a pull trusts the file
 */
record OutputFile(
    String path,
    List<@Nullable String> values,
    long rows,
    long bytes,
    String checksum,
    long modified,
    Runs runs) {
  OutputFile {
    Folder.requireInside(path);
    Objects.requireNonNull(values);
    Objects.requireNonNull(checksum);
    Objects.requireNonNull(runs);
  }

  static long modifiedOf(Path file) {
    return Disk.get(() -> Files.getLastModifiedTime(file).toMillis());
  }

  String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  OutputFile modifiedAt(long time) {
    return new OutputFile(path, values, rows, bytes, checksum, time, runs);
  }
}
