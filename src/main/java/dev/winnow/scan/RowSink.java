package dev.winnow.scan;

import dev.winnow.model.FileId;
import dev.winnow.model.MalformedRow;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.Spans;
import dev.winnow.model.StagedRows;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a scan's rows go. Several threads call it at once. */
public interface RowSink {
  /** A name for the next file of staged rows. */
  Path newFile();

  /** Takes over the file of {@code rows}, which is null if no row matched. */
  void accept(ScannedFiles files, @Nullable StagedRows rows);

  /** If not, a malformed CSV row fails its file. */
  default boolean collectsRejects() {
    return false;
  }

  /** Called before {@link #accept} for the same file. */
  default void acceptRejects(FileId file, List<MalformedRow> rows) {}

  /**
   * The ordinals of the file's row groups that an interrupted reading like this one has delivered
   * already.
   */
  default Spans stagedRowGroups(Split split, Supplier<String> footerDigest) {
    return Spans.NONE;
  }
}
