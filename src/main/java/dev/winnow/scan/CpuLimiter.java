package dev.winnow.scan;

import dev.winnow.support.Tasks;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Runs CPU-bound work on no more threads than there are cores. A hundred files at once would all
 * finish last, leave the link idle until then, and starve the JIT compiler.
 */
final class CpuLimiter {
  private final Semaphore cores;

  CpuLimiter(int threads) {
    this.cores = new Semaphore(threads, true);
  }

  <T> T run(Supplier<T> work) {
    Tasks.block(cores::acquire);
    try {
      return work.get();
    } finally {
      cores.release();
    }
  }
}
