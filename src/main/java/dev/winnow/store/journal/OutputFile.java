package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.store.OutputFolder;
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
public record OutputFile(
    @JsonProperty("path") String path,
    @JsonProperty("values") List<@Nullable String> values,
    @JsonProperty("rows") long rows,
    @JsonProperty("bytes") long bytes,
    @JsonProperty("checksum") String checksum,
    @JsonProperty("modified") long modified,
    @JsonProperty("runs") RowRuns runs) {
  public OutputFile {
    OutputFolder.requireInside(path);
    Objects.requireNonNull(values);
    Objects.requireNonNull(checksum);
    Objects.requireNonNull(runs);
  }

  public static long modifiedOf(Path file) {
    return Disk.get(() -> Files.getLastModifiedTime(file).toMillis());
  }

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  public OutputFile modifiedAt(long time) {
    return new OutputFile(path, values, rows, bytes, checksum, time, runs);
  }
}
