package dev.winnow.scan;

import dev.winnow.Progress;
import dev.winnow.app.Session;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Tasks;
import java.util.List;

/** Counts a run's files and rows, and reports them. */
public final class ProgressTracker {
  private static final long REPORT_MILLIS = 200;

  private final Session session;
  private long filesDue;
  private long bytesDue;
  private long filesRead;
  private long bytesRead;
  private long rows;

  public ProgressTracker(Session session) {
    this.session = session;
  }

  /** Reports until the session ends. */
  public ProgressTracker reporting() {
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

  public void report() {
    session.listener().onProgress(progress());
  }

  /** A new pass counts anew what is still due. */
  public synchronized void startPass() {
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

  public Progress progress() {
    long transferred = session.http().traffic().bytes();
    synchronized (this) {
      return new Progress(
          filesRead, filesDue, bytesRead, bytesDue, transferred, rows, session.seconds());
    }
  }
}
