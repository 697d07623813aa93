package dev.winnow.http;

import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Counts what moves, holds it to {@code --max-bytes}, and learns what a request costs. */
public final class Traffic {
  /** Until requests have been timed. Too low costs requests; too high costs bytes. */
  private static final long ASSUMED_REQUEST_BYTES = 128 * 1024;

  /** Even an idle link is not worth more unwanted bytes than this for one request less. */
  private static final long MAX_REQUEST_BYTES = 256 * 1024;

  /** A request is work for the server too, however idle the connections are. */
  private static final long MIN_REQUEST_BYTES = 16 * 1024;

  /** The weight of the past in the running figures: they follow the last hundred or so requests. */
  private static final double MEMORY = 0.99;

  private final long maxBytes;
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong requests = new AtomicLong();
  private long promisedBytes;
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

  /** Bytes of source files received so far. */
  public long bytes() {
    return bytes.get();
  }

  public long requests() {
    return requests.get();
  }

  /** Counts bytes that DuckDB is about to fetch itself, where winnow cannot see them. */
  public void countForeign(long count) {
    promise(count);
    bytes.addAndGet(count);
  }

  void countRequest() {
    requests.incrementAndGet();
  }

  /** Books bytes before they are asked for, so that the cap is never passed. */
  Booking book(long count) {
    promise(count);
    return new Booking(count);
  }

  /** The bytes booked for one request. Closing it gives back those that never came. */
  final class Booking implements AutoCloseable {
    private long left;

    private Booking(long count) {
      left = count;
    }

    void count(int received) {
      bytes.addAndGet(received);
      long unbooked = received - left;
      left = Math.max(0, -unbooked);
      if (unbooked > 0) {
        promise(unbooked);
      }
    }

    @Override
    public void close() {
      promise(-left);
    }
  }

  private synchronized void promise(long count) {
    if (count > maxBytes - promisedBytes) {
      throw Failures.incomplete(
          "stopped at the --max-bytes cap of %s. Progress is kept: run the same command to go on,"
                  .formatted(Words.bytes(maxBytes))
              + " with a higher cap if no file was finished.");
    }
    promisedBytes += count;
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
    timed = timed * MEMORY + 1;
    waitSeconds = waitSeconds * MEMORY + waited;
    bodySeconds = bodySeconds * MEMORY + received;
    bodyBytes = bodyBytes * MEMORY + (double) count;
  }

  /**
   * How many unwanted bytes one request less is worth: what a connection could have carried while
   * it waited for a reply. That counts only as far as connections are scarce and the link is not,
   * so a slow link fetches exactly, and many small files on a fast one are fetched in few requests.
   *
   * @param scarcity the share of the connections that is in use
   */
  synchronized long requestBytes(double scarcity) {
    double worth =
        bodyBytes < 2_000_000 || bodySeconds <= 0
            ? ASSUMED_REQUEST_BYTES
            : waitSeconds
                / timed
                * bodyBytes
                / bodySeconds
                * waitSeconds
                / (waitSeconds + bodySeconds);
    return Math.max(MIN_REQUEST_BYTES, (long) (Math.min(MAX_REQUEST_BYTES, worth) * scarcity));
  }

  /** How long to wait for a reply to start. It doubles after each stall, so a slow one gets by. */
  synchronized Duration patience(int stalls) {
    double usual = timed < 4 ? 10 : Math.max(0.75, 8 * waitSeconds / timed);
    return Duration.ofMillis((long) (1000 * Math.min(120, usual * Math.pow(2, stalls))));
  }
}
