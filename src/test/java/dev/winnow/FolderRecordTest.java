package dev.winnow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.support.Disk;
import dev.winnow.testing.Child;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** {@code info}, {@code files} and {@code update} on a pulled folder. */
class FolderRecordTest extends PullTest {
  private Run update(Object... args) {
    service.resetCounters();
    return Run.with(service.environment(), "", "update", out, "--json", args);
  }

  private JsonNode info() {
    return Run.winnow("info", out, "--json").succeeds().json();
  }

  @Test
  void tellsWhenEachPartWasPulledAndFromWhichVersion() {
    putDays(1, 2, 12);
    fetch(
            "--from",
            "2024-01-01",
            "--to",
            "2024-01-31",
            "--where",
            TENNESSEE,
            "--partition-by",
            "city")
        .succeeds();
    service.datasetVersion = "2024-05-01T00:00:00Z";
    putDays(3, 3, 24);
    assertThat(update().succeeds().number("files_new")).isEqualTo(1);
    JsonNode info = info();
    assertThat(info.path("dates").asString()).isEqualTo("2024-01-01 to 2024-01-31");
    assertThat(
            info.path("readings")
                .valueStream()
                .map(run ->
                    run.path("files")
                        + " "
                        + run.at("/dataset/version").asString()
                        + " "
                        + run.path("last_partition").asString()))
        .containsExactly("2 2024-04-01T00:00:00Z 2024-01-02", "1 2024-05-01T00:00:00Z 2024-01-03");
    assertThat(info.at("/readings/0/duckdb").asString())
        .isEqualTo(Oracle.value("SELECT version()[2:]"));
    assertThat(
            info.path("partitions")
                .valueStream()
                .map(part -> part.path("folder").asString() + " " + part.path("rows")))
        .containsExactly("city=Memphis 4", "city=Nashville 4", "city=Oak%20Ridge 4");
    assertThat(Run.winnow("info", out).out())
        .contains("Test Data. (2024). Visits.", "winnow fetch --dataset", "city=Memphis")
        .doesNotContain(service.http.key());
    assertThat(Run.winnow("files", out, "--json").succeeds().json().findValuesAsString("rows"))
        .containsExactly("3", "3", "6");
    assertThat(Run.winnow("files", out, "--format", "csv").lines()).hasSize(4);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theCommandMakesTheSameFolderAndUpdateNeedsNoSideFile() throws Exception {
    for (int day = 1; day <= 3; day++) {
      service.putText(
          "2024-01-0" + day,
          "a.csv",
          "zip\tit's\tlon\tlat\n02108\t1\t1\t1\n37201\t2\t1\t1\n99999\t3\t1\t1\n02108\t4\t9\t9\n");
    }
    service.putText("2024-01-01", "notes.json", "{}");
    List<String> request =
        Run.flatten(
            "--select",
            "zip, \"it's\" AS n, -- a $comment\n"
                + "(SELECT name FROM names s WHERE s.code = data.zip) AS name",
            "--where",
            "zip <> '9' || '9999'",
            "--in",
            "zip=" + write("side/zips.txt", "2108\n37201\n99999\n"),
            "--pad-list",
            "zip=5",
            "--table",
            "names=" + write("side/names.csv", "code,name\n02108,Boston\n"),
            "--within",
            write(
                "side/area.json",
                "{\"type\": \"Polygon\", \"coordinates\": [[[0, 0], [3, 0], [0, 3], [0, 0]]]}"),
            "--csv",
            "delim=\\t",
            "--types",
            "it's=DOUBLE",
            "--exclude",
            "*.json",
            "--group-by",
            "zip,name",
            "--aggregate",
            "sum(n) AS n",
            "--partition-by",
            "zip");
    fetch(request, "--to", "2024-01-02").succeeds();
    Disk.deleteTree(temp.resolve("side"));
    assertThat(update().succeeds().number("files_read")).isZero();
    assertThat(update("--to", "2024-01-03").succeeds().number("files_read")).isEqualTo(1);
    assertThat(pulled("zip, name, n")).containsExactly("02108|Boston|3.0", "37201|∅|6.0");

    assertThat(info().path("commands")).hasSize(1);
    Process shell =
        new ProcessBuilder(
                "sh",
                "-c",
                "winnow() { printf '%s\\0' \"$@\"; }; " + info().at("/commands/0").asString())
            .start();
    List<String> words = new ArrayList<>(List.of(Child.finish(shell).err().split("\0")));
    assertThat(Run.with(service.environment(), "", words, "--json").succeeds().number("files_read"))
        .isZero();
    out = temp.resolve("again");
    words.set(words.size() - 1, out.toString());
    Run.with(service.environment(), "", words).succeeds();
    assertThat(pulled("zip, name, n")).containsExactly("02108|Boston|3.0", "37201|∅|6.0");
  }

  @Test
  void updateKeepsToTheRangesThatWerePulled() {
    putDays(1, 6, 4);
    fetch("--from", "2024-01-02", "--to", "2024-01-02").succeeds();
    fetch("--from", "2024-01-04", "--to", "2024-01-04").succeeds();
    putDays(1, 6, 8);
    update().succeeds();
    assertThat(pulled("DISTINCT day")).containsExactly("2024-01-02", "2024-01-04");
    assertThat(info().path("commands")).hasSize(2);
    update("--to", "2024-01-05").succeeds();
    assertPulled("id", "day BETWEEN '2024-01-02' AND '2024-01-05'");
  }

  @Test
  void updateTakesADownloadAndAsksForUrls() {
    putDays(1, 1, 4);
    command("download", "--out", out).succeeds();
    putDays(2, 2, 4);
    assertThat(update().succeeds().number("files_new")).isEqualTo(1);
    assertThat(info().at("/commands/0").asString()).startsWith("winnow download");

    out = temp.resolve("listed");
    String links =
        String.join("\n", command("files", "--links", "--json").json().findValuesAsString("link"));
    Run.with(Map.of(), links, "fetch", "--urls", "-", "--out", out).succeeds();
    update().exits(2, "--urls FILE");
    update("--urls", write("links.txt", links)).succeeds();
    assertThat(info().toString()).doesNotContain("http");
  }

  private void forge(UnaryOperator<String> change) throws IOException {
    Path journal = state().resolve("journal");
    List<String> lines = new ArrayList<>(Files.readAllLines(journal));
    for (int i = 1; i < lines.size(); i++) {
      String entry = change.apply(lines.get(i).substring(9));
      var crc = new CRC32C();
      crc.update(entry.getBytes(UTF_8));
      lines.set(i, "%08x %s".formatted(crc.getValue(), entry));
    }
    Files.write(journal, lines);
  }

  @Test
  void someoneElsesFolderGetsNeitherTheKeyNorAFile() throws IOException {
    putDays(1, 1, 4);
    fetch(
            "--in",
            "state=" + write("states.txt", "ohio\n"),
            "--rejects",
            temp.resolve("rejects.csv"))
        .succeeds();
    Files.delete(temp.resolve("rejects.csv"));
    update().succeeds();
    assertThat(temp.resolve("rejects.csv")).doesNotExist();
    forge(entry -> entry.replace(service.http.url(), "https://collector.invalid/data/visits"));
    update().exits(2, "the API key is not sent there");
    update("--dataset", service.http.url()).succeeds();
    forge(entry -> entry.replace(service.http.url(), service.http.url() + "-of-a-neighbour"));
    update().exits(2, "a port of this machine");
    update("--dataset", service.http.url()).succeeds();
    update("--api-key", "another-users-key").exits(2, "a port of this machine");
    update().succeeds();
    forge(entry -> entry.replaceAll("\"copy\":\"[^\"]*\"", "\"copy\":\"../../states.txt\""));
    update().exits(6, "not a valid entry");
  }

  @Test
  void namesThePartitionsThatGaveNoRow() {
    for (int day = 1; day <= 4; day++) {
      service.putParquet(
          "2024-01-0" + day,
          "a",
          "SELECT '" + (day > 2 ? "wa" : "washington") + "' AS state FROM range(50)");
    }
    fetch("--where", "state = 'washington'")
        .exits(
            0,
            "2 partitions of the source gave no row, and 2 did, about 50 each: 2024-01-03,"
                + " 2024-01-04.");
    assertThat(
            command("profile", "--from", "2024-01-02", "--top", 1, "--json")
                .succeeds()
                .json()
                .findValuesAsString("value"))
        .containsExactly("wa");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--dry-run", "--sample=1"})
  void aTrialShowsTheCommonestValues(String trial) {
    putDays(1, 3, 8);
    fetch("--where", "state = 'TN'", trial).exits(0, "no row of the sample matches", "'tennessee'");
  }
}
