package dev.winnow.http;

import dev.winnow.model.Messages;
import dev.winnow.options.HttpPolicy;
import dev.winnow.support.Clock;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLException;
import okhttp3.HttpUrl;

/** The one layer that tries again: with backoff and jitter, and through an outage. */
final class Retries {
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;
  private static final int TRIES_AT_A_SILENT_ADDRESS = 2;

  /**
   * Pauses that add up to less than this are part of ordinary retrying: never refused, nor
   * announced.
   */
  private static final Duration SHORT_PAUSE = Duration.ofSeconds(5);

  /** One request, body included. */
  interface Request<T> {
    T attempt() throws IOException;

    /** Where the last attempt went. */
    HttpUrl url();

    /** Grows whenever an attempt brings something that the next will not repeat. */
    default long progress() {
      return 0;
    }

    /** Lowers the number of retries that the policy allows. */
    default int maxRetries() {
      return Integer.MAX_VALUE;
    }

    /** Called once, when only two retries are left. */
    default void prepareLastRetries(IOException failure) {}

    /** Whether the failure is the service's as a whole, rather than this request's own. */
    boolean isOutage(IOException failure);
  }

  private final HttpPolicy policy;
  private final Exchange exchange;
  private final Messages messages;
  private final Clock clock;
  private final AtomicLong retryAfterMillis = new AtomicLong();

  /** How long the service has asked to wait since a request last succeeded. */
  private final AtomicLong pausedMillis = new AtomicLong();

  Retries(HttpPolicy policy, Exchange exchange, Messages messages, Clock clock) {
    this.clock = clock;
    this.policy = policy;
    this.exchange = exchange;
    this.messages = messages;
  }

  /** Throws the last failure once the retries are spent, or at once if it is not retryable. */
  <T> T run(Request<T> request) throws IOException {
    long progress = request.progress();
    long waitedOutMillis = 0;
    boolean prepared = false;
    for (int failures = 0; ; ) {
      try {
        awaitRetryAfter();
        T result = request.attempt();
        pausedMillis.set(0);
        return result;
      } catch (IOException failure) {
        if (failure instanceof HttpStatusException status) {
          applyRetryAfter(status);
        }
        failures = request.progress() > progress ? 1 : failures + 1;
        progress = request.progress();
        requireReachable(request.url(), failure, failures);
        if (failures > Math.min(policy.retries(), request.maxRetries())) {
          throw failure;
        }
        messages.detail("retrying " + request.url() + " after " + failure.getMessage());
        clock.sleep(pauseMillis(failures));
        if (!prepared && failures >= policy.retries() - 1) {
          prepared = true;
          request.prepareLastRetries(failure);
        }
        // The last retry is saved for a moment when the service is known to work.
        if (failures == policy.retries() && request.isOutage(failure)) {
          waitedOutMillis = waitForOutage(request, failure, waitedOutMillis);
          failures--;
        }
      }
    }
  }

  /** Holds every request back for as long as a {@code Retry-After} header asked. */
  void awaitRetryAfter() {
    for (long left; (left = retryAfterMillis.get() - nowMillis()) > 0; ) {
      clock.sleep(left);
    }
  }

  private void applyRetryAfter(HttpStatusException status) throws HttpStatusException {
    if (!status.isRetryable()) {
      throw status;
    }
    Duration wait = status.retryAfter();
    long now = nowMillis();
    long until = now + wait.toMillis();
    // Requests that are refused together ask for one pause, not one each.
    long added = until - Math.max(now, retryAfterMillis.getAndAccumulate(until, Math::max));
    if (added > 0
        && pausedMillis.addAndGet(added)
            > Math.max(policy.retryFor().toMillis(), SHORT_PAUSE.toMillis())) {
      retryAfterMillis.set(0);
      throw Failures.incomplete(
          "the service asks for a pause of %s, which would pass --retry-for. Progress is kept: run the same command after that."
              .formatted(Words.seconds((double) wait.toSeconds())));
    } else if (wait.compareTo(SHORT_PAUSE) > 0) {
      messages.notice(
          "the service asks for a pause of "
              + Words.seconds((double) wait.toSeconds())
              + "; waiting.");
    }
  }

  private void requireReachable(HttpUrl url, IOException failure, int failures) {
    Origin origin = Origin.of(url);
    boolean silent =
        failure instanceof Exchange.ReplyTimeout late
            ? late.isFinal()
            : !exchange.hasConnected(origin) && failures >= TRIES_AT_A_SILENT_ADDRESS;
    if (silent && !exchange.hasAnswered(origin)) {
      String cure =
          failure instanceof SSLException
              ? "If a proxy or the server uses a private certificate authority, name its PEM file"
                  + " in SSL_CERT_FILE."
              : "Check the address, the network and HTTPS_PROXY.";
      throw Failures.incomplete(
          "cannot reach %s: %s. %s".formatted(origin, failure.getMessage(), cure));
    }
  }

  /**
   * Sums its own pauses and not the wall time, so a suspended laptop does not use up --retry-for.
   */
  private long waitForOutage(Request<?> request, IOException failure, long waitedMillis) {
    if (waitedMillis >= policy.retryFor().toMillis()) {
      throw Failures.incomplete(
          "%s kept failing for longer than --retry-for: %s. Progress is kept: run the same command"
                  .formatted(Origin.of(request.url()), failure.getMessage())
              + " again later.");
    }
    messages.notice(
        "%s is not answering; waiting up to %s for it."
            .formatted(
                Origin.of(request.url()), Words.seconds((double) policy.retryFor().toSeconds())));
    long pause = Math.min(LONGEST_PAUSE_MILLIS * 6, 500 + waitedMillis / 8);
    clock.sleep(pause);
    return waitedMillis + pause + longestPauseMillis(policy.retries()) * 3 / 4;
  }

  private static long pauseMillis(int failures) {
    long longest = longestPauseMillis(failures);
    return ThreadLocalRandom.current().nextLong(longest / 2, longest + 1);
  }

  private static long longestPauseMillis(int failures) {
    return Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(10, failures - 1));
  }

  private long nowMillis() {
    return clock.now().toEpochMilli();
  }
}
