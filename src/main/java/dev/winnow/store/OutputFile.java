package dev.winnow.store;

import com.fasterxml.jackson.annotation.JsonProperty;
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
    @JsonProperty("path") String path,
    @JsonProperty("values") List<@Nullable String> values,
    @JsonProperty("rows") long rows,
    @JsonProperty("bytes") long bytes,
    @JsonProperty("checksum") String checksum,
    @JsonProperty("modified") long modified,
    @JsonProperty("runs") Runs runs) {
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
