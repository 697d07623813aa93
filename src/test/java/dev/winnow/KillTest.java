package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Child;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Service;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Real processes, stopped without warning. */
class KillTest extends PullTest {
  private static final int KILLS = 50;
  private static final String COLUMNS = "id, notes, part";

  private static List<String> request(int remainder) {
    return List.of(
        "--select",
        "id, notes, 'p' || id % 23 AS part",
        "--where",
        "id % 3 <> " + remainder,
        "--partition-by",
        "part",
        "--max-connections",
        "2");
  }

  private List<String> expected(int remainder) {
    return Oracle.rows(
        "SELECT id, notes, 'p' || id % 23 FROM " + source() + " WHERE id % 3 <> " + remainder);
  }

  private static int entriesIn(Path folder) {
    String[] names = folder.toFile().list();
    return names == null ? 0 : names.length;
  }

  /** Seen from outside: becomes true at a seeded point of one phase of the run. */
  private BooleanSupplier moment(String phase, Path workingState, Random random) {
    int count = 1 + random.nextInt(20);
    Path outgoing = workingState.resolve("outgoing");
    File journal = workingState.resolve("journal").toFile();
    long journalBefore = journal.length();
    int[] mostOutgoing = {0};
    return switch (phase) {
      case "opening" -> () -> journal.length() != journalBefore;
      case "reading" ->
          () -> !service.filesRequested.isEmpty() && service.filesRequested.size() >= count / 4;
      case "staging" -> () -> entriesIn(workingState.resolve("staged")) > 0;
      case "writing" -> () -> entriesIn(outgoing) >= count;
      case "renaming" ->
          () -> {
            int waiting = entriesIn(outgoing);
            mostOutgoing[0] = Math.max(mostOutgoing[0], waiting);
            return waiting <= mostOutgoing[0] - count;
          };
      default ->
          () ->
              Files.exists(state().resolve("journal.next")) || Files.exists(state().resolve("old"));
    };
  }

  @Test
  @Timeout(240)
  void afterAKillAtAnyMomentTheSameCommandEndsWithTheRightRows() throws Exception {
    var random = new Random(2024);
    Map<String, Integer> kills = new HashMap<>();
    int remainder = 0;
    putDays(1, 8, 200);
    for (int round = 0;
        kills.values().stream().mapToInt(Integer::intValue).sum() < KILLS;
        round++) {
      String kind = List.of("first", "update", "overwrite").get(round % 3);
      List<String> old = kind.equals("first") ? List.of() : pulled(COLUMNS);
      if (kind.equals("first")) {
        out = temp.resolve("out" + round);
      } else if (kind.equals("update")) {
        for (int day : random.ints(6, 1, 9).toArray()) {
          service.putParquet(
              "2024-01-0" + day, "data", visits("2024-01-0" + day, 100 + random.nextInt(100)));
        }
      } else {
        remainder = (remainder + 1) % 3;
      }
      List<Object> flags =
          List.of(
              request(remainder), kind.equals("overwrite") ? List.of("--overwrite") : List.of());
      String phase =
          List.of(
                  "opening",
                  "reading",
                  "staging",
                  "writing",
                  "renaming",
                  kind.equals("overwrite") ? "swapping" : "renaming")
              .get(round / 3 % 6);
      service.resetCounters();
      BooleanSupplier moment =
          moment(
              phase, kind.equals("overwrite") ? state().resolve("next.winnow") : state(), random);

      Process process = fetchInChild(flags).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
      while (process.isAlive() && !moment.getAsBoolean()) {
        LockSupport.parkNanos(50_000);
      }
      if (process.destroyForcibly().waitFor() != 0) {
        kills.merge(kind + " " + phase, 1, Integer::sum);
      }

      assertThat(outputFiles()).allMatch(file -> file.toString().endsWith(".parquet"));
      List<String> left = outputFiles().isEmpty() ? List.of() : pulled(COLUMNS);
      List<String> right = expected(remainder);
      if (kind.equals("overwrite") && Files.exists(out)) {
        assertThat(left.equals(old) || left.equals(right))
            .as("the old rows or the new after %s", phase)
            .isTrue();
      }
      fetch(flags).succeeds();
      assertSame(pulled(COLUMNS), right);
      verify().succeeds();
    }
    assertThat(kills)
        .containsKeys(
            "first writing",
            "first renaming",
            "update renaming",
            "overwrite writing",
            "overwrite swapping");
  }

  private Process startAndHoldTheLastFile() throws Exception {
    Service.File held = putDays(1, 6, 8).get(3);
    var never = new CountDownLatch(1);
    service.onFile =
        exchange -> {
          if (service.fileOf(exchange).equals(held)) {
            never.await();
          }
          return false;
        };
    Process process = fetchInChild().start();
    Path journal = state().resolve("journal");
    while (!Files.exists(journal)
        || Files.readString(journal).split("data.snappy.parquet", -1).length <= 5) {
      Thread.sleep(10);
    }
    return process;
  }

  private void assertOnlyTheHeldFileIsRepeated() {
    service.onFile = exchange -> false;
    service.resetCounters();
    fetch().succeeds();
    assertThat(service.distinctFilesRequested()).containsExactly("2024-01-04/data.snappy.parquet");
    assertPulled("id", "true");
  }

  @Test
  void onlyTheFilesInProgressAreRepeatedAndNoLockIsLeft() throws Exception {
    startAndHoldTheLastFile().destroyForcibly().waitFor();
    assertOnlyTheHeldFileIsRepeated();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aSignalEndsARunThatWaitsForTheNetwork() throws Exception {
    Process process = startAndHoldTheLastFile();
    // A background build passes SIGINT on as ignored; Java treats SIGTERM the same way.
    process.toHandle().destroy();
    Child.finish(process).exits(143, "interrupted");
    assertOnlyTheHeldFileIsRepeated();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aDiskThatTakesNoMoreLeavesOnlyWholeFiles() throws Exception {
    // A run that fails before its first batch leaves no folder, so this one starts from a pull.
    putDays(1, 1, 400);
    fetch("--partition-by", "none").succeeds();
    putDays(2, 40, 400);
    ProcessBuilder limited = fetchInChild("--partition-by", "none");
    limited.command().addAll(0, List.of("sh", "-c", "ulimit -f 400 && exec \"$@\"", "sh"));
    Child.finish(limited.start()).exits(3, "disk");
    assertThat(outputFiles()).isNotEmpty();
    for (Path file : outputFiles()) {
      assertThat(Oracle.rows("FROM '" + file + "' EXCEPT ALL FROM " + source())).isEmpty();
    }
    verify().exits(3, "incomplete");
    fetch("--partition-by", "none").succeeds();
    assertPulled("id, notes", "true");
  }
}
