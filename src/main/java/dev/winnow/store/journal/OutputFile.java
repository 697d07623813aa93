package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.model.RowRuns;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A published file.
 *
 * @param path below the output folder, with forward slashes
 * @param values its partition's values, as text
 * @param checksum empty for a download of format 1, which kept none
 * @param modified its modification time in milliseconds; while that holds, a run trusts the file
 * @param stagedAs for a download: its name in {@code staged}. Other files wait in {@code outgoing}
 * @param found for a download: whether it was there already, so that it is not winnow's to delete
 */
public record OutputFile(
    @JsonProperty("path") String path,
    @JsonProperty("values") List<@Nullable String> values,
    @JsonProperty("rows") long rows,
    @JsonProperty("bytes") long bytes,
    @JsonProperty("checksum") String checksum,
    @JsonProperty("modified") long modified,
    @JsonProperty("runs") RowRuns runs,
    @JsonProperty("stagedAs") @Nullable String stagedAs,
    @JsonProperty("found") @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean found) {
  private static final Pattern SAFE_NAME = Pattern.compile("[\\w%=~ ()+,-][\\w%=~ ()+,.-]*");

  public OutputFile {
    requireSafePath(path);
    if (stagedAs != null) {
      requireSafePath(stagedAs);
    }
    Objects.requireNonNull(values);
    Objects.requireNonNull(checksum);
    Objects.requireNonNull(runs);
  }

  /** A downloaded file, whose rows are not counted. */
  public static OutputFile downloaded(StagedFile staged, long modified) {
    return new OutputFile(
        Objects.requireNonNull(staged.place()),
        List.of(),
        0,
        staged.bytes(),
        staged.checksum(),
        modified,
        RowRuns.of(List.of(new RowRuns.Run(staged.firstSource(), 0))),
        staged.found() ? null : staged.name(),
        staged.found());
  }

  /** A journal may come from someone else, and must not name a file outside its folders. */
  static void requireSafePath(String path) {
    if (!isSafePath(path)) {
      throw new IllegalArgumentException("a path that winnow would not have written");
    }
  }

  public static boolean isSafePath(String path) {
    return Stream.of(path.split("/", -1)).allMatch(SAFE_NAME.asMatchPredicate());
  }

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The ids of the source files that its rows came from. */
  public List<Integer> sources() {
    return runs.list().stream().map(RowRuns.Run::source).toList();
  }

  /** A merged row comes from many. */
  public OutputFile withoutSources() {
    return new OutputFile(
        path, values, rows, bytes, checksum, modified, RowRuns.of(List.of()), stagedAs, found);
  }

  public OutputFile modifiedAt(long time) {
    return new OutputFile(path, values, rows, bytes, checksum, time, runs, stagedAs, found);
  }
}
