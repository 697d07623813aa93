package dev.winnow.io;

import dev.winnow.support.Tasks;
import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.concurrent.Semaphore;

/**
 * Bounds what the work in flight holds of a resource, and grants it in order of priority. When all
 * that hold a share are waiting for more, the first may go beyond the bound; so none is too large,
 * and they cannot block each other.
 */
public final class Budget {
  private final long limit;
  private final PriorityQueue<Share> waiting =
      new PriorityQueue<>(Comparator.comparingLong(share -> share.priority));
  private long used;
  private int working;
  private boolean enforced;

  public Budget(long limit) {
    this.limit = limit;
  }

  /**
   * Not enforced while sampling: workers that hold a share wait for the bound query, so blocking
   * then would deadlock.
   */
  public synchronized void enforce() {
    enforced = true;
  }

  /** Only the first in line can go on, and there may be hundreds. */
  private void wakeFirst() {
    Optional.ofNullable(waiting.peek()).ifPresent(first -> first.turn.release());
  }

  /** One thread at a time uses it. */
  public final class Share {
    private final long priority;
    private final Semaphore turn = new Semaphore(0);
    private long size;

    public Share(long priority) {
      this.priority = priority;
    }

    public void growTo(long bytes) {
      synchronized (Budget.this) {
        if (bytes <= size) {
          return;
        }
        working -= size > 0 ? 1 : 0;
        waiting.add(this);
        wakeFirst();
      }
      try {
        while (!tryToTakeTurn(bytes)) {
          Tasks.block(turn::acquire);
        }
      } catch (RuntimeException cancelled) {
        leaveLine(size);
        throw cancelled;
      }
    }

    private boolean tryToTakeTurn(long bytes) {
      synchronized (Budget.this) {
        turn.drainPermits();
        boolean granted =
            !enforced || (equals(waiting.peek()) && (used - size + bytes <= limit || working == 0));
        if (granted) {
          leaveLine(bytes);
        }
        return granted;
      }
    }

    private void leaveLine(long bytes) {
      synchronized (Budget.this) {
        waiting.remove(this);
        working += size > 0 ? 1 : 0;
        resize(bytes);
      }
    }

    long size() {
      synchronized (Budget.this) {
        return size;
      }
    }

    boolean tryGrowTo(long bytes) {
      synchronized (Budget.this) {
        boolean fits = bytes <= size || used - size + bytes <= limit;
        if (fits) {
          resize(Math.max(size, bytes));
        }
        return fits;
      }
    }

    /** Sets the share without waiting: for what is given back, or has been taken already. */
    public void resize(long bytes) {
      synchronized (Budget.this) {
        working += (bytes > 0 ? 1 : 0) - (size > 0 ? 1 : 0);
        used += bytes - size;
        size = bytes;
        wakeFirst();
      }
    }
  }
}
