package dev.winnow.support;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Threads that take the task with the lowest priority number first. They start as they are needed.
 */
public final class PriorityPool implements AutoCloseable {
  private static final class Task extends FutureTask<Boolean> {
    final long priority;

    Task(long priority, Runnable work) {
      super(work, true);
      this.priority = priority;
    }
  }

  private final Tasks tasks;
  private final int size;
  private final PriorityQueue<Task> queue =
      new PriorityQueue<>(Comparator.comparingLong(task -> task.priority));
  private int workers;

  public PriorityPool(Tasks tasks, int size) {
    this.tasks = tasks;
    this.size = size;
  }

  public synchronized Future<?> submit(long priority, Runnable work) {
    var task = new Task(priority, work);
    if (workers < size) {
      tasks.start(this::work);
      workers++;
    }
    queue.add(task);
    return task;
  }

  private void work() {
    for (Task task = next(); task != null; task = next()) {
      task.run();
    }
  }

  private synchronized @Nullable Task next() {
    Task task = queue.poll();
    workers -= task == null ? 1 : 0;
    return task;
  }

  /** Cancels the tasks that have not started. */
  @Override
  public synchronized void close() {
    queue.forEach(task -> task.cancel(false));
    queue.clear();
  }
}
