package dev.winnow.scan;

import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.RowGroupRun;
import dev.winnow.source.SourceFile;
import org.jspecify.annotations.Nullable;

/**
 * The unit of work: a file to read, and the days whose rows to keep. A large Parquet file is cut
 * into further splits once its footer is known.
 *
 * @param run null for the whole file
 */
public record Split(SourceFile file, Dates dates, @Nullable RowGroupRun run) {
  public Split(SourceFile file, Dates dates) {
    this(file, dates, null);
  }

  public FileId id() {
    return file.id();
  }
}
