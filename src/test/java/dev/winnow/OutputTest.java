package dev.winnow;

import static dev.winnow.testing.Service.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Child;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What is in the output folder, and whose it is. */
class OutputTest extends PullTest {
  /** Lists of partition values, as SQL. */
  static List<String> awkwardValues() {
    return List.of(
        "[NULL, '', 'NULL', 'null', '__HIVE_DEFAULT_PARTITION__', 'Memphis']",
        "['a/b', '..', 'é', '50%', 'a b', 'x=y', 'a\\b', 'it''s', 'end.', ' lead', 'a+b', 'a*?',"
            + " '%41', 'CON', '29 Palms']",
        "['Memphis', 'memphis', 'MEMPHIS', 'mEMPHIS']",
        "[repeat('漢', 29), repeat('漢', 30), 'short']",
        "['01001', '37201']",
        "['Memphis', '1e3', 'true', '2024-01-05', 'nan', '12:30:00']",
        "['2024-01', '2024-02']",
        "[NULL::VARCHAR]",
        "[-1, 0, 37201]",
        "[1, NULL]",
        "[470370101001, 1]",
        "[DATE '2024-01-01', DATE '1999-12-31']",
        "[TIMESTAMP '2024-01-01 10:00:00.5', TIMESTAMP '2024-01-01']",
        "[1.50, 2.00]",
        "[0.1::DOUBLE, 1::DOUBLE]",
        "[true, false]");
  }

  @ParameterizedTest
  @MethodSource("awkwardValues")
  void partitionValuesReadBackAsTheyWere(String values) {
    service.putParquet(
        null, "a", "SELECT unnest(" + values + ") AS p, unnest(range(len(" + values + "))) AS id");
    fetch("--partition-by", "p").succeeds();
    assertPulled("id, p", "true");
    assertThat(outputFolders().stream().map(folder -> folder.toLowerCase(Locale.ROOT)))
        .doesNotHaveDuplicates()
        .allMatch(folder -> folder.matches("[\\w=%~.-]{1,254}[^.]"));
    String typed = "SELECT id, p, typeof(p) FROM ";
    assertThat(
            Run.winnow("query", out, typed + "data ORDER BY id", "--format", "csv")
                .succeeds()
                .out())
        .isEqualTo(
            Run.winnow(
                    "query",
                    write("a.parquet", service.files().get(0).bytes()),
                    typed + "data ORDER BY id",
                    "--format",
                    "csv")
                .out());
  }

  @Test
  void ordinaryFoldersGiveWayWhenAnAwkwardValueArrives() {
    service.putParquet("2024-01-01", "a", "SELECT 'Memphis' AS city, 1 AS id");
    fetch("--partition-by", "city").succeeds();
    service.putParquet("2024-01-02", "a", "SELECT 'MEMPHIS' AS city, 2 AS id");
    fetch("--partition-by", "city").succeeds();
    assertThat(outputFolders()).containsExactly("city=%4DEMPHIS", "city=Memphis");
    service.putParquet("2024-01-03", "a", "SELECT '007' AS city, 3 AS id");
    fetch("--partition-by", "city").succeeds();
    assertThat(outputFolders()).hasSize(3).allMatch(folder -> folder.startsWith("city_key=_"));
    assertThat(out.toFile().list()).hasSize(3);
    assertPulled("id, city", "true");
  }

  @Test
  void theOnlyColumnAndOneWithAnOddNameCanPartition() {
    service.putParquet(null, "a", "SELECT 'Memphis' AS \"_home city/=\"");
    fetch("--partition-by", "\"_home city/=\"").succeeds();
    assertThat(outputFolders()).containsExactly("home_city__key=_Memphis");
    assertThat(pulled("\"_home city/=\"")).containsExactly("Memphis");
  }

  @Test
  void twoThousandShuffledPartitionsGetAFileEach() {
    for (String name : List.of("a", "b")) {
      service.putParquet(
          null, name, "SELECT 'p' || i * 7919 % 2000 AS p, i AS id FROM range(20000) t(i)");
    }
    fetch("--partition-by", "p", "--memory", "200MB").succeeds();
    assertThat(outputFiles()).hasSize(2000);
    assertPulled("p, id", "true");
  }

  @Test
  void morePartitionsThanTheLimitAreRefusedBeforeAnyIsWritten() {
    service.putParquet(null, "a", "SELECT i AS id, 1 AS n FROM range(100001) t(i)");
    fetch("--partition-by", "id").exits(2, "limit of 100,000 partitions");
    assertThat(outputFiles()).isEmpty();
  }

  @Test
  void anEmptyResultHasItsColumnsUntilRowsArrive() {
    putDays(1, 1, 8);
    fetch("--where", "day > '2024-01-01'", "--partition-by", "city").exits(0, "no row matches");
    assertThat(Oracle.columns("FROM " + Oracle.pulled(out)))
        .containsExactly("day DATE", "id BIGINT", "state VARCHAR", "city VARCHAR", "notes VARCHAR");
    verify().succeeds();
    putDays(2, 2, 8);
    fetch("--where", "day > '2024-01-01'", "--partition-by", "city").succeeds();
    assertThat(outputFolders())
        .containsExactly("city=Memphis", "city=Nashville", "city=Oak%20Ridge");
  }

