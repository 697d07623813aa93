package dev.winnow.io;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.parquet.Pruner;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Running estimates from a dataset's first files, which predict the layout of its other files. */
public final class ReadHints {
  /** Holds most footers; a longer footer costs one more round trip. */
  private static final long FIRST_TAIL_BYTES = 64 * 1024;

  /** A file of gigabytes has many row groups, so its first tail grows with it, up to a limit. */
  private static final long FILE_BYTES_A_TAIL_BYTE = 4096;

  private static final long MAX_FIRST_TAIL_BYTES = 1 << 20;

  /** The decay factor of the moving averages. */
  private static final double DECAY = 0.9;

  private static final double USUAL_UNPACKING = 5;

  private long tailBytes = -1;
  private double unpacking = USUAL_UNPACKING;
  private Spans needed = Spans.NONE;
  private long neededFileSize = 1;
  private double skippableBytes = 1;
  private double skippedBytes = 1;
  private final Map<Object, Payoff> payoffs = new ConcurrentHashMap<>();
  private final Payoff cuts = new Payoff(1);
  private volatile boolean rangesIgnored;

  public synchronized long tailBytes(long fileSize) {
    return tailBytes < 0
        ? Math.clamp(fileSize / FILE_BYTES_A_TAIL_BYTE, FIRST_TAIL_BYTES, MAX_FIRST_TAIL_BYTES)
        : tailBytes + tailBytes / 8 + 256;
  }

  /** Keeps a decaying maximum, so one long footer does not enlarge every later request. */
  public synchronized void recordTail(long bytes) {
    tailBytes = Math.max(bytes, (long) ((double) tailBytes * DECAY));
  }

  public synchronized long unpackedBytes(long packed) {
    return (long) (unpacking * (double) packed);
  }

  public synchronized void recordUnpacked(long packed, long unpacked) {
    unpacking = Math.max(unpacking * DECAY, (double) unpacked / (double) Math.max(1, packed));
  }

  /** Where the needed columns would lie in a file of this size, if it is laid out like the last. */
  public synchronized Spans likelyNeeded(long size) {
    double scale = (double) size / (double) neededFileSize;
    return Spans.of(
        needed.list().stream()
            .map(span ->
                new Span(
                    (long) ((double) span.start() * scale), (long) ((double) span.end() * scale)))
            .toList());
  }

  public synchronized void recordNeeded(Spans spans, long size) {
    needed = spans;
    neededFileSize = Math.max(1, size);
  }

  /** The share of the other columns' bytes that late materialisation has skipped so far. */
  public synchronized double skippedShare() {
    return skippedBytes / skippableBytes;
  }

  public synchronized void recordProbe(long skippable, long skipped) {
    skippableBytes = skippableBytes * DECAY + (double) skippable;
    skippedBytes = skippedBytes * DECAY + (double) Math.max(0, skipped);
  }

  /** A writer adds Bloom filters where they help, but indexes and dictionaries everywhere. */
  public Payoff payoffOf(Pruner.Proof proof) {
    return payoffs.computeIfAbsent(
        proof, first -> new Payoff(proof == Pruner.Proof.BLOOM_FILTERS ? 1 : 0.25));
  }

  /** Of running the filter's terms on these columns early. */
  public Payoff payoffOfTerms(List<Integer> columns) {
    return payoffs.computeIfAbsent(columns, first -> new Payoff(0.5));
  }

  /** Of cutting pages short, which fails where the size of values drifts. */
  public Payoff payoffOfCuts() {
    return cuts;
  }

  public boolean rangesIgnored() {
    return rangesIgnored;
  }

  void recordRangeIgnored() {
    rangesIgnored = true;
  }
}
