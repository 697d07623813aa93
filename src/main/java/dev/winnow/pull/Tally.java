package dev.winnow.pull;

import dev.winnow.Progress;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Tasks;
import java.util.List;

/** Counts a run's files and rows, and reports them. */
final class Tally {
  private static final long REPORT_MILLIS = 200;

  private final Session session;
  private long filesDue;
  private long bytesDue;
  private long filesRead;
  private long bytesRead;
  private long rows;

  Tally(Session session) {
    this.session = session;
  }

  /** Reports until the session ends. */
  Tally reporting() {
    session
        .tasks()
        .start(
            () -> {
              while (!Thread.currentThread().isInterrupted()) {
                Tasks.sleep(REPORT_MILLIS);
                report();
              }
            });
    return this;
  }

  void report() {
    session.listener().onProgress(progress());
  }

  /** A new pass counts anew what is still due. */
  synchronized void startPass() {
    filesDue = filesRead;
    bytesDue = bytesRead;
  }

  synchronized void due(SourceFile file) {
    filesDue++;
    bytesDue += file.size();
  }

  synchronized void read(List<SourceFile> files, long rowCount) {
    filesRead += files.size();
    bytesRead += SourceFile.sizeOf(files);
    rows += rowCount;
  }

  Progress progress() {
    long transferred = session.http().traffic().bytes();
    synchronized (this) {
      return new Progress(
          filesRead, filesDue, bytesRead, bytesDue, transferred, rows, session.seconds());
    }
  }
}
