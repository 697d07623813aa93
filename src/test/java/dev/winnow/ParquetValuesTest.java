package dev.winnow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PagedFile;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.TypedFiles;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB's view of a Parquet file is held against the file's own. */
class ParquetValuesTest extends PullTest {
  private Path put(String key, byte[] bytes) {
    service.put(key, "a.parquet", bytes);
    return write("local/" + key + ".parquet", bytes);
  }

  private Path put(String key, String query) {
    return put(key, Oracle.parquet(query));
  }

  private static Run query(Path path, String sql, Object... flags) {
    return Run.winnow("query", path, sql, "--format", "csv", flags);
  }

  @Test
  void aDecimalOfMoreThan38DigitsIsRoundedOnlyOnRequest() {
    byte[] tenth = new byte[32];
    byte[] digits = BigInteger.TEN.pow(37).toByteArray();
    System.arraycopy(digits, 0, tenth, 32 - digits.length, digits.length);
    Path file =
        put(
            null,
            TypedFiles.column(
                    Type.FIXED_LEN_BYTE_ARRAY, LogicalType.DECIMAL(new DecimalType(38, 76)), tenth)
                .write(1));
    fetch().exits(6, "38 digits", "--types \"v=DOUBLE\"");
    fetch("--types", "v=VARCHAR").exits(6, "38 digits");
    query(file, "FROM data").exits(6, "38 digits");
    assertThat(query(file, "SELECT count(*) FROM data").succeeds().lines()).endsWith("1");
    assertThat(
            query(file, "SELECT round(v, 9) FROM data", "--types", "v=DOUBLE").succeeds().lines())
        .endsWith("0.1");
    fetch("--types", "v=DOUBLE").succeeds();
    assertThat(pulled("round(v, 9)")).containsExactly("0.1");
  }

  private static byte[] int96(byte[]... values) {
    return TypedFiles.column(Type.INT96, null, (Object[]) values).write(values.length);
  }

  @Test
  void int96KeepsItsNanosecondsOrStopsThePull() {
    LocalDate day = LocalDate.of(2024, 1, 1);
    put("a", int96(TypedFiles.int96(day, 1000)));
    put("b", int96(TypedFiles.int96(day, 1001)));
    fetch().succeeds();
    assertThat(pulled("nanosecond(v)")).containsExactly("1000", "1001");
    fetch("--where", "v > '2024-01-01'", "--overwrite").exits(6, "00.000001001", "--types");
    fetch("--where", "nanosecond(v) = 1001", "--types", "v=TIMESTAMP_NS", "--overwrite").succeeds();
    assertThat(pulled("nanosecond(v)")).containsExactly("1001");
    for (byte[] file :
        List.of(
            int96(TypedFiles.int96(day, 1), TypedFiles.int96(day.withYear(9999), 0)),
            int96(TypedFiles.int96(day.withYear(-300_000), 0)))) {
      query(put("b", file), "FROM data").exits(6, "INT96");
      fetch("--overwrite").exits(6, "b/a.parquet", "INT96");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10_000, -300_000, 300_000})
  void anInt96YearOutOfRangeRefusesOnlyItsColumn(int year) {
    LocalDate day = LocalDate.of(2024, 1, 1);
    Path file =
        put(
            "a",
            new PagedFile()
                .optional("sound", Type.INT96, 0, row -> TypedFiles.int96(day, 0))
                .optional("far", Type.INT96, 0, row -> TypedFiles.int96(day.withYear(year), 0))
                .write(1));
    query(file, "SELECT far FROM data").exits(6, "far", "outside the years");
    assertThat(query(file, "SELECT sound FROM data").succeeds().out()).contains("2024-01-01");
    fetch("--select", "sound").succeeds();
    assertThat(pulled("year(sound)")).containsExactly("2024");
    fetch("--overwrite").exits(6, "\"far\"", "outside the years");
  }

