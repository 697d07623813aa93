package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --bbox} and {@code --within}. Shapely is their oracle in {@link DownstreamTest}. */
class AreaTest extends PullTest {
  /** A square with a hole, a square that overlaps it, and a triangle far away. */
  private static final String AREA =
      """
      {"type": "FeatureCollection", "features": [
        {"type": "Feature", "properties": null, "geometry": {"type": "MultiPolygon", "coordinates": [
          [[[0, 0], [10, 0], [10, 10], [0, 10], [0, 0]], [[2, 2], [2, 6], [6, 6], [6, 2], [2, 2]]],
          [[[8, 8], [12, 8], [12, 12], [8, 12], [8, 8]]]]}},
        {"type": "Feature", "geometry": null},
        {"type": "Feature", "geometry": {"type": "Point", "coordinates": [50, 50]}},
        {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [[[-90, -40, 7], [-80, -40, 7], [-90, -30, 7], [-90, -40, 7]]]}}]}
      """;

  private static final String SHAPES =
      """
      (VALUES ('in', 'POINT (1 1)'), ('edge', 'POINT (10 5)'), ('overlap', 'POINT (9 9)'), ('far', 'POINT Z (-89 -39 3)'),
              ('crossing', 'LINESTRING (-5 1, 15 1)'), ('around', 'POLYGON ((-20 -20, 20 -20, 20 20, -20 20, -20 -20))'),
              ('one part', 'GEOMETRYCOLLECTION (POINT (50 50), POINT (11 11))'),
              ('out: hole', 'POLYGON ((3 3, 4 3, 4 4, 3 3))'), ('out: corner', 'POINT (-81 -31)'), ('out: label', 'POINT (50 50)'),
              ('out: empty', 'POINT EMPTY'), ('out: null', NULL)) t(name, shape)\
      """;

  /** Points on a line from the south-west to the north-east, each with a long note. */
  private static final String LINE =
      "(SELECT i AS id, -100 + i / 1000 AS x, -50 + i / 2000 AS y, sha256(i::VARCHAR) AS note FROM"
          + " range(100000) t(i))";

  private Run pull(String query, Object... args) {
    service.putParquet(null, "a", query);
    return fetch(args);
  }

