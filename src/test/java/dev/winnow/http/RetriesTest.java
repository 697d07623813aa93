package dev.winnow.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.options.HttpPolicy;
import dev.winnow.testing.Details;
import dev.winnow.testing.InstantClock;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RetriesTest {
  /** A request whose replies time out, ever later, until one may take this long. */
  private static boolean isAnsweredAfter(Duration slowness) throws IOException {
    var policy = new HttpPolicy(1, 8, Duration.ZERO, Long.MAX_VALUE, Map.of());
    var traffic = new Traffic(Long.MAX_VALUE);
    var timeouts = new AtomicInteger();
    try (var http = new Http(policy, new Details(message -> {}), new InstantClock())) {
      return http.retry(
          "http://127.0.0.1:1/",
          Integer.MAX_VALUE,
          () -> {
            Duration timeout = traffic.timeout(timeouts.getAndIncrement());
            if (timeout.compareTo(slowness) < 0) {
              throw new Exchange.ReplyTimeout(timeout);
            }
            return true;
          });
    }
  }

  @Test
  void aSlowStoreIsWaitedForAndASilentOneIsNot() throws IOException {
    assertThat(isAnsweredAfter(Duration.ofSeconds(22))).isTrue();
    assertThat(isAnsweredAfter(Duration.ofSeconds(299))).isTrue();
    assertThatThrownBy(() -> isAnsweredAfter(Duration.ofHours(1)))
        .hasMessageContaining("cannot reach");
  }
}
