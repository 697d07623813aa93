package dev.winnow;

import dev.winnow.model.ScanProgress;

/**
 * How far a run has come. Files that an earlier run finished are not counted.
 *
 * @param filesRead source files finished
 * @param filesDue source files to read, which grows until the listing is complete
 * @param bytesRead the listed size of the finished files, and of those in flight the share that has
 *     arrived
 * @param bytesDue the listed size of all files to read
 * @param bytesTransferred bytes of source files received over the network
 * @param rows matching rows found
 * @param seconds the time since the run started
 */
public record Progress(
    long filesRead,
    long filesDue,
    long bytesRead,
    long bytesDue,
    long bytesTransferred,
    long rows,
    double seconds) {
  /** {@return the share of the work that is done, from zero to one} */
  public double share() {
    return internal().share();
  }

  /** {@return the time that is left at the pace so far; infinite until data arrives} */
  public double secondsLeft() {
    return internal().secondsLeft();
  }

  static Progress of(ScanProgress figures) {
    return new Progress(
        figures.filesRead(),
        figures.filesDue(),
        figures.bytesRead(),
        figures.bytesDue(),
        figures.bytesTransferred(),
        figures.rows(),
        figures.seconds());
  }

  private ScanProgress internal() {
    return new ScanProgress(
        filesRead, filesDue, bytesRead, bytesDue, bytesTransferred, rows, seconds);
  }
}
