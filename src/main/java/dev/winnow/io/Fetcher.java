package dev.winnow.io;

import dev.winnow.model.ByteSource;
import dev.winnow.support.Failures;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * Makes the local copies of one scan's files, within one budget of scratch space and one of memory.
 */
public final class Fetcher {
  private static final long MAX_SCRATCH_BYTES = 2_000_000_000;

  /** As they are stored; what is parsed of them takes a few times more. */
  private static final long MAX_FOOTER_BYTES = 32_000_000;

  private final ScratchSpace scratch;
  private final ReadHints hints;
  private final LongSupplier mergeGapBytes;
  private final Budget budget;
  private final Budget footers = new Budget(MAX_FOOTER_BYTES);
  private final int connections;
  private final Set<LocalCopy> readers = ConcurrentHashMap.newKeySet();
  private final boolean capped;
  private volatile boolean aborted;

  /**
   * Prepares the budget.
   *
   * @param mergeGapBytes see {@link CostModel}; it changes as requests are timed
   * @param maxBytes the run's cap on transferred bytes
   */
  public Fetcher(
      ScratchSpace scratch,
      ReadHints hints,
      LongSupplier mergeGapBytes,
      int connections,
      long maxBytes) {
    this.connections = connections;
    this.scratch = scratch;
    this.hints = hints;
    this.mergeGapBytes = mergeGapBytes;
    this.capped = maxBytes < Long.MAX_VALUE;
    long free = scratch.folder().toFile().getUsableSpace();
    // Under a cap, few files start at once, so that some finish before it is reached.
    this.budget =
        new Budget(
            Math.min(
                Math.min(MAX_SCRATCH_BYTES, maxBytes / 4), free > 0 ? free / 4 : Long.MAX_VALUE));
  }

  /** An empty copy. Files with lower numbers get connections and space first. */
  public LocalCopy copyOf(ByteSource source, long fileNumber) {
    return copyAt(source, fileNumber << LocalCopy.SPLIT_BITS);
  }

  LocalCopy copyAt(ByteSource source, long priority) {
    var copy =
        new LocalCopy(
            this,
            source,
            priority,
            scratch.newFile(),
            budget.new Share(priority),
            footers.new Share(priority));
    readers.add(copy);
    return copy;
  }

  /** The copy will fetch no more. */
  void finished(LocalCopy copy) {
    readers.remove(copy);
  }

  public ReadHints hints() {
    return hints;
  }

  public CostModel costs() {
    return new CostModel(mergeGapBytes.getAsLong(), connections / Math.max(1, readers.size()));
  }

  /** Whether the run has a cap on transferred bytes. */
  public boolean isCapped() {
    return capped;
  }

  /** From now on a copy waits for its space; see {@link Budget#enforce}. */
  public void enforceBudget() {
    budget.enforce();
    footers.enforce();
  }

  /** Has the transfers in flight stop at their next step. */
  public void abort() {
    aborted = true;
  }

  public void requireNotAborted() {
    if (aborted) {
      throw Failures.cancelled();
    }
  }
}
