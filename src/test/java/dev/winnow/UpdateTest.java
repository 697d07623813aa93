package dev.winnow;

import static dev.winnow.testing.RandomFiles.pick;
import static dev.winnow.testing.Service.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Running the same command again is always safe, and makes the output mirror the source. */
class UpdateTest extends PullTest {
  private Run byCity(Object... flags) {
    service.resetCounters();
    return fetch("--partition-by", "city", flags);
  }

  @Test
  void aFinishedPullMakesNoDataRequestAndChangesNothing() throws IOException {
    putDays(1, 3, 8);
    byCity().succeeds();
    List<Path> files = outputFiles();
    String journal = Files.readString(state().resolve("journal"));
    assertThat(byCity("--json").succeeds().number("rows")).isEqualTo(24);
    assertThat(service.filesRequested).isEmpty();
    assertThat(outputFiles()).isEqualTo(files);
    assertThat(state().resolve("journal")).hasContent(journal);
  }

  @Test
  void dailyUpdatesAddOnlyTheNewDayAndPileUpNeitherFilesNorJournal() throws IOException {
    for (int day = 1; day <= 25; day++) {
      Service.File file = putDays(day, day, 8).get(0);
      byCity("--from", file.key(), "--to", file.key()).succeeds();
      assertThat(service.distinctFilesRequested()).containsExactly(file.toString());
      assertThat(outputFiles()).hasSizeLessThanOrEqualTo(3 * 8);
    }
    assertPulled("id, city", "true");
    assertThat(Files.readAllLines(state().resolve("journal"))).hasSizeLessThan(125);
    verify().succeeds();
  }

  @Test
  void revisedRenamedAndWithdrawnFilesAreReplacedWithinTheRangeOnly() {
    List<Service.File> files = putDays(1, 6, 30);
    byCity().succeeds();
    service.putParquet("2024-01-02", "data", visits("2024-01-02", 7));
    service.remove(files.get(2));
    service.put("2024-01-03", "renamed.parquet", files.get(2).bytes());
    service.remove(files.get(3));
    service.remove(files.get(5));
    byCity("--to", "2024-01-05", "--withdrawn", "remove").succeeds();
    assertThat(service.distinctFilesRequested())
        .containsExactly("2024-01-02/data.snappy.parquet", "2024-01-03/renamed.parquet");
    assertThat(pulled("DISTINCT day(day), count(*) OVER (PARTITION BY day)"))
        .containsExactly("1|30", "2|7", "3|30", "5|30", "6|30");
  }

  @Test
  void oldRowsStayUntilAllTheirReplacementsHaveArrived() {
    Service.File old = putDays(1, 2, 30).get(0);
    byCity().succeeds();
    List<String> before = pulled("id");
    service.remove(old);
    service.putParquet(
        "2024-01-01", "half1", "FROM (" + visits("2024-01-01", 30) + ") WHERE id % 2 = 0");
    Service.File failing =
        service.putParquet(
            "2024-01-01", "half2", "FROM (" + visits("2024-01-01", 32) + ") WHERE id % 2 = 1");
    service.onFile = exchange -> service.fileOf(exchange).equals(failing) && refuse(exchange, 500);
    byCity("--retries", "0").exits(3, "half2");
    assertThat(pulled("id")).isEqualTo(before);
    service.onFile = exchange -> false;
    byCity().succeeds();
    assertThat(service.distinctFilesRequested()).containsExactly(failing.toString());
    assertPulled("id", "true");
  }

  @Test
  void aListingThatIsSuddenlyEmptyOrFailsHalfWayRemovesNothing() {
    List<Service.File> files = putDays(1, 4, 8);
    byCity().succeeds();
    List<Path> before = outputFiles();
    service.remove(files.get(0));
    service.http.setPageSize(1);
    service.onApi =
        exchange -> exchange.getRequestURI().toString().contains("page=2") && refuse(exchange, 500);
    byCity("--retries", "0").exits(3);
    service.onApi = exchange -> false;
    service.metadata.putAll(service.partitioning());
    files.forEach(service::remove);
    byCity().exits(5, "Nothing was removed");
    assertThat(outputFiles()).isEqualTo(before);
  }

