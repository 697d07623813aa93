package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.support.Disk;
import dev.winnow.testing.Killed;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * {@code --overwrite} takes what the folder provably holds, and always gives a fresh pull's result.
 */
class ReuseTest extends PullTest {
  private static final int CASES = Integer.getInteger("reuse.cases", 30);
  private static final List<String> ITEMS =
      List.of(
          "id",
          "day",
          "city",
          "STATE",
          "notes",
          "n",
          "left(notes, 3) AS start",
          "n // 7 AS week",
          "id AS other",
          "TRY(n // 7) AS week2",
          "tags",
          "partition_key");
  private static final List<String> RARE_ITEMS =
      List.of(
          "unnest(tags) AS tag",
          "id % 5 AS five, five + 1 AS six",
          "n IN (1, 2, 3, 4, 5, 6, 7) AS low");
  private static final List<String> TERMS =
      List.of(
          "state <> 'ohio'",
          "n % 3 > 0",
          "city IN ('Memphis', 'Nashville', 'a', 'b', 'c', 'd')",
          "notes < 'c'",
          "TRY(n % 3 > 0)");

  private Run pull(Object... args) {
    service.resetCounters();
    return fetch("--json", args).succeeds();
  }

  private static List<String> contentOf(Path folder) {
    List<String> content =
        new ArrayList<>(
            Run.winnow("query", folder, "FROM data", "--format", "csv").succeeds().lines());
    Collections.sort(content);
    Run.winnow("schema", folder, "--json").json().findValuesAsString("type").forEach(content::add);
    filesIn(folder).stream()
        .map(file -> Disk.relative(folder, file.getParent()))
        .distinct()
        .forEach(content::add);
    return content;
  }

  private void assertAsFresh(Object... request) {
    Path fresh = temp.resolve(Disk.uniqueName());
    command("fetch", "--out", fresh, request).succeeds();
    assertSame(contentOf(out), contentOf(fresh));
    verify().succeeds();
  }

  private void put(int day, boolean asCsv, Random random) {
    String rows =
        "SELECT *, (hash(id, %s) %% 50)::%s AS n, range(id %% 3) AS tags%s FROM (%s)"
            .formatted(
                random.nextInt(),
                random.nextInt(12) == 0 ? "DOUBLE" : "DECIMAL(38, 0)",
                random.nextInt(12) == 0 ? ", 1 AS extra" : "",
                visits("2024-01-0" + day, random.nextInt(5) * 60));
    if (asCsv) {
      service.putText(
          "2024-01-0" + day,
          "a.csv",
          "day,id,state,city,notes,n,tags\n"
              + String.join(
                      "\n",
                      Oracle.rows("SELECT day, id, state, city, notes, n, 'x' FROM (" + rows + ")"))
                  .replace('|', ','));
    } else {
      service.putParquet("2024-01-0" + day, "a", rows);
    }
  }

