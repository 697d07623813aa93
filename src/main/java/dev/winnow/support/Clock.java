package dev.winnow.support;

import java.time.Instant;

/** The time, and waiting for it. Tests pass one that does not wait. */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        @Override
        public Instant now() {
          return Instant.now();
        }

        @Override
        public void sleep(long millis) {
          Tasks.sleep(millis);
        }
      };

  Instant now();

  /** An interrupt cancels the command. */
  void sleep(long millis);
}
