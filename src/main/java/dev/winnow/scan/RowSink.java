package dev.winnow.scan;

import dev.winnow.model.FileId;
import dev.winnow.model.MalformedRow;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.StagedRows;
import java.nio.file.Path;
import java.util.List;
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
}