  @Test
  void foldersAboveTheOutputAreNeitherColumnsNorGlobs() throws IOException {
    out = temp.resolve("state=tn/it's [a] %d *?/out");
    for (int day = 1; day <= 3; day++) {
      putDays(day, day, 8);
      fetch("--partition-by", "city").succeeds();
    }
    assertThat(
            Run.winnow(
                    "query", out, "SELECT DISTINCT state FROM data ORDER BY 1", "--format", "csv")
                .lines())
        .containsExactly("state", "ohio", "tennessee", "texas", "utah");
    Files.move(out.getParent(), temp.resolve("moved"));
    out = temp.resolve("moved/out");
    assertPulled("id, state, city", "true");
    assertThat(fetch("--partition-by", "city", "--json").succeeds().number("files_read")).isZero();
  }

  @Test
  void spillsNeverGoToTheWorkingFolder() throws Exception {
    service.putParquet(
        null, "a", "SELECT i % 3 AS p, repeat(i::VARCHAR, 40) AS text FROM range(1500000) t(i)");
    Path working = Files.createDirectory(temp.resolve("working"));
    var before = Files.getLastModifiedTime(working);
    Child.finish(
            fetchInChild("--partition-by", "p", "--memory", "400MB")
                .directory(working.toFile())
                .start())
        .succeeds();
    assertThat(Files.getLastModifiedTime(working)).isEqualTo(before);
    assertThat(pulled("count(DISTINCT text)")).containsExactly("1500000");
    assertThat(filesIn(state()))
        .extracting(file -> file.getFileName().toString())
        .containsExactly("journal", "lock");
  }

  @ParameterizedTest
  @CsvSource({
    "--where, id > 5",
    "--select, id",
    "--partition-by, city",
    "--types, id=VARCHAR",
    "--row-group-size, 4096"
  })
  void anotherRequestIsRefusedWithTheDifference(String option, String value) {
    putDays(1, 2, 8);
    fetch().succeeds();
    List<Path> before = outputFiles();
    fetch(option, value).exits(5, option, value.replace("id=", ""), "--overwrite");
    assertThat(outputFiles()).isEqualTo(before);
  }

  @Test
  void anotherDatasetIsRefusedButAnotherSpellingIsNot() {
    putDays(1, 2, 8);
    fetch("--where", "state='ohio' and id>0").succeeds();
    fetch("--where", " state = 'ohio'\n AND id > 0 -- why not", "--partition-by", "partition_key")
        .succeeds();
    fetch("--where", "state='Ohio' and id>0").exits(5);
    Run.winnow(
            "fetch",
            "--dataset",
            "demo",
            "--to",
            "2023",
            "--where",
            "state='ohio' and id>0",
            "--out",
            out)
        .exits(5, "visits", "demo");
  }

  @Test
  void aDeletedOutputFolderTakesAnyRequest() throws IOException {
    putDays(1, 2, 8);
    fetch().succeeds();
    Files.move(out, temp.resolve("bin"));
    fetch("--where", TENNESSEE).succeeds();
    assertPulled("id", TENNESSEE);
  }

  @Test
  void overwriteKeepsTheOldDataUntilTheNewIsCompleteAndResumes() {
    var last = putDays(1, 3, 8).get(2);
    fetch("--where", "id % 2 = 0").succeeds();
    fetch("--overwrite", "--select", "city::INT AS n").exits(2);
    service.onFile = exchange -> service.fileOf(exchange).equals(last) && refuse(exchange, 500);
    fetch("--overwrite", "--where", TENNESSEE, "--retries", "0").exits(3);
    assertPulled("id", "id % 2 = 0");
    verify().succeeds();
    service.onFile = exchange -> false;
    assertThat(fetch("--overwrite", "--where", TENNESSEE, "--json").succeeds().number("files_read"))
        .isEqualTo(1);
    assertPulled("id", TENNESSEE);
    verify().succeeds();
    assertThat(filesIn(state())).noneMatch(file -> file.toString().endsWith(".parquet"));
  }

  @Test
  void anAbandonedOverwriteOfOtherDatesLeavesNoRowsBehind() {
    var last = putDays(1, 3, 8).get(2);
    fetch("--where", TENNESSEE).succeeds();
    service.onFile = exchange -> service.fileOf(exchange).equals(last) && refuse(exchange, 500);
    fetch("--overwrite", "--retries", "0").exits(3);
    fetch("--overwrite", "--to", "2024-01-01").succeeds();
    assertPulled("id", "day = '2024-01-01'");
  }

  @Test
  void aFileThatWinnowDidNotWriteIsNeverTouched() throws IOException {
    putDays(1, 1, 8);
    Path mine = write("out/thesis.parquet", "mine");
    fetch().exits(5, "thesis.parquet");
    fetch("--overwrite").exits(5, "thesis.parquet");
    assertThat(mine).hasContent("mine");
    Files.delete(mine);
    write("out/.DS_Store", "");
    fetch().succeeds();
    Path later = write("out/partition_key=2024-01-01/notes.txt", "mine");
    fetch("--overwrite").exits(5, "notes.txt");
    verify().exits(5, "notes.txt");
    assertThat(later).hasContent("mine");
  }

  @Test
  void aSecondRunIsRefusedWhileVerifyStillWorks() throws Exception {
    putDays(1, 1, 8);
    var started = new CountDownLatch(1);
    var release = new CountDownLatch(1);
    service.onFile =
        exchange -> {
          started.countDown();
          release.await();
          return false;
        };
    var first = CompletableFuture.supplyAsync(this::fetch);
    started.await();
    fetch().exits(5, "another winnow");
    Child.finish(fetchInChild().start()).exits(5, "another winnow");
    verify().exits(3, "running");
    release.countDown();
    first.get().succeeds();
  }
}
