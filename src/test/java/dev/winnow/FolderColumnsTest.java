package dev.winnow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.support.Disk;
import dev.winnow.support.PathNames;
import dev.winnow.testing.FakeBucket;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folders named {@code key=value}, as columns and as a way to prune the listing. */
class FolderColumnsTest extends PullTest {
  private int nextId;

  private Path put(String folder) {
    return put(folder, "");
  }

  private Path put(String folder, String moreColumns) {
    return write(
        "in/" + folder + "/0.parquet",
        Oracle.parquet("SELECT " + nextId++ + " AS id" + moreColumns));
  }

  private Run pull(Object... args) {
    return Run.winnow("fetch", "--files", temp.resolve("in"), "--out", out, "--json", args);
  }

  @Test
  void valuesKeepTheirSpelling() {
    put("year=2023/zip=02108/day=2023-01-05/city=New%20York");
    put("year=2024/zip=37201/day=2024-01-05/city=__HIVE_DEFAULT_PARTITION__");
    write("in/year=2025/more.csv", "id\n2\n");
    pull().succeeds();
    assertThat(pulled("*"))
        .containsExactly(
            "0|2023|02108|2023-01-05|New York", "1|2024|37201|2024-01-05|∅", "2|2025|∅|∅|∅");
    assertThat(outputSchemas())
        .containsExactly(
            List.of("id BIGINT", "year BIGINT", "zip VARCHAR", "day DATE", "city VARCHAR"));
  }

  @Test
  void aLocalFolderAboveTheRootGivesNoColumn() {
    put("state=tn/city=x");
    Run.winnow("fetch", "--files", temp + "/in/state=tn/*/*.parquet", "--out", out).succeeds();
    assertThat(outputSchemas()).containsExactly(List.of("id INTEGER", "city VARCHAR"));
  }

  @Test
  void aFilesOwnColumnWinsAndItsFolderThenRulesNothingOut() {
    put("state=tn", ", 'tennessee' AS STATE");
    put("state=oh", ", 'ohio' AS STATE");
    pull("--where", "state = 'tennessee'").succeeds();
    assertThat(pulled("*")).containsExactly("0|tennessee");
    pull("--where", "state IN ('oh', 'tennessee')", "--overwrite").succeeds();
    assertThat(pulled("*")).containsExactly("0|tennessee");
  }

  @Test
  void stopsIfOnlySomeFilesHaveTheirOwn() {
    put("k=a");
    put("k=b", ", 'z' AS k");
    put("k=c", ", 'a' AS k");
    assertThat(pull("--where", "k < 'c'").exits(6).out()).contains("of its own");
  }

  @Test
  void aKeyThatTurnsToTextOrAppearsLaterGivesAFreshPullsResult() {
    put("month=11");
    put("month=12");
    pull("--partition-by", "month").succeeds();
    put("month=01");
    put("month=02/site=x");
    pull("--partition-by", "month").succeeds();
    List<String> updated =
        Run.winnow("query", out, "SELECT *, typeof(month) FROM data ORDER BY id", "--format", "csv")
            .lines();
    pull("--partition-by", "month", "--overwrite").succeeds();
    assertThat(updated)
        .isEqualTo(
            Run.winnow(
                    "query",
                    out,
                    "SELECT *, typeof(month) FROM data ORDER BY id",
                    "--format",
                    "csv")
                .lines())
        .hasSize(5);
    assertThat(updated.get(3)).contains("01", "VARCHAR");
  }

