package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.support.Disk;
import dev.winnow.testing.Killed;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code --group-by} and {@code --aggregate}, and the filters that came with them. */
class AggregateTest extends PullTest {
  private static final int CASES = Integer.getInteger("aggregate.cases", 25);
  private static final String SELECT = "g, n % 3 AS m, day, n, x, money, word";

  /** Pi moves a result off a tie, where the last bit of a float would decide how it is rounded. */
  private static final List<String> AGGREGATES =
      List.of(
          "count(*)",
          "count(x)",
          "sum(n)",
          "sum(money)",
          "round(sum(x) + pi(), 4)",
          "min(word)",
          "max(day)",
          "min(x)",
          "round(avg(n) + pi(), 6)",
          "round(avg(money) + pi(), 6)",
          "round(var_samp(x) + pi(), 4)",
          "round(var_pop(n) + pi(), 4)",
          "round(stddev(x + 1e9) + pi(), 3)",
          "round(stddev_pop(money) + pi(), 4)",
          "count(*) FILTER (WHERE n > 5)",
          "sum(n) FILTER (word = 'a')",
          "round(variance(x) FILTER (n = 1) + pi(), 4)",
          "sum(n) // count(*) + max(n)",
          "count_if(n > 3)",
          "bool_or(x IS NULL)",
          "coalesce(max(n) FILTER (false), -1)",
          "max(to_days(n::INT))::VARCHAR",
          "sum(n * 4611686018427387904::HUGEINT)::VARCHAR");

  private void put(int day, Random random) {
    String rows =
        """
        SELECT DATE '2024-01-0%s' AS day, ['a', 'b', '01', NULL][(h %% 4 + 1)::INT] AS g, nullif(h // 7 %% 11, 10)::%s AS n,
               CASE WHEN h %% 5 > 0 THEN h // 11 %% 1000 / 8 END AS x, (h // 13 %% 9999 / 100)::DECIMAL(9, 2) AS money, chr(97 + (h // 17 %% 5)::INT) AS word
        FROM (SELECT hash(i, %s) >> 8 AS h FROM range(%s) t(i))\
        """
            .formatted(
                day,
                random.nextInt(6) == 0 ? "BIGINT" : "INTEGER",
                random.nextInt(),
                random.nextInt(4) * 40);
    service.putParquet("2024-01-0" + day, "part" + random.nextInt(2), rows);
  }

