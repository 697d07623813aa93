package dev.winnow.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The threads of one command. Closing it interrupts them all. */
public final class Tasks implements AutoCloseable {
  public static final ThreadFactory DAEMONS = Thread.ofPlatform().name("winnow").daemon().factory();

  private final ExecutorService threads = Executors.newCachedThreadPool(DAEMONS);

  public <T> Future<T> call(Callable<T> work) {
    try {
      return threads.submit(work);
    } catch (RejectedExecutionException closed) {
      throw Failures.cancelled();
    }
  }

  public Future<?> run(Runnable work) {
    return call(Executors.callable(work));
  }

  /** Starts work that nobody waits for, so it must deal with its own failures. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void start(Runnable work) {
    run(work);
  }

  /** Maps in parallel, keeping the order. After a failure no further item starts. */
  public <T, R> List<R> map(List<T> items, int parallelism, Function<T, R> work) {
    var results = new AtomicReferenceArray<R>(items.size());
    var next = new AtomicInteger();
    Runnable worker =
        () -> {
          try {
            for (int i; (i = next.getAndIncrement()) < items.size(); ) {
              results.set(i, work.apply(items.get(i)));
            }
          } finally {
            next.set(items.size());
          }
        };
    List<Future<?>> workers = new ArrayList<>();
    while (workers.size() < Math.min(parallelism, items.size())) {
      workers.add(run(worker));
    }
    awaitAll(workers);
    return IntStream.range(0, items.size()).mapToObj(results::get).toList();
  }

  public <T> void forEach(List<T> items, int parallelism, Consumer<T> work) {
    map(
        items,
        parallelism,
        item -> {
          work.accept(item);
          return item;
        });
  }

  /** Waits for all, so that none outlives what it uses, then throws the first failure. */
  public static void awaitAll(List<? extends Future<?>> futures) {
    RuntimeException first = null;
    for (Future<?> future : futures) {
      try {
        await(future);
      } catch (RuntimeException failure) {
        first = first == null ? failure : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }

  /** For a caller that is about to throw the failure that came first. */
  public static void awaitQuietly(Future<?> future) {
    try {
      await(future);
    } catch (RuntimeException later) {
      // The first failure is the one that matters.
    }
  }

  /** The result, or the task's own exception. */
  public static <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw interrupted();
    } catch (CancellationException e) {
      throw Failures.cancelled();
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw cause instanceof RuntimeException unchecked ? unchecked : Failures.of(cause);
    }
  }

  public static boolean isDoneWithin(Future<?> future, long millis) {
    try {
      future.get(millis, TimeUnit.MILLISECONDS);
      return true;
    } catch (InterruptedException e) {
      throw interrupted();
    } catch (ExecutionException | CancellationException | TimeoutException e) {
      return future.isDone();
    }
  }

  /** Runs one blocking step, for which an interrupt means that the command was cancelled. */
  public static void block(Blocking step) {
    try {
      step.run();
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  public static void sleep(long millis) {
    block(() -> Thread.sleep(millis));
  }

  public interface Blocking {
    void run() throws InterruptedException;
  }

  private static RuntimeException interrupted() {
    Thread.currentThread().interrupt();
    return Failures.cancelled();
  }

  public void interrupt() {
    threads.shutdownNow();
  }

  /**
   * Returns once no thread touches the folders any more; gives up on one stuck in a name lookup.
   */
  @Override
  public void close() {
    interrupt();
    block(() -> threads.awaitTermination(10, TimeUnit.SECONDS));
  }
}