  private static byte[] withGeo(String query, String column) {
    return Oracle.parquet(
        query,
        ", ROW_GROUP_SIZE 10000, KV_METADATA {geo: '{\"version\": \"1.1.0\", \"primary_column\":"
            + " \"g\", \"columns\": {\"g\": {\"encoding\": \"WKB\", \"geometry_types\": []"
            + column
            + "}}}'}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "shape::GEOMETRY AS g",
        "shape AS POLYGON_WKT",
        "'SRID=4326;' || shape AS wkt",
        "st_aswkb(shape::GEOMETRY) AS geometry",
        "hex(st_aswkb(shape::GEOMETRY)) AS geom"
      })
  void keepsWhatTouchesThePolygons(String column) {
    pull(
            "SELECT name, " + column + " FROM " + SHAPES,
            "--within",
            write("area.geojson", AREA),
            "--select",
            "name")
        .exits(0, "leaves out 1 other shape");
    assertThat(pulled("name"))
        .containsExactlyInAnyOrder(
            "in", "edge", "overlap", "far", "crossing", "around", "one part");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"DOUBLE", "FLOAT", "DECIMAL(9, 6)", "DECIMAL(5, 1)", "INTEGER", "VARCHAR"})
  void aPairOfCoordinatesIsTestedExactly(String type) {
    String points =
        "SELECT i AS id, ((i %% 41) / 10 - 2)::%s AS Longitude, nullif((i // 41) / 10 + 30, 31)::%<s AS LATITUDE FROM range(1681) t(i)"
            .formatted(type);
    pull(points, "--bbox", "-1.1,30.3,0.7,32").exits(0, "taken from Longitude,LATITUDE");
    assertPulled(
        "id",
        "longitude::DOUBLE BETWEEN -1.1::DOUBLE AND 0.7::DOUBLE AND latitude::DOUBLE BETWEEN"
            + " 30.3::DOUBLE AND 32");
  }

  @Test
  void worksOnCsvAndOnLocalData() {
    Path file = write("places.csv", "name,lat,lng\nin,1.5,1\nblank,,\nhole,3,3\n");
    Run.winnow("fetch", "--files", file, "--within", write("area.geojson", AREA), "--out", out)
        .succeeds();
    assertThat(pulled("name")).containsExactly("in");
    assertThat(
            Run.winnow("head", file, "--bbox", "[2, 2, 4, 4]", "--format", "csv")
                .succeeds()
                .lines())
        .containsExactly("name,lat,lng", "hole,3.0,3");
  }

  @Test
  void aBoxMayCrossTheAntimeridian() {
    pull("SELECT unnest([179.5, -179.5, 0, 170]) AS lon, 0 AS lat", "--bbox", "179,-1,-179,1")
        .succeeds();
    assertPulled("lon", "abs(lon) > 179");
  }

  @Test
  void coordinatesPruneRowGroups() {
    service.put(null, "a.parquet", Oracle.parquet("FROM " + LINE, ", ROW_GROUP_SIZE 10000"));
    fetch("--bbox", "-65,-40,-64,0", "--geometry", "x,y").succeeds();
    assertPulled("id, note", "x BETWEEN -65 AND -64");
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() / 7);
  }

  /** The first feature starts far outside the area, so a test of one corner would lose it. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDeclaredCoveringPrunesAndLosesNothingThatCrosses(boolean declared) {
    String lines =
        "SELECT id, st_aswkb(('LINESTRING (' || x || ' ' || y || ', ' || east || ' ' || y ||"
            + " ')')::GEOMETRY) AS g, {xmin: x::FLOAT, ymin: y::FLOAT, xmax: east::FLOAT, ymax:"
            + " y::FLOAT} AS box FROM (SELECT *, CASE WHEN id = 0 THEN 0 ELSE x + 0.0001 END AS"
            + " east FROM "
            + LINE
            + ")";
    String covering =
        Stream.of("xmin", "ymin", "xmax", "ymax")
            .map(side -> "\"%s\": [\"box\", \"%<s\"]".formatted(side))
            .collect(Collectors.joining(", ", ", \"covering\": {\"bbox\": {", "}}"));
    service.put(null, "a.parquet", withGeo(lines, declared ? covering : ""));
    fetch("--bbox", "-65,-60,-64,0", "--select", "id, g").succeeds();
    assertPulled("id", "id = 0 OR id BETWEEN 35000 AND 36000");
    assertThat(service.bytesServed.get() < service.bytesStored() / 4).isEqualTo(declared);
    assertThat(outputSchemas().get(0).get(1)).startsWith("g GEOMETRY");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "POINT (1 1)           | , \"crs\": {\"type\": \"ProjectedCRS\", \"name\": \"Mercator\","
            + " \"id\": {\"authority\": \"EPSG\", \"code\": 3857}} | 2 | EPSG:3857",
        "POINT (1 1)           | , \"crs\": {\"type\": \"GeographicCRS\", \"name\": \"WGS 84\","
            + " \"id\": {\"authority\": \"EPSG\", \"code\": 4326}} | 0 | taken from g",
        "POINT (1 1)           | , \"crs\": null | 0 | taken from g",
        "POINT (500000 400000) | , \"crs\": null | 6 | another reference system",
        "POINT (1 1)           | , \"edges\": \"spherical\" | 0 | taken from g",
        "LINESTRING (0 0, 9 9) | , \"edges\": \"spherical\" | 6 | follow the sphere"
      })
  void refusesAnotherReferenceSystem(String shape, String metadata, int exit, String words) {
    service.put(
        null, "a.parquet", withGeo("SELECT st_aswkb('" + shape + "'::GEOMETRY) AS g", metadata));
    fetch("--bbox", "0,0,2,2").exits(exit, words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "unnest(['POINT (1 1)', 'n/a']) AS wkt | no geometry: n/a | wkt <> 'n/a'",
        "unnest(['POINT (1 1)', 'SRID=3857;POINT (1 1)']) AS wkt | system 3857 | wkt LIKE 'P%'",
        "unnest([1, 359.5]) AS lon, 1 AS lat | 359.5 | lon <= 180",
        "unnest([1, 359.5]) AS lon, 1 AS lat | 359.5 | lon IN (SELECT * FROM range(180)) AND lat IN"
            + " (SELECT * FROM range(90))"
      })
  void aRowOffTheGlobeStopsThePullUntilItIsLeftOut(String columns, String words, String cure) {
    assertThat(
            pull("SELECT " + columns, "--bbox", "-2,0,2,2").exits(6, words, "with --where").err())
        .doesNotContain("Exception", "winnow-refusal");
    assertThat(fetch("--bbox", "-2,0,2,2", "--where", cure, "--json").succeeds().number("rows"))
        .isEqualTo(1);
  }

  @Test
  void doesNotGuessBetweenColumns() {
    pull("SELECT 1 AS id", "--bbox", "0,0,2,2").exits(2, "--geometry LONGITUDE,LATITUDE");
    pull("SELECT 1 AS lon, 5 AS lng, 1 AS lat", "--bbox", "0,0,2,2")
        .exits(2, "--geometry lon,lat or --geometry lng,lat");
    fetch("--bbox", "0,0,2,2", "--geometry", "lonn,lat").exits(2, "Did you mean");
    fetch("--bbox", "0,0,2,2", "--geometry", "lon").exits(2, "no geometry");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1,2,3 | four numbers",
        "1,5,2,5,3,5,4,5 | decimal points",
        "36,-122,37,-121 | longitude first",
        "-86,35,-87,36 | west to the east",
        "0,2,1,1 | south above"
      })
  void refusesWhatIsNoBox(String box, String words) {
    fetch("--bbox", box).exits(2, words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "POLYGON ((0 0, 1 0, 1 1, 0 0)) | not one GeoJSON text",
        "{\"type\": \"Topology\"} | TopoJSON",
        "{\"type\": \"Point\", \"coordinates\": [1, 1]} | no polygon",
        "{\"type\": \"Polygon\", \"coordinates\": [[[0, 0], [1, 0], [1, 1]]]} | end where it"
            + " starts",
        "{\"type\": \"Polygon\", \"coordinates\": [[[0, 0], [500, 0], [1, 1], [0, 0]]]} |"
            + " EPSG:4326",
        "{\"type\": \"FeatureCollection\", \"crs\": {\"properties\": {\"name\":"
            + " \"urn:ogc:def:crs:EPSG::2274\"}}} | EPSG::2274",
        "{\"type\": \"Polygon\", \"coordinates\": []} {} | not one GeoJSON text"
      })
  void refusesWhatIsNoArea(String text, String words) {
    pull("SELECT 1 AS lon, 1 AS lat", "--within", write("area.geojson", text)).exits(2, words);
  }

  @Test
  void theAreaBelongsToThePullHoweverItIsSaved() {
    pull("SELECT 1 AS lon, 1 AS lat", "--bbox", "0,0,2,2").succeeds();
    String square =
        "\uFEFF{\"type\": \"Polygon\", \"coordinates\": [[[2, 2], [0, 2], [0, 0], [2, 0], [2,"
            + " 2]]]}";
    assertThat(
            fetch("--within", write("area.geojson", square), "--json")
                .succeeds()
                .number("files_read"))
        .isZero();
    fetch("--bbox", "0,0,3,2").exits(5, "--bbox or --within");
  }
}
