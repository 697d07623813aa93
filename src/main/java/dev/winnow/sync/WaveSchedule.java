package dev.winnow.sync;

import dev.winnow.model.ScanProgress;
import dev.winnow.store.journal.StagedBytes;

/** Decides when staged rows are published while files are still being read. */
public final class WaveSchedule {
  /** One wave shortly before the end leaves little to publish once the link is idle. */
  private static final double NEARLY_DONE = 0.85;

  /** How many bytes of row groups can be joined in the time that one takes to encode. */
  private static final int JOINS_AN_ENCODING = 8;

  /**
   * In staged bytes that must be encoded again, or as much work.
   *
   * @param first for the first wave. Later ones grow with the output, so that a partition's files
   *     stay few and large
   * @param last for a wave shortly before the end to be worth it
   * @param pollMillis how often to look
   */
  public record Thresholds(long first, long largest, long last, long pollMillis) {
    public static final Thresholds DEFAULT =
        new Thresholds(128_000_000, 4_000_000_000L, 6_000_000, 100);
  }

  private final Thresholds thresholds;
  private StagedBytes heldBack = StagedBytes.NONE;
  private boolean lastWaveIsOver;

  WaveSchedule(Thresholds thresholds) {
    this.thresholds = thresholds;
  }

  boolean isDue(StagedBytes staged, long publishedBytes, ScanProgress progress) {
    long mixed = staged.mixed() - heldBack.mixed();
    long work = mixed + (staged.all() - heldBack.all() - mixed) / JOINS_AN_ENCODING;
    if (!lastWaveIsOver
        && progress.share() >= NEARLY_DONE
        && progress.secondsLeft() > 1
        && work > thresholds.last()) {
      lastWaveIsOver = true;
      return true;
    }
    return work > thresholds.first()
        && staged.all() - heldBack.all() > Math.min(thresholds.largest(), publishedBytes / 4);
  }

  /** These staged bytes wait for the rest of their partitions, and do not count toward a wave. */
  void heldBack(StagedBytes bytes) {
    heldBack = bytes;
  }
}
