package dev.winnow.io;

import dev.winnow.support.Tasks;

/**
 * Bounds the scratch space of the files in flight. When every file that holds a share is waiting
 * for more, one may go beyond the bound; so none is too large, and they cannot block each other.
 */
public final class ScratchBudget {
  private final long limit;
  private long used;
  private int working;
  private boolean enforced;

  public ScratchBudget(long limit) {
    this.limit = limit;
  }

  /**
   * Not enforced while sampling: workers that hold space wait for the bound query, so blocking then
   * would deadlock.
   */
  public synchronized void enforce() {
    enforced = true;
  }

  /** One file's share. */
  public final class Share {
    private long size;

    public void growTo(long bytes) {
      synchronized (ScratchBudget.this) {
        if (bytes <= size) {
          return;
        }
        working -= size > 0 ? 1 : 0;
        ScratchBudget.this.notifyAll();
        try {
          while (enforced && used - size + bytes > limit && working > 0) {
            Tasks.block(ScratchBudget.this::wait);
          }
        } finally {
          working += size > 0 ? 1 : 0;
        }
        resize(bytes);
      }
    }

    boolean tryGrowTo(long bytes) {
      synchronized (ScratchBudget.this) {
        boolean fits = bytes <= size || used - size + bytes <= limit;
        if (fits) {
          resize(Math.max(size, bytes));
        }
        return fits;
      }
    }

    /** Sets the share without waiting: for space that is given back, or has been taken already. */
    public void resize(long bytes) {
      synchronized (ScratchBudget.this) {
        working += (bytes > 0 ? 1 : 0) - (size > 0 ? 1 : 0);
        used += bytes - size;
        if (bytes < size) {
          ScratchBudget.this.notifyAll();
        }
        size = bytes;
      }
    }
  }
}
