package dev.winnow.http;

import dev.winnow.model.Messages;
import dev.winnow.support.Clock;
import dev.winnow.support.Failures;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Keeps some requests within the allowance that their replies state in a {@code RateLimit} header.
 * It waits for the next window in place of being refused. Any thread may use it.
 */
public final class Quota {
  /** How many requests may be in flight while nothing is known of the window. */
  private static final int UNTIL_KNOWN = 2;

  private static final String HEADER = "RateLimit";
  private static final Duration UNLIMITED_FOR = Duration.ofMinutes(1);
  private static final Pattern LEFT = Pattern.compile(";\\s*r=(\\d{1,9})");
  private static final Pattern SECONDS = Pattern.compile(";\\s*t=(\\d{1,9})");

  private final Duration longestPause;
  private final Messages messages;
  private final Clock clock;
  private int inFlight;

  /** The least that a reply has stated in this window. */
  private long left;

  private Instant windowEnd = Instant.MIN;
  private boolean isPausing;

  Quota(Duration longestPause, Messages messages, Clock clock) {
    this.longestPause = longestPause;
    this.messages = messages;
    this.clock = clock;
  }

  interface Request<T> {
    T sendWith(Exchange.ReplyReader<T> reader) throws IOException;
  }

  /** Sends the request once it is allowed, and learns from its reply. */
  <T> T send(Exchange.ReplyReader<T> reader, Request<T> request) throws IOException {
    var stated = new AtomicReference<@Nullable String>();
    acquire();
    try {
      return request.sendWith(
          new Exchange.ReplyReader<T>() {
            @Override
            public boolean stopsAt(HttpUrl next) {
              return reader.stopsAt(next);
            }

            @Override
            public T read(Response reply) throws IOException {
              stated.set(reply.header(HEADER, ""));
              return reader.read(reply);
            }
          });
    } catch (HttpStatusException refusal) {
      stated.set(refusal.header(HEADER));
      throw refusal;
    } finally {
      release(stated.get());
    }
  }

  /** Waits until one more request is allowed. */
  void acquire() {
    for (Duration pause = acquireOrTakePause(); !pause.isZero(); pause = acquireOrTakePause()) {
      try {
        pauseFor(pause);
      } finally {
        endPause();
      }
    }
  }

  /** Zero if a request may start. One thread sleeps through a pause, and the others wait for it. */
  private synchronized Duration acquireOrTakePause() {
    while (true) {
      Instant now = clock.now();
      boolean isKnown = now.isBefore(windowEnd);
      // Those in flight may not have been counted yet.
      if (inFlight < (isKnown ? left : UNTIL_KNOWN)) {
        inFlight++;
        return Duration.ZERO;
      } else if (inFlight == 0 && !isPausing) {
        isPausing = true;
        return Duration.between(now, windowEnd).plusMillis(1);
      }
      Tasks.block(this::wait);
    }
  }

  private void pauseFor(Duration pause) {
    String length = Words.seconds(Math.ceil((double) (pause.toMillis() - 1) / 1000));
    if (pause.compareTo(longestPause) > 0) {
      throw Failures.incomplete(
          "the service's quota of requests is used up for %s, which would pass --retry-for. Progress is kept: run the same command after that."
              .formatted(length));
    }
    messages.notice("the service's quota of requests is used up; waiting for it to be renewed.");
    messages.detail("the quota is renewed in " + length);
    clock.sleep(pause.toMillis());
  }

  private synchronized void endPause() {
    isPausing = false;
    notifyAll();
  }

  /** {@code header} is that of the reply: empty if it had none, and null if there was no reply. */
  synchronized void release(@Nullable String header) {
    inFlight--;
    notifyAll();
    if (header == null) {
      return;
    }
    Instant now = clock.now();
    Matcher stated = LEFT.matcher(header);
    Matcher seconds = SECONDS.matcher(header);
    boolean isLimited = stated.find() && seconds.find();
    long allowed = isLimited ? Long.parseLong(stated.group(1)) : Long.MAX_VALUE;
    // Replies come out of order, so a greater figure is an older one.
    if (!now.isBefore(windowEnd) || allowed < left) {
      left = allowed;
      windowEnd =
          now.plus(
              isLimited ? Duration.ofSeconds(Long.parseLong(seconds.group(1))) : UNLIMITED_FOR);
    }
  }
}
