package dev.winnow.http;

import dev.winnow.options.HttpPolicy;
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

/** Grants permits to send a request, lowest priority number first, up to the adaptive limit. */
final class RequestScheduler implements AutoCloseable {
  private record Waiter(long priority, CompletableFuture<Boolean> permit) {}

  private static final class PrioritizedTask extends FutureTask<Boolean> {
    final long priority;

    PrioritizedTask(long priority, Runnable work) {
      super(work, true);
      this.priority = priority;
    }
  }

  private final AdaptiveLimit limit;
  private final ThreadPoolExecutor threads;
  private final PriorityQueue<Waiter> waiting =
      new PriorityQueue<>(Comparator.comparingLong(Waiter::priority));
  private int active;
  private double utilization = 0.5;

  RequestScheduler(HttpPolicy policy) {
    limit = new AdaptiveLimit(policy.maxConnections(), System.nanoTime());
    // Spare threads keep the permits in use while some requests wait to be retried.
    int size = policy.workers();
    var queue =
        new PriorityBlockingQueue<Runnable>(
            size, Comparator.comparingLong(task -> ((PrioritizedTask) task).priority));
    threads = new ThreadPoolExecutor(size, size, 0, TimeUnit.SECONDS, queue, Tasks.DAEMONS);
  }

  /** Queues work that acquires permits, without tying up a thread until it is nearly due. */
  Future<?> submit(long priority, Runnable work) {
    var task = new PrioritizedTask(priority, work);
    try {
      threads.execute(task);
    } catch (RejectedExecutionException closed) {
      throw Failures.cancelled();
    }
    return task;
  }

  void acquire(long priority) {
    var permit = new CompletableFuture<Boolean>();
    synchronized (this) {
      waiting.add(new Waiter(priority, permit));
      utilization +=
          0.05 * (Math.min(1, (double) (active + waiting.size()) / limit.limit()) - utilization);
      admit();
    }
    Tasks.await(permit);
  }

  synchronized void release() {
    active--;
    admit();
  }

  synchronized void served(double waitSeconds, double bodySeconds, long bytes) {
    limit.served(waitSeconds, bodySeconds, bytes, System.nanoTime());
  }

  synchronized void refused() {
    limit.refused(System.nanoTime());
  }

  /** A moving average of the permits in demand over the limit, at most one. */
  synchronized double utilization() {
    return utilization;
  }

  private void admit() {
    for (; active < limit.limit() && !waiting.isEmpty(); active++) {
      waiting.remove().permit().complete(true);
    }
  }

  @Override
  public void close() {
    threads.shutdownNow().forEach(task -> ((PrioritizedTask) task).cancel(false));
  }
}
