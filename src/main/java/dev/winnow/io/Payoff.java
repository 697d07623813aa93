package dev.winnow.io;

/** Learns from a dataset's first files whether a step that may save bytes is worth its cost. */
public final class Payoff {
  /** The decay factor of the moving average. */
  private static final double DECAY = 0.8;

  /** However often it has failed, it is tried where enough is at stake, since files differ. */
  private static final double LEAST_SHARE = 1.0 / 64;

  private double share;

  /** {@code share} is what it is expected to save until it has been tried. */
  Payoff(double share) {
    this.share = share;
  }

  public boolean isWorth(long costBytes, long bytesAtStake) {
    return bytesAtStake > leastAtStake(costBytes);
  }

  public synchronized long leastAtStake(long costBytes) {
    return (long) ((double) costBytes / Math.max(LEAST_SHARE, share));
  }

  public synchronized void record(double savedShare) {
    share = share * DECAY + savedShare * (1 - DECAY);
  }
}
