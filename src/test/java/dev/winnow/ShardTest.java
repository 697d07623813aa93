package dev.winnow;

import static dev.winnow.testing.Service.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Child;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShardTest extends PullTest {
  @Test
  void shardsRunAtOnceAndTheLastStepPublishesWithoutFetching() throws Exception {
    putDays(1, 20, 8);
    List<Process> shards = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      shards.add(fetchInChild("--partition-by", "city", "--shard", i + "/3").start());
    }
    for (Process shard : shards) {
      Child.finish(shard).succeeds();
    }
    assertThat(outputFiles()).isEmpty();
    verify().exits(3, "--shard");
    service.resetCounters();
    fetch("--partition-by", "city").succeeds();
    assertThat(service.filesRequested).isEmpty();
    assertPulled("id, city", "true");
    assertThat(outputFiles()).hasSize(3);
    verify().succeeds();
  }

  @Test
  void shardsShareOutTheFilesAndResumeByThemselves() {
    Service.File failing = putDays(1, 20, 8).get(7);
    service.onFile = exchange -> service.fileOf(exchange).equals(failing) && refuse(exchange, 500);
    List<Integer> exits =
        IntStream.range(0, 2)
            .mapToObj(i -> fetch("--shard", i + "/2", "--retries", "0").exit())
            .toList();
    assertThat(exits).containsExactlyInAnyOrder(0, 3);
    service.onFile = exchange -> false;
    Run resumed = fetch("--shard", exits.indexOf(3) + "/2", "--json").succeeds();
    assertThat(resumed.number("files_read")).isEqualTo(1);
    assertThat(fetch("--json").succeeds().number("files_read")).isZero();
    assertPulled("id", "true");
  }

  @Test
  void theLastStepMendsWhatIsMissingStaleOrStagedTwice() {
    putDays(1, 4, 8);
    fetch().succeeds();
    putDays(5, 20, 8);
    long read = fetch("--shard", "0/2", "--json").succeeds().number("files_read");
    assertThat(read).isBetween(1L, 15L);
    fetch("--shard", "0/4").succeeds();
    fetch("--shard", "1/2", "--where", TENNESSEE).exits(5, "--where");
    IntStream.rangeClosed(10, 14)
        .forEach(day -> service.putParquet("2024-01-" + day, "data", visits("2024-01-" + day, 3)));
    fetch().succeeds();
    assertPulled("id", "true");
    verify().succeeds();
  }

  @Test
  void aShardOutOfRangeIsRefused() {
    fetch("--shard", "3/3").exits(2, "0/N");
    fetch("--shard", "one").exits(2, "I/N");
  }
}
