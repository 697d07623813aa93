package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No row leaves the folder unasked, and none stands twice. */
class WithdrawalTest extends PullTest {
  private static final List<String> KEEP = List.of("--withdrawn", "keep");
  private static final List<String> REMOVE = List.of("--withdrawn", "remove");

  private static List<String> day(int day) {
    String date = "2024-01-%02d".formatted(day);
    return List.of("--from", date, "--to", date);
  }

  private Service.File putJanuary(String key, int firstDay, int lastDay) {
    return service.putParquet(
        key,
        "a",
        "SELECT DATE '2023-12-31' + i::INT AS day, '%s' AS origin FROM range(%d, %d) t(i)"
            .formatted(key, firstDay, lastDay + 1));
  }

  private void rekeyAsDays() {
    service.files().forEach(service::remove);
    for (int day = 1; day <= 31; day++) {
      putJanuary("2024-01-%02d".formatted(day), day, day);
    }
  }

  private void assertEachDayOnce(int days) {
    assertThat(pulled("count(*), count(DISTINCT day)")).containsExactly(days + "|" + days);
  }

  @Test
  void rowsWithoutADateSurviveAPullOfOneDay() {
    putDays(1, 2, 4);
    service.putParquet("_NULL_", "a", "SELECT NULL::DATE AS day, -1::BIGINT AS id");
    service.metadata.put("max_partition_key", "2024-01-02");
    fetch().succeeds();
    fetch(day(2)).succeeds();
    assertThat(pulled("count(*), min(id)")).containsExactly("9|-1");
  }

  @Test
  void aShortListingChangesNothingAndTheDryRunSaysSo() throws IOException {
    List<Service.File> files = putDays(1, 9, 100);
    fetch().succeeds();
    List<Path> before = outputFiles();
    String journal = Files.readString(state().resolve("journal"));
    service.order = all -> all.subList(8, all.size());
    putDays(10, 10, 100);

    Run dryRun = fetch("--dry-run", "--json").succeeds();
    assertThat(dryRun.number("files_withdrawn")).isEqualTo(8);
    assertThat(dryRun.json().path("notes").toString()).contains("--withdrawn keep");
    fetch().exits(5, files.get(0).key(), "--withdrawn keep", "--withdrawn remove");
    assertThat(outputFiles()).isEqualTo(before);
    assertThat(state().resolve("journal")).hasContent(journal);

    service.order = all -> all;
    assertThat(fetch("--json").succeeds().number("files_read")).isEqualTo(1);
    assertPulled("id", "true");
  }

  @Test
  void aRollingWindowIsKeptUntilItIsRemoved() {
    List<Service.File> files = putDays(1, 3, 4);
    fetch().succeeds();
    service.remove(files.get(0));
    putDays(4, 4, 4);

    Run kept = fetch(KEEP, "--json").succeeds();
    assertThat(List.of(kept.number("files_new"), kept.number("files_withdrawn")))
        .containsExactly(1L, 1L);
    assertThat(fetch("--json").succeeds().number("rows")).isEqualTo(16);
    verify().succeeds();

    assertThat(fetch(REMOVE).succeeds().out()).contains("1 withdrawn");
    assertPulled("id", "true");
  }

  @Test
  void aPartitionThatLostAFileAndGainedNoneIsAWithdrawal() {
    Service.File lost = service.putParquet("2024-01-01", "a", "SELECT 1 AS n");
    service.putParquet("2024-01-01", "b", "SELECT 2 AS n");
    service.putParquet("2024-01-01", "c", "SELECT 3 AS n");
    fetch().succeeds();
    service.remove(lost);
    service.putParquet("2024-01-01", "b", "SELECT 20 AS n");
    fetch().exits(5, "2024-01-01/a.snappy.parquet");
    fetch(KEEP).succeeds();
    assertThat(pulled("n")).containsExactly("1", "20", "3");

    service.files().forEach(service::remove);
    service.putParquet("2024-01-01", "refreshed", "FROM range(1, 4) t(n)");
    assertThat(fetch("--json").succeeds().number("files_revised")).isEqualTo(1);
    assertThat(pulled("n")).containsExactly("1", "2", "3");
  }

