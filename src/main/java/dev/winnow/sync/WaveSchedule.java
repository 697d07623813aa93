package dev.winnow.sync;

import dev.winnow.model.ScanProgress;

/** Decides when staged rows are published while files are still being read. */
public final class WaveSchedule {
  /** One wave shortly before the end leaves little to publish once the link is idle. */
  private static final double NEARLY_DONE = 0.85;

  /**
   * In staged bytes.
   *
   * @param first for the first wave. Later ones grow with the output, so that a partition's files
   *     stay few and large
   * @param last for a wave shortly before the end to be worth it
   * @param pollMillis how often to look
   */
  public record Thresholds(long first, long largest, long last, long pollMillis) {
    public static final Thresholds DEFAULT =
        new Thresholds(128_000_000, 4_000_000_000L, 12_000_000, 100);
  }

  private final Thresholds thresholds;
  private long heldBackBytes;
  private boolean lastWaveIsOver;

  WaveSchedule(Thresholds thresholds) {
    this.thresholds = thresholds;
  }

  boolean isDue(long stagedBytes, long publishedBytes, ScanProgress progress) {
    long ready = stagedBytes - heldBackBytes;
    if (!lastWaveIsOver
        && progress.share() >= NEARLY_DONE
        && progress.secondsLeft() > 1
        && ready > thresholds.last()) {
      lastWaveIsOver = true;
      return true;
    }
    return ready > thresholds.first() && ready > Math.min(thresholds.largest(), publishedBytes / 4);
  }

  /** These staged bytes wait for the rest of their partitions, and do not count toward a wave. */
  void heldBack(long bytes) {
    heldBackBytes = bytes;
  }
}