  @Test
  void aTrimmedMonthGrowsWithTheRangeAndKeepsItsDaysThroughARevision() {
    String month =
        "SELECT DATE '2024-01-01' + i::INT AS day, 'Memphis' AS city, %d AS version FROM range(31)"
            + " t(i)";
    service.putParquet("2024-01", "a", month.formatted(1));
    byCity("--from", "2024-01-10", "--to", "2024-01-11").succeeds();
    byCity("--from", "2024-01-20", "--to", "2024-01-20").succeeds();
    service.putParquet("2024-01", "a", month.formatted(2));
    byCity("--from", "2024-01-10", "--to", "2024-01-10").succeeds();
    assertThat(pulled("day, version"))
        .containsExactly("2024-01-10|2", "2024-01-11|2", "2024-01-20|2");
    byCity("--from", "2024-01").succeeds();
    assertPulled("day", "true");
    byCity("--from", "2024-01-15").succeeds();
    assertThat(service.filesRequested).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing", "shortened", "rotten"})
  void verifyFindsADamagedFileAndFetchRestoresItWhateverItsDates(String damage) throws IOException {
    putDays(1, 4, 30);
    byCity().succeeds();
    Path victim = outputFiles().get(0);
    var modified = Files.getLastModifiedTime(victim);
    byte[] bytes = Files.readAllBytes(victim);
    bytes[50] ^= 1;
    switch (damage) {
      case "missing" -> Files.delete(victim);
      case "shortened" -> Files.write(victim, new byte[9]);
      default -> Files.setLastModifiedTime(Files.write(victim, bytes), modified);
    }
    verify().exits(6, victim.getFileName().toString());
    byCity("--from", "2024-01-04").exits(0, "restoring");
    assertPulled("id, city, notes", "true");
    verify().succeeds();
  }

  @Test
  void rotIsNotLaunderedByARewrite() throws IOException {
    putDays(1, 3, 30);
    byCity().succeeds();
    Path victim = outputFiles().get(0);
    var modified = Files.getLastModifiedTime(victim);
    byte[] bytes = Files.readAllBytes(victim);
    bytes[bytes.length / 3] ^= 1;
    Files.setLastModifiedTime(Files.write(victim, bytes), modified);
    service.putParquet("2024-01-02", "data", visits("2024-01-02", 7));
    byCity().exits(0, "restoring");
    assertPulled("id, city, notes", "true");
  }

  @Test
  void aSampleIsAnIncompletePullThatTheFullCommandContinues() {
    putDays(1, 9, 8);
    assertThat(byCity("--sample", "3", "--json").succeeds().json().path("complete").asBoolean())
        .isFalse();
    assertThat(pulled("DISTINCT day")).containsExactly("2024-01-01", "2024-01-05", "2024-01-09");
    verify().exits(3);
    byCity("--from", "2024-01-09").succeeds();
    verify().exits(3);
    assertThat(byCity("--json").succeeds().number("files_read")).isEqualTo(6);
    assertPulled("id", "true");
    verify().succeeds();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void anyHistoryOfChangesAndFailuresEndsAsTheSourceIs(int seed) {
    var random = new Random(seed);
    putDays(1, 4, 12);
    for (int step = 0; step < 10; step++) {
      String day = "2024-01-0" + (1 + random.nextInt(6));
      if (random.nextInt(3) == 0 && service.files().size() > 2) {
        service.remove(pick(random, service.files()));
      }
      service.putParquet(
          day,
          pick(random, List.of("data", "more")),
          "SELECT *, " + step + " AS step FROM (" + visits(day, random.nextInt(20)) + ")");
      Service.File failing = random.nextBoolean() ? pick(random, service.files()) : null;
      service.onFile =
          exchange -> service.fileOf(exchange).equals(failing) && refuse(exchange, 500);
      if (byCity("--retries", "0", "--withdrawn", "remove").exit() == 0) {
        assertPulled("id, city, notes", "true");
      }
    }
    service.onFile = exchange -> false;
    byCity("--withdrawn", "remove").succeeds();
    assertPulled("id, city, step", "true");
    verify().succeeds();
  }
}
