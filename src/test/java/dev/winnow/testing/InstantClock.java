package dev.winnow.testing;

import dev.winnow.support.Clock;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** Moves forward in place of waiting. */
public final class InstantClock implements Clock {
  private final AtomicLong sleptMillis = new AtomicLong();

  @Override
  public Instant now() {
    return Instant.now().plusMillis(sleptMillis.get());
  }

  @Override
  public void sleep(long millis) {
    sleptMillis.addAndGet(millis);
  }
}
