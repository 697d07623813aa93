package dev.winnow;

/**
 * How far a run has come. Files that an earlier run finished are not counted.
 *
 * @param filesRead source files finished
 * @param filesDue source files to read, which grows until the listing is complete
 * @param bytesRead the listed size of the finished files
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
    return bytesDue == 0
        ? (double) filesRead / (double) Math.max(1, filesDue)
        : (double) bytesRead / (double) bytesDue;
  }

  /** {@return the time that is left at the pace so far; infinite until a file is finished} */
  public double secondsLeft() {
    return seconds * (1 - share()) / share();
  }
}
