package dev.winnow.scan;

import dev.winnow.model.ScanProgress;
import dev.winnow.source.SourceFile;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;

/** Counts a run's files and rows. */
public final class ProgressTracker {
  private final LongSupplier bytesTransferred;
  private final DoubleSupplier seconds;
  private long filesDue;
  private long bytesDue;
  private long filesRead;
  private long bytesRead;
  private long rows;

  public ProgressTracker(LongSupplier bytesTransferred, DoubleSupplier seconds) {
    this.bytesTransferred = bytesTransferred;
    this.seconds = seconds;
  }

  /** A new round counts anew what is still due. */
  public synchronized void startRound() {
    filesDue = filesRead;
    bytesDue = bytesRead;
  }

  public synchronized void due(SourceFile file) {
    filesDue++;
    bytesDue += file.size();
  }

  public synchronized void read(List<SourceFile> files, long rowCount) {
    filesRead += files.size();
    bytesRead += SourceFile.sizeOf(files);
    rows += rowCount;
  }

  public synchronized ScanProgress progress() {
    return new ScanProgress(
        filesRead,
        filesDue,
        bytesRead,
        bytesDue,
        bytesTransferred.getAsLong(),
        rows,
        seconds.getAsDouble());
  }
}
