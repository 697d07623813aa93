package dev.winnow.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class AdaptiveLimitTest {
  private final AdaptiveLimit concurrency = new AdaptiveLimit(64, 0);
  private final Random random = new Random(1);
  private long now;

  /** Small requests, of which a share is refused that depends on the limit. Returns that share. */
  private double simulate(int requests, IntToDoubleFunction refusedShareAt) {
    int refused = 0;
    for (int i = 0; i < requests; i++) {
      now += 60_000_000 / concurrency.limit();
      if (random.nextDouble() < refusedShareAt.applyAsDouble(concurrency.limit())) {
        concurrency.refused(now);
        refused++;
      } else {
        concurrency.served(0.06, 0.001, 10_000, now);
      }
    }
    return (double) refused / requests;
  }

  @Test
  void startsModestlyAndIsNotPutOffByScatteredErrors() {
    assertThat(concurrency.limit()).isEqualTo(16);
    simulate(300, limit -> 0.05);
    assertThat(concurrency.limit()).isEqualTo(64);
  }

  @Test
  void staysNearWhatACrowdedServerTakesAndRisesWhenItRecovers() {
    assertThat(simulate(3000, limit -> limit > 12 ? 1 : 0)).isLessThan(0.05);
    assertThat(concurrency.limit()).isBetween(10, 14);
    simulate(3000, limit -> 0);
    assertThat(concurrency.limit()).isEqualTo(64);
  }

  @Test
  void comesBackAfterAnOutage() {
    simulate(300, limit -> 1);
    assertThat(concurrency.limit()).isEqualTo(1);
    simulate(600, limit -> 0);
    assertThat(concurrency.limit()).isEqualTo(64);
  }

  @Test
  void doesNotGrowOnALinkThatIsFull() {
    for (int i = 0; i < 1000; i++) {
      now += 100_000_000;
      concurrency.served(0.06, 0.1 * concurrency.limit(), 1_000_000, now);
    }
    assertThat(concurrency.limit()).isLessThan(32);
  }
}