  private static void toggle(Set<String> chosen, List<String> all, Random random) {
    String one = all.get(random.nextInt(all.size()));
    if (!chosen.remove(one)) {
      chosen.add(one);
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, CASES);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void equalsAFreshPullThroughKillsAndRevisions(int seed) throws IOException {
    var random = new Random(seed);
    boolean asCsv = seed % 5 == 4;
    IntStream.rangeClosed(1, 4).forEach(day -> put(day, asCsv, random));
    Set<String> items = new LinkedHashSet<>(ITEMS.subList(random.nextInt(4), 6));
    Set<String> terms = new LinkedHashSet<>(TERMS.subList(0, random.nextInt(3)));
    Set<String> flags = new LinkedHashSet<>();
    String partitionBy = "city";
    boolean star = seed % 7 == 6;
    for (int round = 0; round < 6; round++) {
      List<String> request =
          new ArrayList<>(
              List.of(
                  "--select",
                  star
                      ? "* EXCLUDE (" + List.of("id", "id, notes").get(random.nextInt(2)) + ")"
                      : String.join(", ", items.isEmpty() ? Set.of("id") : items)));
      request.addAll(terms.isEmpty() ? List.of() : List.of("--where", String.join(" AND ", terms)));
      flags.forEach(flag -> request.addAll(List.of(flag.split(" ", 2))));
      request.addAll(
          flags.contains("--aggregate count(*) AS rows, sum(n) AS total")
              ? List.of(
                  "--group-by",
                  "city,state",
                  "--partition-by",
                  partitionBy.matches("city|state") ? partitionBy : "none")
              : List.of("--partition-by", partitionBy));
      if (random.nextInt(3) == 0) {
        Killed.after(
            1 + random.nextInt(14),
            service.environment(),
            "fetch",
            "--dataset",
            service.http.url(),
            "--out",
            out,
            "--overwrite",
            request);
      }
      if (random.nextInt(8) > 0) {
        pull(request, "--overwrite");
        assertAsFresh(request);
      }
      switch (random.nextInt(12)) {
        case 0, 1, 2, 3 -> toggle(items, ITEMS, random);
        case 4 -> toggle(items, asCsv ? ITEMS : RARE_ITEMS, random);
        case 5, 6 -> toggle(terms, TERMS, random);
        case 7, 8 ->
            partitionBy =
                List.of("city", "state", "none", "partition_key", "state,city")
                    .get(random.nextInt(5));
        case 9 ->
            toggle(
                flags,
                List.of(
                    "--to 2024-01-03",
                    "--in city=" + write("cities.txt", "Memphis\nOak Ridge\n"),
                    "--aggregate count(*) AS rows, sum(n) AS total"),
                random);
        case 10 -> put(1 + random.nextInt(5), asCsv, random);
        default -> {
          for (Path file : outputFiles().stream().limit(1).toList()) {
            Files.write(file, new byte[] {1});
          }
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "id, city | state <> 'ohio' | city",
        "id, city, notes, state | state <> 'ohio' | partition_key",
        "upper(city) AS town, notes | id % 2 = 0 AND state <> 'ohio' | town",
        "id AS n, notes | state <> 'ohio' AND n % 2 = 0 | none"
      })
  void fewerColumnsOtherFoldersAndMoreTermsMoveNoData(
      String select, String where, String partitionBy) {
    putDays(1, 3, 100);
    pull(
        "--select",
        "id, city, notes, state",
        "--where",
        "state <> 'ohio'",
        "--partition-by",
        "city");
    List<String> request =
        List.of("--select", select, "--where", where, "--partition-by", partitionBy);
    fetch(request)
        .exits(
            5,
            "With --overwrite, all 3 source files would be taken from the folder, and move no"
                + " data.");
    Run plan = pull(request, "--overwrite", "--dry-run");
    assertThat(List.of(plan.number("files_to_read"), plan.number("estimated_bytes_transferred")))
        .containsOnly(0L);
    assertThat(pull(request, "--overwrite").number("files_new"))
        .isEqualTo(plan.number("files_new"))
        .isZero();
    assertThat(service.filesRequested).isEmpty();
    assertAsFresh(request);
  }

  @Test
  void aggregatesComeFromHeldRowsAndCanBePartitionedAnew() {
    putDays(1, 3, 100);
    pull();
    List<String> request = List.of("--group-by", "state,city", "--aggregate", "avg(id) AS mean");
    pull(request, "--overwrite");
    assertThat(service.filesRequested).isEmpty();
    pull(request, "--overwrite", "--partition-by", "state");
    assertThat(service.filesRequested).isEmpty();
    assertAsFresh(request, "--partition-by", "state");
    fetch().exits(5, "would be read again");
  }

  /** The list makes DuckDB plan a join, and the small splits lie in no order. */
  @ParameterizedTest
  @ValueSource(strings = {"city", "none", "partition_key"})
  void aFurtherColumnMovesLittleElse(String partitionBy) {
    for (int day = 1; day <= 2; day++) {
      service.put(
          "2024-01-0" + day,
          "a.parquet",
          Oracle.parquet(
              "SELECT *, hash(id) % 100 AS small FROM (" + visits("2024-01-0" + day, 150_000) + ")",
              ", ROW_GROUP_SIZE 20000"));
    }
    List<String> rows =
        List.of(
            "--in",
            "state=" + write("states.txt", "ohio\nutah\ntexas\n"),
            "--partition-by",
            partitionBy);
    long first = pull("--select", "notes", rows).number("bytes_transferred");
    fetch("--select", "notes, small", rows)
        .exits(
            5, "would move only state, " + (partitionBy.equals("city") ? "city, " : "") + "small.");
    assertThat(
            pull("--select", "notes, small", rows, "--overwrite", "--dry-run")
                .number("estimated_bytes_transferred"))
        .isLessThan(first / 10);
    assertThat(pull("--select", "notes, small", rows, "--overwrite").number("bytes_transferred"))
        .isLessThan(first / 10);
    assertThat(
            pull("--select", "id, notes, small", rows, "--overwrite").number("bytes_transferred"))
        .isLessThan(first / 5);
    assertPulled("id, notes, small", "state <> 'tennessee'");
  }

  @Test
  void rowsThatWereRegroupedAreNotPaired() {
    putDays(1, 2, 100);
    pull("--select", "city, notes", "--partition-by", "city");
    pull("--select", "city, notes", "--partition-by", "none", "--overwrite");
    fetch("--select", "id, city, notes", "--partition-by", "none").exits(5, "would be read again");
    pull("--select", "id, city, notes", "--partition-by", "none", "--overwrite");
    assertPulled("id, city, notes", "true");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneBadCellCostsOnlyItsFile(boolean whileReplacing) {
    for (int day = 1; day <= 5; day++) {
      service.putParquet(
          "2024-01-0" + day,
          "a",
          "SELECT unnest(['1', '" + (day == 2 ? "n/a" : day) + "']) AS text, 'x' AS other");
    }
    if (whileReplacing) {
      pull("--select", "other");
    }
    fetch(
            "--select",
            "text::INT AS n",
            "--where",
            "text <> ''",
            whileReplacing ? List.of("--overwrite") : List.of())
        .exits(2, "2024-01-02/a", "TRY", "--overwrite");
    pull("--select", "TRY(text::INT) AS n", "--where", "text <> ''", "--overwrite");
    assertThat(service.distinctFilesRequested())
        .isSubsetOf(
            "2024-01-01/a.snappy.parquet",
            "2024-01-02/a.snappy.parquet",
            "2024-01-05/a.snappy.parquet");
    assertAsFresh("--select", "TRY(text::INT) AS n", "--where", "text <> ''");
    assertThat(state().resolve("abandoned")).doesNotExist();
  }

  @Test
  void aQueryThatFailsOnEveryFileStopsEarly() {
    putDays(1, 200, 5);
    assertThat(fetch("--select", "state::INT AS n").exits(2, "the query fails").err())
        .containsPattern("In all, \\d\\d? files failed");
  }

  @Test
  void whatIsNotProvenIsReadAgain() {
    putDays(1, 2, 100);
    pull("--select", "id, random() AS draw", "--where", TENNESSEE);
    fetch("--select", "id").exits(5, "lets other rows through");
    fetch("--select", "id", "--where", TENNESSEE + " AND city = 'Memphis'")
        .exits(5, "a column that the folder lacks");
    fetch("--select", "id", "--where", TENNESSEE, "--types", "id=VARCHAR")
        .exits(5, "--types id has changed");
    fetch("--select", "random() AS draw", "--where", TENNESSEE)
        .exits(5, "another answer each time");
    fetch("--where", TENNESSEE).exits(5, "* may stand for");
  }
}
