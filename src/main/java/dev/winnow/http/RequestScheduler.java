package dev.winnow.http;

import dev.winnow.support.Failures;
import dev.winnow.support.Tasks;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Hands out turns on the link, lowest rank first, as many at once as the server bears. */
final class RequestScheduler implements AutoCloseable {
  private record Waiter(long rank, CompletableFuture<Boolean> turn) {}

  private static final class Ranked extends FutureTask<Boolean> {
    final long rank;

    Ranked(long rank, Runnable work) {
      super(work, true);
      this.rank = rank;
    }
  }

  private final AdaptiveLimit concurrency;
  private final ThreadPoolExecutor threads;
  private final PriorityQueue<Waiter> waiting =
      new PriorityQueue<>(Comparator.comparingLong(Waiter::rank));
  private int active;
  private double scarcity = 0.5;

  RequestScheduler(int max) {
    concurrency = new AdaptiveLimit(max, System.nanoTime());
    // Spare threads keep the turns in use while some requests wait to be retried.
    int size = max + max / 2 + 4;
    var queue =
        new PriorityBlockingQueue<Runnable>(
            size, Comparator.comparingLong(task -> ((Ranked) task).rank));
    threads = new ThreadPoolExecutor(size, size, 0, TimeUnit.SECONDS, queue, Tasks.DAEMONS);
  }

  /** Queues work that takes turns, without tying up a thread until it is nearly due. */
  Future<?> submit(long rank, Runnable work) {
    var task = new Ranked(rank, work);
    try {
      threads.execute(task);
    } catch (RejectedExecutionException closed) {
      throw Failures.cancelled();
    }
    return task;
  }

  void awaitTurn(long rank) {
    var turn = new CompletableFuture<Boolean>();
    synchronized (this) {
      waiting.add(new Waiter(rank, turn));
      scarcity +=
          0.05 * (Math.min(1, (double) (active + waiting.size()) / concurrency.limit()) - scarcity);
      admit();
    }
    Tasks.await(turn);
  }

  synchronized void endTurn() {
    active--;
    admit();
  }

  synchronized void served(double waitSeconds, double bodySeconds, long bytes) {
    concurrency.served(waitSeconds, bodySeconds, bytes, System.nanoTime());
  }

  synchronized void refused() {
    concurrency.refused(System.nanoTime());
  }

  /** The share of the turns that was wanted lately, at most one. */
  synchronized double scarcity() {
    return scarcity;
  }

  private void admit() {
    for (; active < concurrency.limit() && !waiting.isEmpty(); active++) {
      waiting.remove().turn().complete(true);
    }
  }

  @Override
  public void close() {
    threads.shutdownNow().forEach(task -> ((Ranked) task).cancel(false));
  }
}
