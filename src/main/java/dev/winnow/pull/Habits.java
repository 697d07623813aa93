package dev.winnow.pull;

/** What a dataset's first files have shown, since its other files will be much like them. */
final class Habits {
  /** Holds most footers; a longer footer costs one more round trip. */
  private static final long FIRST_TAIL_BYTES = 64 * 1024;

  /** The weight of the past in the running figures. */
  private static final double MEMORY = 0.9;

  private long tailBytes = -1;
  private double costShare;
  private double skippableBytes = 1;
  private double skippedBytes = 1;
  private volatile boolean rangesIgnored;

  synchronized long tailBytes() {
    return tailBytes < 0 ? FIRST_TAIL_BYTES : tailBytes + tailBytes / 8 + 256;
  }

  /** One odd file raises the figure, but only for a while. */
  synchronized void sawTail(long bytes) {
    tailBytes = Math.max(bytes, (long) ((double) tailBytes * MEMORY));
  }

  /** What reading a file's columns after its tail usually costs, as a share of its size. */
  synchronized double costShare() {
    return costShare;
  }

  synchronized void sawCost(long cost, long size) {
    costShare = costShare * MEMORY + (1 - MEMORY) * Math.min(2, (double) cost / (double) size);
  }

  /** How much of the other columns a look at the filter's columns has saved. */
  synchronized double skippedShare() {
    return skippedBytes / skippableBytes;
  }

  synchronized void sawProbe(long skippable, long skipped) {
    skippableBytes = skippableBytes * MEMORY + (double) skippable;
    skippedBytes = skippedBytes * MEMORY + (double) Math.max(0, skipped);
  }

  boolean rangesIgnored() {
    return rangesIgnored;
  }

  void sawRangeIgnored() {
    rangesIgnored = true;
  }
}
