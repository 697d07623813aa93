package dev.winnow.scan;

import dev.winnow.support.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Hands pieces that are alike to DuckDB together, since a statement costs more than a small file.
 */
final class Batcher<T> {
  private static final int MAX_FILES = 512;
  private static final long FULL_BYTES = 6_000_000;
  private static final long MAX_BYTES = 256_000_000;

  private final Function<T, FetchedSplit> pieceOf;
  private final Consumer<List<T>> action;
  private final long lingerMillis;
  private List<T> waiting = new ArrayList<>();
  private final List<Future<?>> threads = new ArrayList<>();
  private long waitingBytes;
  private long firstWaitedSinceNanos;
  private boolean hurried;
  private boolean closed;

  /**
   * Starts the threads.
   *
   * @param lingerMillis how long a piece waits for company
   * @param action must not throw
   */
  Batcher(
      Tasks tasks,
      int threadCount,
      long lingerMillis,
      Function<T, FetchedSplit> pieceOf,
      Consumer<List<T>> action) {
    this.pieceOf = pieceOf;
    this.action = action;
    this.lingerMillis = lingerMillis;
    while (threads.size() < threadCount) {
      threads.add(tasks.run(this::work));
    }
  }

  synchronized void add(T item) {
    firstWaitedSinceNanos = waiting.isEmpty() ? System.nanoTime() : firstWaitedSinceNanos;
    waiting.add(item);
    waitingBytes += pieceOf.apply(item).bytes();
    if (waiting.size() == 1 || isDue()) {
      notifyAll();
    }
  }

  /** Stops lingering, since little company is left to come. */
  synchronized void hurry() {
    hurried = true;
    notifyAll();
  }

  /** Returns once every piece has been handed on. */
  void finish() {
    synchronized (this) {
      closed = true;
      hurry();
    }
    Tasks.awaitAll(threads);
  }

  private void work() {
    for (List<T> batch = next(); !batch.isEmpty(); batch = next()) {
      action.accept(batch);
    }
  }

  private boolean isDue() {
    return hurried
        || waiting.size() >= MAX_FILES
        || waitingBytes >= FULL_BYTES
        || millisLeft() <= 0;
  }

  private long millisLeft() {
    return lingerMillis - (System.nanoTime() - firstWaitedSinceNanos) / 1_000_000;
  }

  private synchronized List<T> next() {
    while (waiting.isEmpty() ? !closed : !isDue()) {
      Tasks.block(() -> wait(waiting.isEmpty() ? 0 : Math.max(1, millisLeft())));
    }
    List<T> batch = new ArrayList<>();
    Object kind = waiting.isEmpty() ? "" : pieceOf.apply(waiting.get(0)).kind();
    long bytes = 0;
    List<T> others = new ArrayList<>();
    for (T item : waiting) {
      FetchedSplit piece = pieceOf.apply(item);
      boolean fits = batch.size() < MAX_FILES && bytes < MAX_BYTES && piece.kind().equals(kind);
      (fits ? batch : others).add(item);
      bytes += fits ? piece.bytes() : 0;
    }
    waiting = others;
    waitingBytes -= bytes;
    return batch;
  }
}