  @Test
  void aFilterThatRulesOutEveryFolderShowsSome() {
    put("theme=base");
    put("theme=places");
    Run run = pull("--where", "theme = 'place'").succeeds();
    assertThat(run.json().path("notes").toString())
        .contains("rules out every folder, such as theme=base/, theme=places/");
    assertThat(Oracle.columns("FROM " + Oracle.pulled(out)))
        .containsExactly("id INTEGER", "theme VARCHAR");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "day=2024-01-0%s | day",
        "d=2024010%s | strptime(d::VARCHAR, '%Y%m%d')",
        "y=2024/m=01/d=0%s | make_date(y, m::INT, d::INT)"
      })
  void eachRangeReadsOnlyItsOwnDays(String folder, String dateColumn) {
    IntStream.rangeClosed(1, 6).forEach(day -> put(folder.formatted(day)));
    assertThat(
            pull("--date-column", dateColumn, "--from", "2024-01-02", "--to", "2024-01-03")
                .succeeds()
                .number("files_listed"))
        .isEqualTo(2);
    assertThat(
            pull("--date-column", dateColumn, "--from", "2024-01-03", "--to", "2024-01-05")
                .succeeds()
                .number("files_read"))
        .isEqualTo(2);
    assertThat(
            pull("--date-column", dateColumn, "--from", "2024-02").succeeds().number("files_read"))
        .isZero();
    assertThat(pulled("id")).containsExactly("1", "2", "3", "4");
    Disk.deleteTree(temp.resolve("in").resolve(folder.formatted(2)));
    pull("--date-column", dateColumn, "--from", "2024-01-05").succeeds();
    pull("--date-column", dateColumn, "--to", "2024-01-02").exits(5);
    assertThat(pulled("id")).containsExactly("1", "2", "3", "4", "5");
  }

  @Test
  void aListOfUrlsIsPrunedBeforeAnyIsAskedFor() {
    try (var bucket = new FakeBucket()) {
      Stream.of("a", "b")
          .forEach(
              k -> bucket.files.put("c2VjcmV0==/k=" + k + "/0.csv", "id\n1\n".getBytes(UTF_8)));
      String urls =
          bucket.files.keySet().stream()
              .map(key -> bucket.origin + "/visits/" + PathNames.pathInUrl(key))
              .collect(Collectors.joining("\n"));
      Run.with(
              Map.of(),
              urls,
              "fetch",
              "--urls",
              "-",
              "--in",
              "k=" + write("list.txt", "b\nc\n"),
              "--out",
              out)
          .succeeds();
      assertThat(pulled("*")).containsExactly("1|b");
      assertThat(bucket.distinctFilesRequested()).containsExactly("c2VjcmV0==/k=b/0.csv");
    }
  }

  @Test
  void aDeweyFilesNameGivesColumnsToo() {
    service.putParquet("2024-01-01", "state=tn/data", "SELECT 1 AS id");
    service.putParquet("2024-01-01", "state=oh/data", "SELECT 2 AS id");
    fetch("--where", "state = 'oh'").succeeds();
    assertThat(pulled("id, state")).containsExactly("2|oh");
  }

  private static String filter(Random random, int depth) {
    List<String> terms =
        List.of(
            "y = 2023",
            "y >= 2024",
            "y % 2 = 0",
            "data.y <> 2022",
            "z = '01'",
            "z > '1'",
            "z LIKE '0%'",
            "z::INT < 5",
            "c IS NULL",
            "c IN ('a', 'b c')",
            "upper(c) <> 'A'",
            "y + len(c) > 2024",
            "id % 2 = 0",
            "id + y > 2030",
            "c IN (SELECT 'a')",
            "COLUMNS('^y$') > 2022");
    if (depth == 0 || random.nextInt(3) == 0) {
      return terms.get(random.nextInt(terms.size() - (depth == 2 ? 0 : 1)));
    }
    return List.of("(%s AND %s)", "(%s OR %s)", "NOT (%s AND %s)")
        .get(random.nextInt(3))
        .formatted(filter(random, depth - 1), filter(random, depth - 1));
  }

  @Test
  void randomFiltersGiveTheRowsOfAnUnprunedScan() {
    for (int year = 2022; year <= 2024; year++) {
      for (String z : List.of("01", "7")) {
        for (String c : List.of("a", "b%20c", "__HIVE_DEFAULT_PARTITION__")) {
          put("y=" + year + "/z=" + z + "/c=" + c);
        }
      }
    }
    String all =
        "(SELECT id, y, z, nullif(c, '__HIVE_DEFAULT_PARTITION__') AS c FROM read_parquet('%s/in/**/*.parquet', hive_types = {y: BIGINT, z: VARCHAR, c: VARCHAR})) data"
            .formatted(temp);
    var random = new Random(1);
    int pruned = 0;
    for (int i = 0; i < 60; i++) {
      String where = filter(random, 2);
      out = temp.resolve("out" + i);
      pruned += pull("--where", where).succeeds().number("files_listed") < nextId ? 1 : 0;
      assertThat(pulled("*")).as(where).isEqualTo(Oracle.rows("FROM " + all + " WHERE " + where));
    }
    assertThat(pruned).isGreaterThan(20);
  }
}
