package dev.winnow.sync;

import dev.winnow.Progress;
import java.util.function.LongSupplier;

/** Decides when staged rows are published while files are still being read. */
final class WaveSchedule {
  /** Later waves grow with the output, so that a partition's files stay few and large. */
  private static final long FIRST_WAVE_BYTES = 128_000_000;

  private static final long LARGEST_WAVE_BYTES = 4_000_000_000L;

  /** One wave shortly before the end leaves little to publish once the link is idle. */
  private static final double NEARLY_DONE = 0.85;

  private static final long WORTH_A_LAST_WAVE_BYTES = 12_000_000;

  private long heldBackBytes;
  private boolean lastWaveIsOver;

  boolean isDue(long stagedBytes, LongSupplier publishedBytes, Progress progress) {
    long ready = stagedBytes - heldBackBytes;
    if (!lastWaveIsOver
        && progress.share() >= NEARLY_DONE
        && progress.secondsLeft() > 1
        && ready > WORTH_A_LAST_WAVE_BYTES) {
      lastWaveIsOver = true;
      return true;
    }
    return ready > FIRST_WAVE_BYTES
        && ready > Math.min(LARGEST_WAVE_BYTES, publishedBytes.getAsLong() / 4);
  }

  /** These staged bytes wait for the rest of their partitions, and do not count toward a wave. */
  void heldBack(long bytes) {
    heldBackBytes = bytes;
  }
}