  private static List<String> some(List<String> all, int most, Random random) {
    List<String> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, random.nextInt(most + 1));
  }

  static IntStream seeds() {
    return IntStream.range(0, CASES);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void equalsAPlainGroupByThroughKillsShardsRevisionsAndDamage(int seed) throws IOException {
    var random = new Random(seed);
    List<String> groups = some(List.of("g", "m", "day", "word"), 2, random);
    List<String> items = new ArrayList<>(List.of("count(*) AS rows"));
    some(AGGREGATES, 6, random).forEach(call -> items.add(call + " AS a" + items.size()));
    String where = List.of("true", "n > 2", "g = 'none'").get(random.nextInt(9) / 4);
    List<String> request =
        Run.flatten(
            "--select",
            SELECT,
            "--where",
            where,
            "--aggregate",
            String.join(", ", items),
            groups.isEmpty() ? List.of() : List.of("--group-by", String.join(",", groups)),
            !groups.isEmpty() && random.nextBoolean()
                ? List.of("--partition-by", groups.get(0))
                : List.of());
    IntStream.rangeClosed(1, 4).forEach(day -> put(day, random));
    for (int round = 0; round < 4; round++) {
      switch (random.nextInt(5)) {
        case 0 -> fetch(request, "--shard", random.nextInt(2) + "/2").succeeds();
        case 1 ->
            Killed.after(
                1 + random.nextInt(12),
                service.environment(),
                "fetch",
                "--dataset",
                service.http.url(),
                "--out",
                out,
                request);
        case 2 -> {
          List<Path> files = filesIn(random.nextBoolean() ? out : state().resolve("staged"));
          if (!files.isEmpty()) {
            Files.write(files.get(random.nextInt(files.size())), new byte[] {1});
            verify().exits(6);
          }
        }
        default -> {}
      }
      fetch(request, random.nextInt(6) == 0 ? List.of("--overwrite") : List.of()).succeeds();
      String columns = String.join(", ", Run.flatten(groups, items));
      assertThat(
              pulled(
                  String.join(
                      ", ",
                      Run.flatten(
                          groups,
                          items.stream().map(item -> item.replaceFirst(".* AS ", "")).toList()))))
          .as("%s", request)
          .isEqualTo(
              Oracle.rows(
                  "SELECT %s FROM (SELECT %s FROM %s WHERE %s) GROUP BY %s"
                      .formatted(
                          columns,
                          SELECT,
                          source(),
                          where,
                          groups.isEmpty() ? "()" : String.join(", ", groups))));
      verify().succeeds();
      put(1 + random.nextInt(6), random);
    }
  }

  @Test
  void readsOnlyTheColumnsThatItNeedsAndKeepsOnlyGroups() {
    putDays(1, 3, 20_000);
    fetch("--group-by", "state,partition_key", "--aggregate", "count(*) AS n, max(id) - min(id)")
        .succeeds();
    assertThat(pulled("*"))
        .isEqualTo(
            Oracle.rows(
                "SELECT state, day, count(*), max(id) - min(id) FROM "
                    + source()
                    + " GROUP BY ALL"));
    assertThat(outputSchemas())
        .containsExactly(
            List.of(
                "state VARCHAR",
                "partition_key VARCHAR",
                "n BIGINT",
                "(max(id) - min(id)) BIGINT"));
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() / 5);
    assertThat(filesIn(state()).stream().mapToLong(Disk::size).sum()).isLessThan(20_000);
  }

  @Test
  void aWithdrawnFileLeavesTheSumsOnlyWhenAsked() {
    List<Service.File> files = putDays(1, 2, 10);
    fetch("--aggregate", "count(*) AS n").succeeds();
    service.remove(files.get(0));
    fetch("--aggregate", "count(*) AS n").exits(5, "2024-01-01");
    fetch("--aggregate", "count(*) AS n", "--withdrawn", "keep").succeeds();
    putDays(3, 3, 10);
    fetch("--aggregate", "count(*) AS n").succeeds();
    assertThat(pulled("n")).containsExactly("30");
    service.resetCounters();
    fetch("--aggregate", "count(*) AS n", "--withdrawn", "remove").succeeds();
    assertThat(pulled("n")).containsExactly("20");
    assertThat(service.filesRequested).isEmpty();
  }

  @Test
  void csvColumnsAreTypedAcrossAllFiles() {
    service.putText("2024-01-01", "a.csv", "zip,n\n37201,1\n37201,2\n");
    service.putText("2024-01-02", "a.csv", "zip,n\n02108,0.5\n37201,NA\n");
    service.putText("2024-01-03", "a.csv", "zip,n\n37201,4\n");
    fetch("--group-by", "zip", "--aggregate", "sum(n) AS n").succeeds();
    assertThat(pulled("zip, n")).containsExactly("02108|0.5", "37201|7.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "median(id) | median(id) cannot be merged",
        "count(DISTINCT city) | count(DISTINCT city) cannot be merged",
        "round(geomean(id + 1)) | geomean((id + 1)) cannot be merged",
        "sum(id) / approx_count_distinct(id) | approx_count_distinct(id) cannot be merged",
        "max(id, 3) | cannot be merged",
        "avg(day) | avg(\"day\") cannot be merged",
        "min(city COLLATE nocase) | COLLATE",
        "sum(id) + id | outside any aggregate",
        "sum(idd) | Did you mean",
        "sum(COLUMNS(*)) | Name each column",
        "count(*) AS state | two columns named"
      })
  void refusesByNameWhatItCannotMerge(String aggregate, String words) {
    putDays(1, 1, 10);
    fetch("--group-by", "state", "--aggregate", aggregate).exits(2, words);
    assertThat(out).doesNotExist();
  }

  @Test
  void whereTakesAliasesAfterAnUnnest() {
    service.putParquet(
        "2024-01-01",
        "a",
        "SELECT i AS id, (i % 3)::VARCHAR AS home, MAP {'0': i, '1': 2 * i, '2': 5} AS visits FROM"
            + " range(50) t(i)");
    String select =
        "partition_key, unnest(map_keys(visits)) AS origin, unnest(map_values(visits)) AS n, id";
    String where = "id % 2 = 0 AND n > 40 AND origin <> home";
    String expected =
        "FROM (SELECT home, unnest(map_keys(visits)) AS origin, unnest(map_values(visits)) AS n, id"
            + " FROM "
            + source()
            + ") WHERE "
            + where;
    fetch("--select", select, "--where", where).succeeds();
    assertThat(pulled("origin, n, id"))
        .isNotEmpty()
        .isEqualTo(Oracle.rows("SELECT origin, n, id " + expected));
    assertThat(outputSchemas()).containsExactly(List.of("origin VARCHAR", "n BIGINT", "id BIGINT"));
    assertThat(
            command("head", "--select", select, "--where", where, "-n", 2, "--format", "csv")
                .succeeds()
                .lines())
        .hasSize(3);
    fetch(
            "--select",
            select,
            "--where",
            where,
            "--group-by",
            "home,origin",
            "--aggregate",
            "sum(n) AS n",
            "--overwrite")
        .succeeds();
    assertThat(pulled("*"))
        .isEqualTo(Oracle.rows("SELECT home, origin, sum(n) " + expected + " GROUP BY ALL"));
  }

  @Test
  void aColumnWinsOverAnAliasOfItsName() {
    putDays(1, 1, 12);
    fetch("--select", "upper(state) AS state, id", "--where", TENNESSEE).succeeds();
    assertThat(pulled("count(*)")).containsExactly("3");
    fetch(
            "--select",
            "upper(state) AS state, id AS n",
            "--where",
            "n > 1 OR " + TENNESSEE,
            "--overwrite")
        .exits(2, "both a column and an alias");
  }

  @Test
  void aListTestsAnExpressionOrAColumnThatLooksLikeOne() {
    service.putText(
        "2024-01-01", "a.csv", "cbg,size (m)\n010010201001,1\n470370165001,2\n471570042001,3\n");
    Path counties = write("k=v/counties.txt", "01001\n47157\n99999\n");
    assertThat(fetch("--in", "left(cbg, 5)=" + counties).succeeds().out())
        .contains("2 of 3 values matched");
    assertThat(pulled("cbg")).containsExactly("010010201001", "471570042001");
    fetch("--not-in", "if(cbg = '', '', cbg[:5])=" + counties, "--overwrite").succeeds();
    assertThat(pulled("cbg")).containsExactly("470370165001");
    assertThat(
            fetch(
                    "--in",
                    "size (m)=" + write("sizes.txt", "2\n3\n"),
                    "--aggregate",
                    "count(*) AS n",
                    "--overwrite")
                .succeeds()
                .out())
        .contains("2 of 2 values matched");
    assertThat(pulled("n")).containsExactly("2");
    fetch("--in", "left(cbg, 5)=" + write("short.txt", "1001\n"), "--overwrite")
        .exits(2, "--pad-list left(cbg, 5)=5");
    fetch(
            "--in",
            "left(cbg, 5)=" + temp.resolve("short.txt"),
            "--pad-list",
            "left(cbg, 5)=5",
            "--overwrite")
        .succeeds();
    assertThat(pulled("cbg")).containsExactly("010010201001");
  }
}
