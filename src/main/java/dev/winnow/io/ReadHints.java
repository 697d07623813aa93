package dev.winnow.io;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;

/** What a dataset's first files have shown, since its other files will be much like them. */
public final class ReadHints {
  /** Holds most footers; a longer footer costs one more round trip. */
  private static final long FIRST_TAIL_BYTES = 64 * 1024;

  /** The weight of the past in the running figures. */
  private static final double MEMORY = 0.9;

  private long tailBytes = -1;
  private Spans needed = Spans.NONE;
  private long neededFileSize = 1;
  private double skippableBytes = 1;
  private double skippedBytes = 1;
  private volatile boolean rangesIgnored;

  public synchronized long tailBytes() {
    return tailBytes < 0 ? FIRST_TAIL_BYTES : tailBytes + tailBytes / 8 + 256;
  }

  /** One odd file raises the figure, but only for a while. */
  public synchronized void sawTail(long bytes) {
    tailBytes = Math.max(bytes, (long) ((double) tailBytes * MEMORY));
  }

  /** Where the needed columns would lie in a file of this size, if it is laid out like the last. */
  public synchronized Spans likelyNeeded(long size) {
    double scale = (double) size / (double) neededFileSize;
    return Spans.of(
        needed.list().stream()
            .map(
                span ->
                    new Span(
                        (long) ((double) span.start() * scale),
                        (long) ((double) span.end() * scale)))
            .toList());
  }

  public synchronized void sawNeeded(Spans spans, long size) {
    needed = spans;
    neededFileSize = Math.max(1, size);
  }

  /** How much of the other columns a look at the filter's columns has saved. */
  public synchronized double skippedShare() {
    return skippedBytes / skippableBytes;
  }

  public synchronized void sawProbe(long skippable, long skipped) {
    skippableBytes = skippableBytes * MEMORY + (double) skippable;
    skippedBytes = skippedBytes * MEMORY + (double) Math.max(0, skipped);
  }

  public boolean rangesIgnored() {
    return rangesIgnored;
  }

  public void sawRangeIgnored() {
    rangesIgnored = true;
  }
}