  @Test
  void aWithdrawnFileThatGaveNoRowStopsNothing() {
    List<Service.File> files = putDays(1, 2, 4);
    fetch("--where", "day > '2024-01-01'").succeeds();
    service.remove(files.get(0));
    assertThat(fetch("--where", "day > '2024-01-01'", "--json").number("files_withdrawn"))
        .isEqualTo(1);
    assertPulled("id", "true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"keep", "remove"})
  void aMonthThatIsRekeyedAsDaysKeepsEachDayOnce(String choice) {
    putJanuary("2024-01", 1, 31);
    fetch().succeeds();
    rekeyAsDays();
    fetch(day(15)).exits(5, "2024-01");
    assertEachDayOnce(31);

    fetch(day(15), "--withdrawn", choice).succeeds();
    assertEachDayOnce(31);
    fetch().succeeds();
    assertEachDayOnce(31);
    assertThat(pulled("count(DISTINCT origin)"))
        .containsExactly(choice.equals("keep") ? "1" : "31");
  }

  @ParameterizedTest
  @ValueSource(strings = {"keep", "remove"})
  void daysThatAreRekeyedAsAMonthKeepEachDayOnce(String choice) {
    rekeyAsDays();
    fetch("--to", "2024-01-05").succeeds();
    service.files().forEach(service::remove);
    putJanuary("2024-01", 1, 31);
    fetch(day(20)).exits(5, "2024-01-01");
    fetch(day(20), "--withdrawn", choice).succeeds();
    assertEachDayOnce(6);
    fetch().succeeds();
    assertEachDayOnce(31);
  }

  @Test
  void aWeekThatIsRekeyedAsDaysIsNoRevisionOfItsMonday() {
    putJanuary("2024-01-01", 1, 7);
    putJanuary("2024-01-08", 8, 14);
    fetch().succeeds();
    rekeyAsDays();
    fetch(day(1)).exits(5, "2024-01-01");
    fetch(day(1), REMOVE).succeeds();
    assertEachDayOnce(14);
  }

  @Test
  void keepIsRefusedWhereTheNewFilesCannotBeTrimmedAroundTheKeptDays() {
    service.metadata.put("partition_column", "ELSEWHERE");
    rekeyAsDays();
    fetch("--to", "2024-01-05").succeeds();
    service.files().forEach(service::remove);
    putJanuary("2024-01", 1, 31);
    fetch(KEEP).exits(5, "twice", "--withdrawn remove");
    assertEachDayOnce(5);
    fetch(REMOVE).succeeds();
    assertEachDayOnce(31);
  }

  @ParameterizedTest
  @ValueSource(strings = {"keep", "remove"})
  void aRenamedCategoryStandsOnce(String choice) {
    List<String> bounds = List.of("--partition-key-after", "a", "--partition-key-before", "z");
    Service.File north =
        service.putParquet(
            "north", "a", "SELECT 1 AS n, string_agg(md5(i::VARCHAR)) AS pad FROM range(900) t(i)");
    service.putParquet("south", "a", "FROM range(2, 4) t(n)");
    fetch(bounds).succeeds();
    service.remove(north);
    service.put("northern", north.name(), north.bytes());

    fetch(bounds).exits(5, "north");
    assertThat(pulled("n")).containsExactly("1", "2", "3");
    fetch(bounds, "--withdrawn", choice).succeeds();
    assertThat(pulled("n")).containsExactly("1", "2", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"keep", "remove"})
  void aRepairDoesNotDeleteAWithdrawnDay(String choice) {
    Service.File first = service.putParquet("2024-01-01", "a", "SELECT 1 AS n");
    fetch("--where", "n > 0").succeeds();
    service.remove(first);
    service.putParquet("2024-01-03", "a", "SELECT 3.5::DOUBLE AS n");

    fetch("--where", "n > 0", day(3)).exits(5, "2024-01-01");
    assertThat(pulled("n")).containsExactly("1");
    fetch("--where", "n > 0", day(3), "--withdrawn", choice).succeeds();
    fetch("--where", "n > 0").succeeds();
    assertThat(pulled("n"))
        .isEqualTo(choice.equals("keep") ? List.of("1.0", "3.5") : List.of("3.5"));
    verify().succeeds();
  }

  @ParameterizedTest
  @ValueSource(strings = {"keep", "remove"})
  void aDeletedFileOfAWithdrawnDayCostsNoOtherDay(String choice) throws IOException {
    List<Service.File> files = putDays(1, 2, 4);
    fetch().succeeds();
    service.remove(files.get(0));
    Files.delete(outputFiles().get(0));

    fetch(day(2)).exits(5, "2024-01-01");
    fetch(day(2), "--withdrawn", choice).succeeds();
    assertPulled("id", "true");
    verify().succeeds();
  }

  @Test
  void aDamagedFileOfAWithdrawnDayIsSetAsideAndNotDeleted() throws IOException {
    List<Service.File> files = putDays(1, 2, 4);
    fetch().succeeds();
    service.remove(files.get(0));
    Path damaged = Files.writeString(outputFiles().get(0), "half a file");

    fetch().exits(5, "2024-01-01");
    assertThat(damaged).exists();
    fetch(KEEP).exits(0, "cannot be restored");
    assertThat(state().resolve("damaged").resolve(damaged.getFileName())).hasContent("half a file");
    verify().succeeds();
  }

  @Test
  void theLastFileOfADatasetCanBeRemovedToo() {
    Service.File only = putDays(1, 1, 4).get(0);
    fetch().succeeds();
    service.metadata.putAll(service.partitioning());
    service.remove(only);
    fetch().exits(5, "Nothing was removed");
    assertThat(fetch(REMOVE, "--json").succeeds().number("rows")).isZero();
    verify().succeeds();
  }
}