  @Test
  void nanosecondsInUtcAreDatesLikeAnyOthers() {
    put(
        "2024-01",
        "SELECT (TIMESTAMPTZ '2024-01-01' + to_days(i::INT))::TIMESTAMPTZ_NS AS day FROM range(31)"
            + " t(i)");
    put("2024-02", "SELECT TIMESTAMPTZ '2024-02-01' AS day");
    fetch("--from", "2024-01-29").succeeds();
    assertThat(pulled("count(*)")).containsExactly("4");
    assertThat(outputSchemas()).containsExactly(List.of("day TIMESTAMPTZ_NS"));
  }

  @Test
  void wholeNumbersAreIntegersForAsLongAsTheyFit() {
    Path file = put("a", "SELECT 62::DECIMAL(38, 0) AS n");
    fetch("--where", "n > 1").succeeds();
    assertThat(outputSchemas()).containsExactly(List.of("n BIGINT"));
    put("b", "SELECT 9223372036854775808::DECIMAL(38, 0) AS n");
    fetch("--where", "n > 1").succeeds();
    assertThat(outputSchemas()).containsExactly(List.of("n DECIMAL(38,0)"));
    assertThat(pulled("n")).containsExactly("62", "9223372036854775808");
    out = temp.resolve("declared");
    Run.winnow(
            "fetch",
            "--files",
            file,
            "--select",
            "n AS m",
            "--where",
            "n > 1",
            "--types",
            "n=DECIMAL(38,0)",
            "--out",
            out)
        .succeeds();
    assertThat(outputSchemas()).containsExactly(List.of("m DECIMAL(38,0)"));
    for (String target : List.of("sum.parquet", "sum")) {
      Run.winnow(
              "query", file, "SELECT sum(n::INT) AS total FROM data", "--out", temp.resolve(target))
          .succeeds();
      assertThat(Oracle.columns("FROM '" + filesIn(temp.resolve(target)).get(0) + "'"))
          .containsExactly("total BIGINT");
    }
  }

  static List<Consumer<FileMetaData>> unsoundFooters() {
    return List.of(
        footer -> bound(footer, "z", "a"),
        footer -> bound(footer.setCreated_by("parquet-mr version 1.7.0 (build x)"), "x", "z"),
        footer -> bound(footer.setColumn_orders(List.of()), "x", "z"));
  }

  private static ColumnMetaData firstChunkOf(FileMetaData footer) {
    return footer.row_groups.get(0).columns.get(0).meta_data;
  }

