package dev.winnow.scan;

import dev.winnow.support.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Groups splits of one shape into batches, since a DuckDB statement costs more than a small file.
 */
final class Batcher<T> {
  private static final int MAX_FILES = 512;
  private static final long FULL_BYTES = 6_000_000;
  private static final long MAX_BYTES = 256_000_000;

  private static final int LONGER_WAIT = 8;

  private final Function<T, FetchedSplit> splitOf;
  private final Consumer<List<T>> action;
  private final long lingerMillis;
  private final LongSupplier wantedBytes;
  private List<T> waiting = new ArrayList<>();
  private final List<Future<?>> threads = new ArrayList<>();
  private long waitingBytes;
  private long firstWaitedSinceNanos;
  private boolean flushing;
  private boolean closed;

  /**
   * Starts the threads.
   *
   * @param lingerMillis how long a split waits for others to join its batch
   * @param wantedBytes the size that batches should have, and are worth a longer wait for; zero for
   *     any
   * @param action must not throw
   */
  Batcher(
      Tasks tasks,
      int threadCount,
      long lingerMillis,
      LongSupplier wantedBytes,
      Function<T, FetchedSplit> splitOf,
      Consumer<List<T>> action) {
    this.splitOf = splitOf;
    this.action = action;
    this.lingerMillis = lingerMillis;
    this.wantedBytes = wantedBytes;
    while (threads.size() < threadCount) {
      threads.add(tasks.run(this::work));
    }
  }

  synchronized void add(T item) {
    firstWaitedSinceNanos = waiting.isEmpty() ? System.nanoTime() : firstWaitedSinceNanos;
    waiting.add(item);
    waitingBytes += splitOf.apply(item).bytes();
    if (waiting.size() == 1 || isDue()) {
      notifyAll();
    }
  }

  /** From now on hands batches over at once: at most two workers are still fetching. */
  synchronized void flush() {
    flushing = true;
    notifyAll();
  }

  /** Returns once every split has been handed to the action. */
  void finish() {
    synchronized (this) {
      closed = true;
      flush();
    }
    Tasks.awaitAll(threads);
  }

  private void work() {
    for (List<T> batch = next(); !batch.isEmpty(); batch = next()) {
      action.accept(batch);
    }
  }

  private boolean isDue() {
    return flushing
        || waiting.size() >= MAX_FILES
        || waitingBytes >= Math.max(FULL_BYTES, wantedBytes.getAsLong())
        || millisLeft() <= 0;
  }

  private long millisLeft() {
    return lingerMillis * (wantedBytes.getAsLong() > FULL_BYTES ? LONGER_WAIT : 1)
        - (System.nanoTime() - firstWaitedSinceNanos) / 1_000_000;
  }

  private synchronized List<T> next() {
    while (waiting.isEmpty() ? !closed : !isDue()) {
      Tasks.block(() -> wait(waiting.isEmpty() ? 0 : Math.max(1, millisLeft())));
    }
    List<T> batch = new ArrayList<>();
    Object kind = waiting.isEmpty() ? "" : splitOf.apply(waiting.get(0)).kind();
    long bytes = 0;
    long most = wantedBytes.getAsLong() > FULL_BYTES ? wantedBytes.getAsLong() : MAX_BYTES;
    List<T> others = new ArrayList<>();
    for (T item : waiting) {
      FetchedSplit fetched = splitOf.apply(item);
      boolean fits = batch.size() < MAX_FILES && bytes < most && fetched.kind().equals(kind);
      (fits ? batch : others).add(item);
      bytes += fits ? fetched.bytes() : 0;
    }
    waiting = others;
    waitingBytes -= bytes;
    return batch;
  }
}
