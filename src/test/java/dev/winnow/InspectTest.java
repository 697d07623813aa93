package dev.winnow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.RandomFiles;
import dev.winnow.testing.Run;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The commands that look before a pull. */
class InspectTest extends PullTest {
  @ParameterizedTest
  @ValueSource(strings = {"info", "schema", "head"})
  void aFirstLookReadsOnePageAndOneFileAtMost(String name) {
    putDays(1, 30, 400);
    service.http.setPageSize(5);
    command(name).succeeds();
    assertThat(service.listings()).isEqualTo(1);
    assertThat(service.distinctFilesRequested()).hasSizeLessThanOrEqualTo(1);
  }

  @Test
  void infoTellsSizeDatesAndCitation() {
    putDays(1, 3, 8);
    assertThat(command("info").succeeds().out())
        .contains(
            "Test Visits",
            "3 files",
            "2024-01-01 to 2024-01-03, by day of DAY",
            "10.0000/visits",
            "Test Data. (2024).");
    assertThat(command("info", "--json").number("bytes")).isEqualTo(service.bytesStored());
  }

  @Test
  void filesShowsLinksOnlyWhenAsked() {
    int size = putDays(1, 3, 8).get(1).bytes().length;
    assertThat(command("files", "--from", "2024-01-02").succeeds().out())
        .contains("2024-01-02", "2 files")
        .doesNotContain("2024-01-01", "secret");
    assertThat(command("files", "--json").out()).doesNotContain("link");
    assertThat(command("files", "--format", "csv", "--links").lines().get(2))
        .startsWith("2024-01-02,data.snappy.parquet," + size + ",")
        .contains("secret=");
  }

  @Test
  void schemaShowsWhatTakesTheBytes() {
    putDays(1, 1, 30_000);
    JsonNode columns = command("schema", "--json").succeeds().json().path("columns");
    assertThat(columns.findValuesAsString("type"))
        .containsExactly("DATE", "BIGINT", "VARCHAR", "VARCHAR", "VARCHAR");
    assertThat(columns.get(4).path("share").asDouble()).isBetween(0.9, 1.0);
    assertThat(service.filesRequested).hasSize(1);
    fetch().succeeds();
    assertThat(Run.winnow("schema", out).succeeds().out())
        .containsPattern("notes +VARCHAR +(9\\d\\.\\d|100\\.0)%");
  }

  @Test
  void headGoesOnThroughTheFilesUntilItHasEnoughRows() {
    putDays(1, 9, 8);
    List<String> lines =
        command(
                "head",
                "--select",
                "day, state",
                "--where",
                "day >= '2024-01-03' AND " + TENNESSEE,
                "-n",
                "3",
                "--format",
                "csv")
            .succeeds()
            .lines();
    assertThat(lines)
        .hasSize(4)
        .startsWith("day,state")
        .filteredOn(line -> line.endsWith(",tennessee"))
        .hasSize(3);
    assertThat(service.distinctFilesRequested()).hasSizeLessThan(9);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.csv.gz"})
  void headAndSchemaReadOnlyTheStartOfALargeCsv(String name) {
    String text =
        IntStream.range(0, 150_000)
            .mapToObj(i -> i + ",\"" + RandomFiles.padding(i).substring(0, 40) + "\n\"\n")
            .collect(Collectors.joining("", "id,note\n", ""));
    service.put(null, name, name.endsWith("gz") ? CsvTest.gzip(text) : text.getBytes(UTF_8));
    assertThat(command("head", "--json").succeeds().json().findValuesAsString("id"))
        .hasSize(10)
        .startsWith("0", "1");
    assertThat(command("schema").succeeds().out()).containsPattern("id +BIGINT");
    assertThat(service.filesRequested).hasSize(2);
    assertThat(service.bytesServed.get()).isLessThan(1_100_000);
  }

  @Test
  void aDryRunWritesNothingAndItsEstimatesAreNear() {
    putDays(1, 30, 2_000);
    Object[] request = {"--select", "id, city", "--where", TENNESSEE};
    assertThat(fetch(request, "--dry-run").succeeds().out())
        .contains("3 of 5: id, state, city", "WHERE (" + TENNESSEE + ")", "Estimates", "is free");
    Run estimate = fetch(request, "--dry-run", "--json");
    assertThat(temp).isEmptyDirectory();
    assertThat(service.distinctFilesRequested()).hasSize(3);
    Run real = fetch(request, "--json");
    assertThat(estimate.number("estimated_rows"))
        .isBetween(real.number("rows") - 100, real.number("rows") + 100);
    assertThat(estimate.number("estimated_bytes_transferred"))
        .isBetween(real.number("bytes_transferred") / 3, real.number("bytes_transferred") * 3);
    assertThat(fetch(request, "--dry-run", "--json").number("files_to_read")).isZero();
  }

  @Test
  void profileIsExactOnLocalDataAndSaysWhenItIsASample() {
    Object csv = write("a.csv", "city,n\nMemphis,3\nMemphis,\nAkron,10\n");
    JsonNode columns = Run.winnow("profile", csv, "--json").succeeds().json().path("columns");
    assertThat(columns.get(0).path("commonest").toString())
        .isEqualTo("[{\"value\":\"Memphis\",\"count\":2},{\"value\":\"Akron\",\"count\":1}]");
    assertThat(columns.get(1).toString())
        .contains("\"nulls\":1,\"distinct\":2,\"min\":\"3\",\"max\":\"10\"");
    assertThat(Run.inTerminal(Map.of(), "profile", csv, "--select", "city").out())
        .contains("Memphis  2  " + "█".repeat(20))
        .doesNotContain("BIGINT");
    putDays(1, 9, 8);
    assertThat(command("profile").exits(0, "sample").out()).startsWith("24 rows in the sample");
  }

  @Test
  void thePostgresTableIsMeasured() {
    Object file =
        write(
            "My Sales.parquet",
            Oracle.parquet(
                "FROM (VALUES ('é€', 1200.5::DECIMAL(18,3), 0.25::DOUBLE, pi(), [1]), (NULL, -3.25,"
                    + " 12, 1, NULL)) t(\"a \"\"b\", price, rate, angle, list)"));
    assertThat(Run.winnow("schema", file, "--postgres").succeeds().lines())
        .containsExactly(
            "CREATE TABLE \"my_sales\" (",
            "  \"a \"\"b\" VARCHAR(2),",
            "  \"price\" NUMERIC(6,2),",
            "  \"rate\" NUMERIC(4,2),",
            "  \"angle\" DOUBLE PRECISION,",
            "  \"list\" TEXT",
            ");");
  }

  @Test
  void textFromAServerCannotSteerTheTerminal() {
    service.putParquet("\u001b[2J", "\u001b]0;x", "SELECT chr(27) || '[31m' AS \"\u001b[1m\"");
    for (String name : List.of("info", "files", "schema", "head", "profile")) {
      Run run = command(name).succeeds();
      assertThat(run.out() + run.err()).doesNotContain("\u001b").contains("\\u001b");
    }
  }
}
