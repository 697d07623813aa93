package dev.winnow;

import static dev.winnow.testing.Service.refuse;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Child;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a folder has been through, exit 0 leaves it with the rows of a fresh pull. */
class HistoryTest extends PullTest {
  private static String csvOfNoise(String firstValue, int rows) {
    var random = new Random(rows);
    var text = new StringBuilder("v,noise\n");
    byte[] noise = new byte[500];
    for (int row = 0; row < rows; row++) {
      random.nextBytes(noise);
      text.append(row == 0 ? firstValue : "2").append(",x");
      text.append(HexFormat.of().formatHex(noise)).append('\n');
    }
    return text.toString();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aColumnThatTurnsToTextInAMidRunWaveLosesNoRow(boolean overwrite) {
    List<String> flags = overwrite ? List.of("--overwrite") : List.of();
    service.putText("2024-01-01", "a.csv", "v,noise\n1,x\n1.5,x\n");
    service.putText("2024-01-04", "a.csv", "v,noise\n3,x\n");
    Service.File large = service.putText("2024-01-02", "a.csv", csvOfNoise("word", 14_000));
    Service.File slow = service.putText("2024-01-03", "a.csv", csvOfNoise("2", 2_300));
    service.onFile =
        exchange ->
            List.of(large, slow).contains(service.fileOf(exchange)) && refuse(exchange, 500);
    fetch(flags, "--retries", "0").exits(3);

    Path wave = (overwrite ? state().resolve("next") : out).resolve("partition_key=2024-01-02");
    service.onFile =
        exchange -> {
          while (service.fileOf(exchange).equals(slow) && !Files.exists(wave)) {
            Thread.sleep(20);
          }
          return false;
        };
    assertThat(fetch(flags, "--json").succeeds().json().path("complete").asBoolean()).isTrue();
    assertThat(pulled("DISTINCT v, count(*) OVER (PARTITION BY v)"))
        .containsExactly("1.5|1", "1|1", "2|16299", "3|1", "word|1");
    verify().succeeds();
  }

  @ParameterizedTest
  @CsvSource({"folder, 1", "files, 10"})
  void theDryRunShowsThePlanOfTheRunAfterADeletion(String deleted, long files) throws IOException {
    putDays(1, 10, 4);
    fetch().succeeds();
    for (Path file : outputFiles()) {
      Files.delete(file);
    }
    if (deleted.equals("folder")) {
      Files.move(out, temp.resolve("bin"));
    }
    List<String> oneDay = List.of("--from", "2024-01-10", "--json");

    Run dryRun = fetch(oneDay, "--dry-run").succeeds();
    Run run = fetch(oneDay).succeeds();
    assertThat(
            List.of(
                dryRun.number("files_to_read"),
                dryRun.number("files_listed"),
                run.number("files_read"),
                run.number("files_listed")))
        .containsOnly(files);
    assertThat(dryRun.number("estimated_bytes_transferred")).isPositive();
    assertThat(run.number("rows")).isEqualTo(4 * files);
    verify().succeeds();
  }

  @Test
  void aRelativeGlobFromAnotherWorkingFolderIsAnotherPull() throws Exception {
    write("one/a.parquet", Oracle.parquet("SELECT 1 AS n"));
    write("two/a.parquet", Oracle.parquet("SELECT 2 AS n"));
    ProcessBuilder command = Child.command(Map.of(), "fetch", "--files", "*.parquet", "--out", out);
    Child.finish(command.directory(temp.resolve("one").toFile()).start()).succeeds();
    Child.finish(command.directory(temp.resolve("two").toFile()).start()).exits(5, "another pull");
    assertThat(pulled("n")).containsExactly("1");
    Run.winnow("fetch", "--files", temp + "/one/*.parquet", "--out", out).succeeds();
  }

  private void assertSameAsFresh(String where) {
    fetch("--where", where).succeeds();
    Path fresh = temp.resolve("fresh" + service.apiRequests.size());
    command("fetch", "--where", where, "--out", fresh).succeeds();
    assertThat(pulled("*")).isEqualTo(Oracle.rows("FROM " + Oracle.pulled(fresh)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "n // 100 = 7121|712190::INTEGER|712190::DECIMAL(9,0)",
        "TRY(n * n) IS NULL|712190::INTEGER|712190::BIGINT",
        "n = '01001'|1001|'01001'"
      })
  void aFilterHasOneAnswerAsTypesComeAndGo(String where, String usual, String odd) {
    service.putParquet("2024-01-01", "a", "SELECT " + usual + " AS n");
    assertSameAsFresh(where);
    service.putParquet("2024-01-02", "a", "SELECT " + odd + " AS n");
    service.putParquet("2024-01-03", "a", "SELECT " + usual + " AS n");
    assertSameAsFresh(where);
    service.putParquet("2024-01-02", "a", "SELECT " + usual + " AS n");
    assertSameAsFresh(where);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'nan'::DOUBLE|1e100::DOUBLE",
        "1.5::DECIMAL(4,2)|0.125::DECIMAL(7,3)",
        "0.1::FLOAT|0.1::DOUBLE",
        "DATE '2024-01-01'|TIMESTAMP_NS '2024-01-01 00:00:00.123456789'"
      })
  void aColumnStopsBeingTextWhenItsOnlyTextLeaves(String one, String other) {
    service.putParquet("2024-01-01", "a", "SELECT " + one + " AS n");
    service.putParquet("2024-01-02", "a", "SELECT 'word' AS n");
    service.putParquet("2024-01-03", "a", "SELECT " + other + " AS n");
    assertSameAsFresh("true");
    service.putParquet("2024-01-02", "a", "SELECT " + other + " AS n");
    assertSameAsFresh("true");
  }

  @Test
  void aFileListedAsEmptyIsReadAndOneListedTwiceIsReadOnce() {
    putDays(1, 3, 4).get(1).listedAsEmpty = true;
    service.order = files -> Stream.concat(files.stream(), files.stream().limit(1)).toList();
    fetch().succeeds();
    assertPulled("id", "true");
    service.http.setPageSize(2);
    assertThat(fetch("--json").succeeds().number("files_read")).isZero();
  }

  @Test
  void theKeyFlagsChooseWholePartitions() {
    for (String month : List.of("2024-01", "2024-02", "2024-03")) {
      service.putParquet(
          month,
          "a",
          "SELECT unnest(generate_series(DATE '%s-01', last_day(DATE '%<s-01'), INTERVAL 1 DAY)) AS day"
              .formatted(month));
    }
    fetch("--partition-key-after", "2024-01-01", "--partition-key-before", "2024-02-01").succeeds();
    assertThat(pulled("count(*)")).containsExactly("60");
    fetch("--partition-key-after", "2024-02-02", "--overwrite").exits(0, "starts on 2024-02-01");
    assertThat(pulled("count(*)")).containsExactly("31");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 40})
  void aDateColumnThatDoesNotFollowThePartitionsIsRefused(int leastDelay) {
    for (int day = 1; day <= 9; day++) {
      service.putParquet(
          "2024-01-0" + day,
          "a",
          "SELECT DATE '2024-01-0%d' + %d + 5 * i::INT AS close_date FROM range(2) t(i)"
              .formatted(day, leastDelay));
    }
    fetch("--from", "2024-01-07", "--to", "2024-01-08", "--date-column", "close_date")
        .exits(2, "does not follow", "--where");
    fetch("--where", "close_date >= '2024-01-07'").succeeds();
    assertPulled("close_date", "close_date >= '2024-01-07'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--select|geomean(id)",
        "--select|wavg(id, id)",
        "--select|(SELECT sum(id))",
        "--select|count(*)",
        "--where|id > geomean(id)",
        "--where|id >= (SELECT max(id))",
        "--date-column|(SELECT max(day))"
      })
  void anAggregateIsRefusedHoweverItIsSpelled(String option, String sql) {
    putDays(1, 2, 4);
    fetch(option, sql).exits(2, "row by row");
  }

