package dev.winnow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Other programs, from the folder that the property {@code downstream.bin} names, read real
 * outputs.
 */
@Tag("downstream")
class DownstreamTest extends PullTest {
  private static final List<String> READERS =
      List.of("polars", "polars glob", "pyarrow", "pandas", "duckdb", "R");

  private final Map<String, List<String>> expected = new LinkedHashMap<>();

  private void pull(String query, Object... flags) {
    out = temp.resolve("out" + expected.size());
    service.putParquet("2024-01-01", "a", query);
    fetch(flags).succeeds();
    expected.put(out.toString(), Oracle.rows("SELECT id, p FROM " + source()));
  }

  private List<JsonNode> read(String program, String script) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(
        Path.of(
                Objects.requireNonNull(System.getProperty("downstream.bin"), "downstream.bin"),
                program)
            .toString());
    command.add("src/test/resources/downstream/" + script);
    command.addAll(expected.keySet());
    Process process =
        new ProcessBuilder(command).redirectError(temp.resolve("errors").toFile()).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(Files.readString(temp.resolve("errors"))).isZero();
    return new ObjectMapper().readerFor(JsonNode.class).<JsonNode>readValues(printed).readAll();
  }

  @Test
  @Timeout(300)
  void everyReaderGetsTheSameRows() throws Exception {
    for (String values : OutputTest.awkwardValues()) {
      // Each program has its own way to print these, and they are never stored in a folder's name.
      if (!values.matches(".*(TIMESTAMP|DOUBLE|1\\.50|\\[true).*")) {
        pull(
            "SELECT unnest(" + values + ") AS p, unnest(range(len(" + values + "))) AS id",
            "--partition-by",
            "p");
      }
    }
    pull("SELECT i AS id, 'row ' || i AS p FROM range(300) t(i)");
    pull("SELECT 1 AS id, 'x' AS p WHERE false", "--partition-by", "p");

    List<JsonNode> readings = new ArrayList<>(read("python", "read.py"));
    readings.addAll(read("Rscript", "read.R"));
    assertThat(readings).hasSize(expected.size() * READERS.size());
    for (JsonNode reading : readings) {
      List<String> rows =
          reading
              .path("rows")
              .valueStream()
              .map(row -> row.path("id").asText() + "|" + row.path("p").asText("∅"))
              .sorted()
              .toList();
      assertThat(rows)
          .as(reading.path("reader").asText())
          .isEqualTo(expected.get(reading.path("folder").asText()));
    }
  }
}
