package dev.winnow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.TypedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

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

  private List<JsonNode> read(String program, String script, Collection<String> arguments)
      throws Exception {
    List<String> command = new ArrayList<>();
    command.add(
        Path.of(
                Objects.requireNonNull(System.getProperty("downstream.bin"), "downstream.bin"),
                program)
            .toString());
    command.add("src/test/resources/downstream/" + script);
    command.addAll(arguments);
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

    List<JsonNode> readings = new ArrayList<>(read("python", "read.py", expected.keySet()));
    readings.addAll(read("Rscript", "read.R", expected.keySet()));
    assertThat(readings).hasSize(expected.size() * READERS.size());
    for (JsonNode reading : readings) {
      List<String> rows =
          reading
              .path("rows")
              .valueStream()
              .map(row -> row.path("id").asString() + "|" + row.path("p").asString("∅"))
              .sorted()
              .toList();
      assertThat(rows)
          .as(reading.path("reader").asString())
          .isEqualTo(expected.get(reading.path("folder").asString()));
    }
  }

  /** Many distinct values get no dictionary, and each 32-bit column would overflow its deltas. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"i32, u32 | true", "i32 | false", "u32 | false"})
  @Timeout(300)
  void everyReaderDecodesJoinedRowGroups(String leftOut, boolean hasDeltas) throws Exception {
    String values =
"""
SELECT i AS id,
       (CASE WHEN i %% 2 = 0 THEN -2147483647 + i ELSE 2147483647 - i END)::INTEGER AS i32,
       (hash(i) >> 32)::UINTEGER AS u32,
       CASE WHEN i %% 7 > 0 THEN (hash(i) >> 1)::BIGINT * (1 - i %% 2 * 2) END AS i64,
       (i %% 65536 - 32768)::SMALLINT AS i16, (i / 4)::FLOAT AS f32, i / 8 AS f64,
       md5(i::VARCHAR)[:i %% 20] AS text, [i, NULL, -i] AS list,
       (i / 4)::DECIMAL(12, 2) AS money, DATE '1950-01-01' + i::INTEGER AS day,
       TIMESTAMP '2024-01-01' + to_seconds(i) AS moment
FROM range(%s, %s) t(i)
""";
    values = "SELECT * EXCLUDE (" + leftOut + ") FROM (" + values + ")";
    for (int part = 0; part < 4; part++) {
      service.putParquet(
          "2024-01-0" + (part + 1), "a", values.formatted(part * 20_000, (part + 1) * 20_000));
      fetch("--partition-by", "none").succeeds();
    }
    assertThat(
            Oracle.value(
                "SELECT count(DISTINCT row_group_id) FROM parquet_metadata('"
                    + out
                    + "/*.parquet')"))
        .isEqualTo("4");
    assertThat(
            Oracle.value(
                "SELECT bool_or(encodings LIKE '%DELTA%') FROM parquet_metadata('"
                    + out
                    + "/*.parquet')"))
        .isEqualTo(String.valueOf(hasDeltas));
    Path plain = write("plain.parquet", Oracle.parquet(values.formatted(0, 80_000)));
    List<String> pair = Run.flatten(plain, outputFiles());
    List<JsonNode> readings = new ArrayList<>(read("python", "same_table.py", pair));
    readings.addAll(read("Rscript", "same_table.R", pair));
    assertThat(readings)
        .hasSize(5)
        .allSatisfy(
            reading -> assertThat(reading.path("same").asBoolean()).as("%s", reading).isTrue());
  }

  @Test
  @Timeout(300)
  void everyReaderSeesEachTypeAsTheManualSays() throws Exception {
    Map<String, Map<String, String>> rowByFolder = new LinkedHashMap<>();
    TypedFiles.all()
        .forEach((type, sample) -> {
          out = temp.resolve("out" + rowByFolder.size());
          Run.winnow(
                  "fetch",
                  "--files",
                  write("a.parquet", sample.file().get()),
                  "--select",
                  "v",
                  "--out",
                  out)
              .succeeds();
          rowByFolder.put(out.toString(), TypedFiles.documented().get(type));
        });
    List<JsonNode> readings =
        new ArrayList<>(read("python", "column_types.py", rowByFolder.keySet()));
    readings.addAll(read("Rscript", "column_types.R", rowByFolder.keySet()));
    assertThat(readings).hasSize(rowByFolder.size() * 5);
    for (JsonNode reading : readings) {
      Map<String, String> row = rowByFolder.get(reading.path("folder").asString());
      assertThat(reading.path("type").asString())
          .as("%s in %s", row.get("Parquet"), reading.path("reader"))
          .isEqualTo(row.get(reading.path("reader").asString()));
    }
  }

  /** From the folders that the property {@code real.files} names, with commas between them. */
  @Test
  @Timeout(300)
  void filesOfOtherWritersGiveTheValuesThatPyarrowReads() throws Exception {
    List<Path> files =
        Stream.of(
                System.getProperty("real.files", "../shared/real-files,../shared/parquet-testing")
                    .split(","))
            .flatMap(folder -> filesIn(Path.of(folder)).stream())
            .filter(file -> file.toString().matches(".*\\.(parquet|csv\\.gz)"))
            .toList();
    assumeTrue(!files.isEmpty(), "needs files of other writers");
    List<String> pairs = new ArrayList<>();
    for (Path file : files) {
      out = temp.resolve("out" + pairs.size());
      Path saved = temp.resolve(pairs.size() + ".parquet");
      List<Run> runs =
          List.of(
              Run.winnow("fetch", "--files", file, "--out", out),
              Run.winnow("query", file, "FROM data", "--out", saved));
      if (file.endsWith("int96_from_spark.parquet")) {
        runs.forEach(run -> run.exits(6, "INT96 timestamp outside the years"));
      } else {
        runs.forEach(Run::succeeds);
        pairs.addAll(Run.flatten(file, outputFiles().get(0), file, saved));
      }
    }
    assertThat(read("python", "same_values.py", pairs))
        .hasSize(pairs.size() / 2)
        .allSatisfy(file -> assertThat(file.path("different")).as("%s", file).isEmpty());
  }

  /** Stars with a hole, some of which overlap, around these positions. */
  private static String starsAround(List<String> centres, double radius, Random random) {
    List<String> stars = new ArrayList<>();
    for (String centre : centres) {
      double[] at = Stream.of(centre.split("\\|", 2)).mapToDouble(Double::parseDouble).toArray();
      List<String> rings = new ArrayList<>();
      for (double size : new double[] {radius, radius / 4}) {
        List<String> ring = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
          double reach = size * (0.5 + random.nextDouble() / 2);
          ring.add(
              "[%s, %s]"
                  .formatted(
                      at[0] + reach * Math.cos(i * Math.PI / 6),
                      at[1] + reach * Math.sin(i * Math.PI / 6)));
        }
        ring.add(ring.get(0));
        rings.add(ring.toString());
      }
      stars.add(rings.toString());
    }
    return "{\"type\": \"MultiPolygon\", \"coordinates\": " + stars + "}";
  }

  /**
   * On made-up lines, and on the files in the folder that the property {@code overture.files}
   * names.
   */
  @Test
  @Timeout(300)
  void anAreaGivesWhatShapelyDoesAndGeopandasOpensIt() throws Exception {
    String lines =
        "SELECT i::VARCHAR AS id, format('LINESTRING ({0} {1}, {2} {1})', hash(i) % 9999 / 1e5,"
            + " hash(i, 1) % 9999 / 1e5, hash(i) % 9999 / 1e5 + 0.004)::GEOMETRY AS geometry FROM"
            + " range(5000) t(i)";
    List<Path> files = new ArrayList<>(List.of(write("lines.parquet", Oracle.parquet(lines))));
    filesIn(Path.of(System.getProperty("overture.files", "../shared/real-files/overture"))).stream()
        .filter(file -> file.toString().endsWith(".parquet"))
        .forEach(files::add);
    var random = new Random(1);
    List<String> cases = new ArrayList<>();
    for (Path file : files) {
      // Plain WKB stays that, unless the select list makes it a geometry.
      boolean isPlain = Oracle.columns("FROM '" + file + "'").contains("geometry BLOB");
      String select = isPlain ? "* REPLACE (st_geomfromwkb(geometry) AS geometry)" : "*";
      for (int i = 0; i < 4; i++) {
        List<String> centres =
            Oracle.rows(
                "SELECT unnest(regexp_extract(geometry::VARCHAR, '([-.\\d]+) ([-.\\d]+)', ['x', 'y'])) FROM (SELECT %s FROM '%s') ORDER BY hash(id, %s) LIMIT 3"
                    .formatted(select, file, i));
        Path area =
            write(cases.size() + ".geojson", starsAround(centres, 0.0006 * (i + 1), random));
        out = temp.resolve("out" + cases.size());
        Run.winnow("fetch", "--files", file, "--within", area, "--select", select, "--out", out)
            .succeeds();
        cases.addAll(Run.flatten(file, area, out));
      }
    }
    List<JsonNode> results = read("python", "within.py", cases);
    assertThat(results)
        .hasSize(4 * files.size())
        .allSatisfy(result -> {
          assertThat(result.path("same").asBoolean()).as("%s", result).isTrue();
          assertThat(result.path("crs").asString()).isEqualTo("OGC:CRS84");
          assertThat(result.path("rows").asLong())
              .isPositive()
              .isLessThan(result.path("of").asLong());
        });
    assertThat(results.stream().mapToLong(result -> result.path("crossing").asLong()).sum())
        .isGreaterThan(50);
  }
}
