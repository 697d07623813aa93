package dev.winnow.http;

import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Counts bytes and requests, enforces {@code --max-bytes}, and measures latency and throughput. */
public final class Traffic {
  /** Until requests have been timed. Too low costs requests; too high costs bytes. */
  private static final long ASSUMED_MERGE_GAP_BYTES = 128 * 1024;

  /** Even an idle link is not worth more unwanted bytes than this for one request less. */
  private static final long MAX_MERGE_GAP_BYTES = 256 * 1024;

  /** A request is work for the server too, however idle the connections are. */
  private static final long MIN_MERGE_GAP_BYTES = 16 * 1024;

  /** The decay factor of the moving averages: they follow the last hundred or so requests. */
  private static final double DECAY = 0.99;

  private final long maxBytes;
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong requests = new AtomicLong();
  private long reservedBytes;
  private long lastBodyNanos = System.nanoTime();
  private double busySeconds;
  private double totalWaitSeconds;
  private double timed;
  private double waitSeconds;
  private double bodySeconds;
  private double bodyBytes;

  Traffic(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  public long maxBytes() {
    return maxBytes;
  }

  /** Bytes of source files received so far. */
  public long bytes() {
    return bytes.get();
  }

  public long requests() {
    return requests.get();
  }

  /** Counts bytes that DuckDB is about to fetch itself, where winnow cannot see them. */
  public void countExternal(long count) {
    addReserved(count);
    bytes.addAndGet(count);
  }

  void countRequest() {
    requests.incrementAndGet();
  }

  /** Reserves bytes before they are asked for, so that the cap is never passed. */
  Reservation reserve(long count) {
    addReserved(count);
    return new Reservation(count);
  }

  /** The bytes reserved for one request. Closing it gives back those that never came. */
  final class Reservation implements AutoCloseable {
    private long left;

    private Reservation(long count) {
      left = count;
    }

    void count(int received) {
      bytes.addAndGet(received);
      long unreserved = received - left;
      left = Math.max(0, -unreserved);
      if (unreserved > 0) {
        addReserved(unreserved);
      }
    }

    @Override
    public void close() {
      addReserved(-left);
    }
  }

  private synchronized void addReserved(long count) {
    if (count > maxBytes - reservedBytes) {
      throw Failures.incomplete(
          "stopped at the --max-bytes cap of %s. Progress is kept: run the same command to go on,"
                  .formatted(Words.bytes(maxBytes))
              + " with a higher cap if no file was finished.");
    }
    reservedBytes += count;
  }

  /** The time that all requests together waited for their replies to start. */
  public synchronized double waitSeconds() {
    return totalWaitSeconds;
  }

  /** Roughly the time during which any body was arriving. */
  public synchronized double busySeconds() {
    return busySeconds;
  }

  synchronized void time(double waited, double received, long count) {
    long now = System.nanoTime();
    busySeconds += Math.min(received, (double) (now - lastBodyNanos) / 1e9);
    lastBodyNanos = now;
    totalWaitSeconds += waited;
    timed = timed * DECAY + 1;
    waitSeconds = waitSeconds * DECAY + waited;
    bodySeconds = bodySeconds * DECAY + received;
    bodyBytes = bodyBytes * DECAY + (double) count;
  }

  /**
   * How many unwanted bytes one request less is worth: what a connection could have carried while
   * it waited for a reply. That counts only as far as connections are scarce and the link is not,
   * so a slow link fetches exactly, and many small files on a fast one are fetched in few requests.
   *
   * @param utilization the share of the connections that is in use
   */
  synchronized long mergeGapBytes(double utilization) {
    double worth =
        bodyBytes < 2_000_000 || bodySeconds <= 0
            ? ASSUMED_MERGE_GAP_BYTES
            : waitSeconds
                / timed
                * bodyBytes
                / bodySeconds
                * waitSeconds
                / (waitSeconds + bodySeconds);
    return Math.max(
        MIN_MERGE_GAP_BYTES, (long) (Math.min(MAX_MERGE_GAP_BYTES, worth) * utilization));
  }

  /**
   * How long to wait for a reply to start. It doubles after each stall, so a slow server still
   * succeeds.
   */
  synchronized Duration timeout(int stalls) {
    double usual = timed < 4 ? 10 : Math.max(0.75, 8 * waitSeconds / timed);
    return Duration.ofMillis(
        (long)
            (1000
                * Math.min(
                    (double) Exchange.LONGEST_TIMEOUT.toSeconds(), usual * Math.pow(2, stalls))));
  }

  /** A hundredth of the recent pace of one reply; a body that is slower has as good as stalled. */
  synchronized double leastBytesPerSecond() {
    return Math.max(100, bodyBytes < 2_000_000 ? 0 : bodyBytes / bodySeconds / 100);
  }
}
