package dev.winnow.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.support.Tasks;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class BudgetTest {
  @Test
  void sharesThatAllWaitForMoreDoNotBlockEachOtherAndTheBoundHoldsForTheRest() {
    var budget = new Budget(100);
    budget.enforce();
    var used = new AtomicLong();
    var peak = new AtomicLong();
    try (var tasks = new Tasks()) {
      tasks.forEach(
          IntStream.range(0, 200).boxed().toList(),
          50,
          number -> {
            Budget.Share share = budget.new Share(number);
            share.growTo(10);
            share.growTo(40);
            peak.accumulateAndGet(used.addAndGet(40), Math::max);
            Tasks.sleep(1);
            used.addAndGet(-40);
            share.resize(0);
          });
    }
    assertThat(peak.get()).isBetween(40L, 100L);
  }
}
