package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.source.dewey.DatasetAddress;
import dev.winnow.testing.Child;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest extends PullTest {
  private final Map<String, String> environment = new HashMap<>();

  private Run withConfig(String toml, Object... args) {
    environment.putIfAbsent("DEWEY_API_KEY", service.http.key());
    return Run.with(
        environment,
        "",
        "fetch",
        "--out",
        out,
        "--config",
        write("winnow.toml", toml.replace("URL", service.http.url())),
        args);
  }

  @Test
  void flagsBeatTheDatasetsTableWhichBeatsTheTopOfTheFile() {
    putDays(1, 4, 8);
    String toml =
        """
        \uFEFFdataset = "mine"
        from = 2024-01-01
        to = 2024
        Max_Connections = 2

        [datasets.mine]
        dataset = "URL"
        from = 2024-01-02
        select = ["id", "city", "day"]
        where = "id < 0"
        partition-by = ["city"]
        types = { id = "VARCHAR" }
        json = true
        """;
    assertThat(
            withConfig(toml.replace("\n", "\r\n"), "--where", TENNESSEE).succeeds().number("rows"))
        .isEqualTo(6);
    assertPulled("id, city", TENNESSEE + " AND day > '2024-01-01'");
    assertThat(outputSchemas().get(0)).containsExactly("id VARCHAR", "day DATE");
    assertThat(
            Run.winnow("head", out, "--config", temp.resolve("winnow.toml"), "--format", "csv")
                .succeeds()
                .lines())
        .hasSize(7);
  }

  @Test
  void theEnvironmentBeatsTheFile() {
    putDays(1, 1, 8);
    environment.put("WINNOW_DATASET", service.http.url());
    withConfig("files = 'none/*.csv'\napi-key = 'wrong'").succeeds();
    assertPulled("id", "true");
  }

  @Test
  void theWorkingFoldersFileIsFoundBeforeTheUsers() throws Exception {
    putDays(1, 1, 8);
    write("home/.config/winnow/winnow.toml", "dataset = 'demo'");
    environment.putAll(
        Map.of("HOME", temp.resolve("home").toString(), "DEWEY_API_KEY", service.http.key()));
    assertThat(Run.with(environment, "", "files", "--to", "2024-01").out())
        .contains("visits.snappy.parquet");
    write(
        "winnow.toml", "dataset = 'mine'\n[datasets.mine]\ndataset = '" + service.http.url() + "'");
    Child.finish(Child.command(environment, "fetch").directory(temp.toFile()).start()).succeeds();
    assertThat(temp.resolve("mine/partition_key=2024-01-01")).isDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dataset = 'https://collector.invalid/api/v1/external/data/x'",
        "dataset = 'https://" + DatasetAddress.HOST + ".collector.invalid/api/v1/external/data/x'",
        "datasets.prj_a__fldr_b.dataset = 'https://collector.invalid/data/x'"
      })
  void someoneElsesFileCannotCollectTheKey(String toml) {
    withConfig(
            toml,
            toml.startsWith("datasets")
                ? new Object[] {"--dataset", "prj_a__fldr_b"}
                : new Object[0])
        .exits(2, "the API key is not sent", "--dataset https://");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "were = 'x'|Did you mean \"where\"",
        "from = 2024/01/05|at line 1",
        "overwrite = 'maybe'|true or false",
        "retries = 'many'|winnow.toml",
        "max-bytes = '5 bananas'|not a size",
        "retry-for = 'a while'|not a duration",
        "httpfs-extension = 'x'|cannot be set",
        "datasets = 'x'|table of its own"
      })
  void aWrongSettingIsNamed(String toml, String message) {
    withConfig(toml, "--dataset", "demo").exits(2, message);
  }

  @Test
  void theExampleFileIsValid() {
    Run.winnow("fetch", "--config", Path.of("config/winnow.toml"), "--out", out).succeeds();
    assertThat(pulled("DISTINCT state")).containsExactly("tennessee");
  }

  @Test
  void aWrongCommandLinePointsToTheRightOne() {
    assertThat(Run.winnow("--help").succeeds().out()).contains("fetch", "verify", "Exit codes");
    assertThat(Run.winnow("query", "--help").succeeds().out()).contains("--partition-by");
    Run.winnow("fech").exits(2, "Did you mean \"fetch\"");
    Run.winnow("fetch", "--wher", "x").exits(2, "Did you mean \"--where\"");
    Run.winnow("fetch", "--out", out).exits(2, "no source");
    Run.winnow("fetch", "--dataset", "demo", "--where", "city = 'Montr\uFFFDal'")
        .exits(2, "locale");
  }
}
