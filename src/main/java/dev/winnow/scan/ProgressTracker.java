package dev.winnow.scan;

import dev.winnow.model.FileId;
import dev.winnow.model.ScanProgress;
import dev.winnow.source.SourceFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;

/**
 * Counts a run's files, bytes and rows. A split in flight counts by the share of its bytes that has
 * arrived.
 */
public final class ProgressTracker {
  /** A file whose splits are not all staged. */
  private static final class Unfinished {
    final Map<Split, DoubleSupplier> inFlight = new HashMap<>();
    int splits = 1;
    int staged;

    double share() {
      return (staged + inFlight.values().stream().mapToDouble(DoubleSupplier::getAsDouble).sum())
          / splits;
    }
  }

  private final LongSupplier bytesTransferred;
  private final DoubleSupplier seconds;
  private final Map<FileId, Unfinished> unfinished = new HashMap<>();
  private long filesDue;
  private long bytesDue;
  private long filesRead;
  private long bytesOfFilesRead;
  private long rows;

  public ProgressTracker(LongSupplier bytesTransferred, DoubleSupplier seconds) {
    this.bytesTransferred = bytesTransferred;
    this.seconds = seconds;
  }

  /** A new round counts anew what is still due. */
  public synchronized void startRound() {
    filesDue = filesRead;
    bytesDue = bytesOfFilesRead;
    unfinished.clear();
  }

  public synchronized void due(SourceFile file) {
    filesDue++;
    bytesDue += file.size();
  }

  /** The file has been cut into this many splits, which take its place. */
  synchronized void cut(SourceFile file, int splits) {
    unfinished.put(file.id(), new Unfinished());
    of(file).splits = splits;
  }

  /** {@code share} tells how far it has come, from zero to one. */
  public synchronized void started(Split split, DoubleSupplier share) {
    of(split.file()).inFlight.put(split, share);
  }

  public synchronized void read(List<Split> splits, long rowCount) {
    for (Split split : splits) {
      Unfinished file = of(split.file());
      file.inFlight.remove(split);
      if (++file.staged == file.splits) {
        unfinished.remove(split.id());
        filesRead++;
        bytesOfFilesRead += split.file().size();
      }
    }
    rows += rowCount;
  }

  private Unfinished of(SourceFile file) {
    return unfinished.computeIfAbsent(file.id(), first -> new Unfinished());
  }

  public synchronized ScanProgress progress() {
    double partly =
        unfinished.entrySet().stream()
            .mapToDouble(
                file -> (double) Math.max(0, file.getKey().size()) * file.getValue().share())
            .sum();
    return new ScanProgress(
        filesRead,
        filesDue,
        bytesOfFilesRead + (long) partly,
        bytesDue,
        bytesTransferred.getAsLong(),
        rows,
        seconds.getAsDouble());
  }
}
