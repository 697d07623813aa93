package dev.winnow.model;

/**
 * How far a run has come; sizes are those of the listing, of which a file in flight counts a share.
 * Earlier runs' files are not counted.
 */
public record ScanProgress(
    long filesRead,
    long filesDue,
    long bytesRead,
    long bytesDue,
    long bytesTransferred,
    long rows,
    double seconds) {
  /** From zero to one. */
  public double share() {
    return bytesDue == 0
        ? (double) filesRead / (double) Math.max(1, filesDue)
        : (double) bytesRead / (double) bytesDue;
  }

  /** At the pace so far; infinite until data arrives. */
  public double secondsLeft() {
    return seconds * (1 - share()) / share();
  }
}