  private static void bound(FileMetaData footer, String min, String max) {
    firstChunkOf(footer)
        .setStatistics(
            new org.apache.parquet.format.Statistics()
                .setMin_value(min.getBytes(UTF_8))
                .setMax_value(max.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("unsoundFooters")
  void statisticsThatAreNoBoundsSkipNothing(Consumer<FileMetaData> edit) {
    var file = new PagedFile().optional("v", Type.BYTE_ARRAY, 0, PagedFile.inTurn("a", "m", "z"));
    file.editFooter = edit;
    Path local = put(null, file.write(3));
    fetch("--where", "v = 'm'").succeeds();
    assertThat(pulled("v")).containsExactly("m");
    assertThat(query(local, "FROM data WHERE v = 'm'").succeeds().lines())
        .containsExactly("v", "m");
  }

  @Test
  void aPageThatFailsItsChecksumIsFetchedOnceMore() {
    var file = new PagedFile().optional("id", Type.INT64, 0, row -> (long) row);
    file.checksums = true;
    byte[] sound = file.write(50_000);
    byte[] bytes = sound.clone();
    bytes[5000] ^= 1;
    service.put(null, "a.parquet", bytes);
    fetch().exits(6, "a.parquet", "fails its checksum");
    assertThat(service.bytesServed.get()).isBetween(bytes.length + 1L, bytes.length + 20_000L);
    service.resetCounters();
    service.onFile =
        exchange -> {
          if (service.bytesServed.get() >= bytes.length - 4) {
            bytes[5000] = sound[5000];
          }
          return false;
        };
    fetch().succeeds();
    assertSame(pulled("id"), Oracle.rows("FROM range(50000)"));
  }

  private static String geo(String version, String members) {
    return "{\"version\":\""
        + version
        + "\",\"primary_column\":\"v\",\"columns\":{\"v\":{\"encoding\":\"WKB\""
        + members
        + "}}}";
  }

  static List<Arguments> geometries() {
    String types = ",\"geometry_types\":[]";
    String albers =
        "{\"type\":\"ProjectedCRS\",\"name\":\"Albers\",\"id\":{\"authority\":\"EPSG\",\"code\":5070}}";
    return List.of(
        Arguments.of(null, geo("1.1.0", types), "∅|∅|[1.0,2.0,1.0,2.0]"),
        Arguments.of(null, geo("0.4.0", ",\"geometry_type\":\"Point\""), "∅|∅|[1.0,2.0,1.0,2.0]"),
        Arguments.of(null, geo("1.0.0", types + ",\"crs\":null"), "null|∅|[1.0,2.0,1.0,2.0]"),
        Arguments.of(
            null, geo("1.0.0", types + ",\"crs\":" + albers), "\"Albers\"|∅|[1.0,2.0,1.0,2.0]"),
        Arguments.of(
            null,
            geo("1.0.0", types + ",\"edges\":\"spherical\",\"crs\":" + albers),
            "\"Albers\"|spherical|∅"),
        Arguments.of(
            LogicalType.GEOMETRY(new GeometryType().setCrs("srid:5070")),
            null,
            "\"srid:5070\"|∅|[1.0,2.0,1.0,2.0]"),
        Arguments.of(LogicalType.GEOGRAPHY(new GeographyType()), null, "∅|spherical|∅"));
  }

  @ParameterizedTest
  @MethodSource("geometries")
  void geometryKeepsItsMeaningThroughMergesAndQueries(
      LogicalType logical, String metadata, String meaning) {
    byte[] bytes = TypedFiles.geometry(logical, metadata);
    for (String key : List.of("a", "b", "c")) {
      put(key, bytes);
      fetch("--partition-by", "none").succeeds();
    }
    List<Path> files = new ArrayList<>(outputFiles());
    for (Path data : List.of(out, temp.resolve("local"))) {
      files.add(temp.resolve(files.size() + ".parquet"));
      Run.winnow("query", data, "FROM data", "--out", files.get(files.size() - 1)).succeeds();
    }
    for (Path file : files) {
      assertThat(
              Oracle.rows(
                  "SELECT coalesce(json_extract(c,  '$.crs.name'), json_extract(c, '$.crs')), c ->> 'edges', json_extract(c, '$.bbox') FROM (SELECT decode(value)::JSON -> 'columns' -> 'v' AS c FROM parquet_kv_metadata('%s'))"
                      .formatted(file)))
          .containsExactly(meaning);
    }
    assertThat(pulled("v")).containsExactly("POINT (1 2)", "POINT (1 2)", "POINT (1 2)");
    fetch("--select", "id", "--overwrite").succeeds();
  }

  private static byte[] twins(String first, String second) {
    return new PagedFile()
        .optional(first, Type.BYTE_ARRAY, 0, row -> first)
        .optional(second, Type.BYTE_ARRAY, 0, row -> second)
        .optional("id", Type.INT64, 0, row -> 1L)
        .write(1);
  }

  @Test
  void columnsThatDifferOnlyInCaseNeverChangePlaces() {
    put("a", twins("name", "NAME"));
    put("c", twins("name", "NAME"));
    fetch().succeeds();
    put("b", twins("NAME", "name"));
    fetch().exits(6, "b/a.parquet", "only in case");
    assertThat(pulled("DISTINCT name, NAME_1")).containsExactly("name|NAME");
    query(temp.resolve("local"), "FROM data").exits(6, "only in case");
    fetch("--select", "* EXCLUDE (name, NAME_1)", "--overwrite").succeeds();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "b", "c"})
  void aFilteredColumnUnderAnotherNameStopsThePullUntilTheFilterAllowsForIt(String odd) {
    List.of("a", "b", "c")
        .forEach(key ->
            put(
                key,
                "SELECT 'x' AS "
                    + (key.equals(odd) ? "BRAND" : "brands")
                    + ", '"
                    + key
                    + "' AS k"));
    fetch("--where", "brands = 'x'").exits(6, "coalesce(", "--types");
    fetch(
            "--where",
            "coalesce(\"brands\", \"BRAND\") = 'x'",
            "--types",
            "BRAND=VARCHAR",
            "--overwrite")
        .succeeds();
    assertThat(pulled("k")).containsExactly("a", "b", "c");
  }

  @Test
  void aColumnOrFieldThatOnlyAMiddleFileHasIsDeclaredAndTheOthersAreCounted() {
    put("a", "SELECT 1 AS id, {'x': 1} AS s");
    put("b", "SELECT 2 AS id, {'x': 1, 'y': 5} AS s, 7 AS rare");
    put("c", "SELECT 3 AS id, {'x': 1} AS s");
    fetch("--where", "rare = 7").exits(2, "declare it with --types");
    fetch("--where", "rare = 7", "--types", "rare=INT").exits(0, "\"rare\" in 2 files");
    assertThat(pulled("id")).containsExactly("2");
    fetch("--where", "s.y = 5", "--overwrite").exits(2, "--types");
    fetch("--where", "s.y = 5", "--types", "s=STRUCT(x INT, y INT)", "--overwrite").succeeds();
    assertThat(pulled("id")).containsExactly("2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "1.891|DECIMAL(38,2)|",
        "1.891::DECIMAL(38,3)|DECIMAL(38,2)|",
        "'1.891'|DECIMAL(38,2)|",
        "1.891::DOUBLE|DECIMAL(38,2)|",
        "'12345678901234567.891'|DECIMAL(38,2)|",
        "1.890|DECIMAL(38,2)|1.89",
        "[1.891]|DECIMAL(38,2)[]|",
        "1.5|INTEGER|",
        "'2024-01-01 10:00:00.123456789'|TIMESTAMP|",
        "TIMESTAMP_NS '2024-01-01 10:00:00.123456789'|TIMESTAMP|",
        "'2024-01-01 10:00:00.5'|TIMESTAMP_S|",
        "'2024-01-01 10:00:00-05:00'|TIMESTAMP|",
        "'2024-01-01T10:00:00Z'|TIMESTAMP|2024-01-01 10:00:00",
        "'2024-01-01 00:00:00+02'|DATE|",
        "'2024-01-01 23:00:00.000 -0800'|TIMESTAMPTZ|2024-01-02 07:00:00+00",
        "'2024-01-01 10:00:00'|TIME|",
        "TIMESTAMP '2024-01-01 10:00:00'|TIME|",
        "'10:00'|TIME|10:00:00",
        "encode('é')|VARCHAR|é",
        "unhex('ff')|VARCHAR|",
        "'NA'|INTEGER|"
      })
  void aDeclaredTypeCutsNothingOff(String value, String type, String held) {
    Path file = put(null, "SELECT " + value + " AS v");
    for (String where : List.of("true", "v IS NOT NULL")) {
      fetch("--types", "v=" + type, "--where", where, "--overwrite").exits(held == null ? 6 : 0);
      assertThat(held == null ? outputFiles() : pulled("v"))
          .isEqualTo(held == null ? List.of() : List.of(held));
    }
    query(file, "FROM data", "--types", "v=" + type).exits(held == null ? 6 : 0);
  }

  @Test
  void aNullCountThatContradictsTheBoundsLosesNoValue() {
    var file = new PagedFile().optional("v", Type.INT32, 0, row -> row % 2 == 0 ? 1 : null);
    file.editFooter =
        footer ->
            firstChunkOf(footer)
                .setStatistics(
                    new org.apache.parquet.format.Statistics()
                        .setMin_value(PagedFile.bytesOf(1))
                        .setMax_value(PagedFile.bytesOf(1))
                        .setNull_count(2000));
    Run run =
        Run.winnow(
                "query",
                write("a.parquet", file.write(2000)),
                "SELECT count(v) AS n FROM data",
                "--json")
            .succeeds();
    assertThat(run.json().get(0).get("n").asInt()).isEqualTo(1000);
  }
}
