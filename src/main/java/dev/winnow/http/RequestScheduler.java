package dev.winnow.http;

import dev.winnow.options.HttpPolicy;
import dev.winnow.support.PriorityPool;
import dev.winnow.support.Tasks;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** Grants permits to send a request, lowest priority number first, up to the adaptive limit. */
final class RequestScheduler implements AutoCloseable {
  private record Waiter(long priority, CompletableFuture<Boolean> permit) {}

  private final AdaptiveLimit limit;
  private final Tasks tasks = new Tasks();
  private final PriorityPool threads;

  private final PriorityQueue<Waiter> waiting =
      new PriorityQueue<>(Comparator.comparingLong(Waiter::priority));
  private int active;
  private double utilization = 0.5;

  RequestScheduler(HttpPolicy policy) {
    limit = new AdaptiveLimit(policy.maxConnections(), System.nanoTime());
    // Spare threads keep the permits in use while some requests wait to be retried.
    threads = new PriorityPool(tasks, policy.workers());
  }

  /** Queues work that acquires permits, without tying up a thread until it is nearly due. */
  Future<?> submit(long priority, Runnable work) {
    return threads.submit(priority, work);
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
    tasks.interrupt();
    threads.close();
  }
}