  @Test
  void anOutputInsideAPullOrItsStateIsRefused() {
    putDays(1, 1, 4);
    fetch().succeeds();
    for (Path inside : List.of(out.resolve("deep/inner"), state().resolve("scratch"))) {
      command("fetch", "--out", inside).exits(5, "inside");
      command("fetch", "--out", inside, "--dry-run").exits(5, "inside");
      command("download", "--out", inside).exits(5, "inside");
    }
    verify().succeeds();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aPrivateFolderStaysPrivateAndSoDoesItsState() throws IOException {
    putDays(1, 1, 4);
    var ownerOnly = PosixFilePermissions.fromString("rwx------");
    Files.createDirectory(out, PosixFilePermissions.asFileAttribute(ownerOnly));
    for (List<String> flags : List.of(List.<String>of(), List.of("--overwrite"))) {
      fetch(flags).succeeds();
      assertThat(Files.getPosixFilePermissions(out)).isEqualTo(ownerOnly);
      assertThat(Files.getPosixFilePermissions(state())).isEqualTo(ownerOnly);
    }
  }

  @Test
  void overwriteLeavesNoRejectsOfTheOldPull() throws IOException {
    Path rejects = temp.resolve("rejects.csv");
    String rows = "id,name\n" + "1,a\n".repeat(30_000) + "2,Caf\u00e9\n";
    service.put(null, "a.csv", rows.getBytes(ISO_8859_1));
    fetch("--rejects", rejects).exits(0, "left out");
    for (List<String> flags : List.of(List.of("--overwrite"), List.<String>of())) {
      assertThat(fetch("--rejects", rejects, "--encoding", "latin1", flags).succeeds().err())
          .doesNotContain("left out");
      assertThat(Files.readAllLines(rejects)).hasSize(1);
    }
  }

  @Test
  void aFolderOfMixedVersionsIsNotCitedAsTheNewest() {
    putDays(1, 2, 4);
    fetch().succeeds();
    assertThat(Run.winnow("verify", out, "--json").json().at("/dataset/version").asString())
        .isEqualTo(service.datasetVersion);

    service.datasetVersion = "2024-05-01T00:00:00Z";
    putDays(3, 3, 4);
    fetch().exits(0, "2024-04-01T00:00:00Z (2 files)", "2024-05-01T00:00:00Z (1 file)");
    var report = Run.winnow("verify", out, "--json").json();
    assertThat(report.at("/dataset/version").isNull()).isTrue();
    assertThat(report.path("versions").findValuesAsString("files")).containsExactly("2", "1");
  }

  @Test
  void finishingOneCategoryDoesNotFinishAnother() {
    service.putParquet("east", "a", "SELECT 1 AS n");
    service.putParquet("west", "a", "SELECT 2 AS n");
    service.putParquet("west", "b", "SELECT 3 AS n");
    fetch("--partition-key-after", "west", "--sample", "1").succeeds();
    fetch("--partition-key-before", "east").succeeds();
    verify().exits(3, "incomplete");
    fetch("--partition-key-after", "west").succeeds();
    verify().succeeds();
  }
}
