package dev.winnow.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.model.Messages;
import dev.winnow.testing.InstantClock;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class QuotaTest {
  private final InstantClock clock = new InstantClock();
  private final Instant start = clock.now();
  private final Quota quota =
      new Quota(
          Duration.ofHours(1),
          new Messages() {
            @Override
            public void notice(String message) {}

            @Override
            public void detail(String message) {}
          },
          clock);

  private long minutesWaited() {
    return Duration.between(start, clock.now()).toMinutes();
  }

  @Test
  void aLateReplyDoesNotRaiseTheAllowance() {
    quota.acquire();
    quota.acquire();
    quota.release("\"api\";r=1;t=300");
    quota.release("\"api\";r=2;t=300");
    quota.acquire();
    assertThat(minutesWaited()).isZero();
    quota.release("\"api\";r=0;t=300");
    quota.acquire();
    assertThat(minutesWaited()).isEqualTo(5);
  }

  @Test
  @Timeout(10)
  void aServerThatStatesNoQuotaHasNone() {
    quota.acquire();
    quota.release("");
    IntStream.range(0, 1000).forEach(i -> quota.acquire());
    assertThat(minutesWaited()).isZero();
  }
}
