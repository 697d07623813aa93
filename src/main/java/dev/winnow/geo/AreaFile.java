package dev.winnow.geo;

import dev.winnow.model.Messages;
import dev.winnow.support.Disk;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.Json;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.geojson.GeoJsonReader;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;

/** The GeoJSON file of {@code --within}. */
final class AreaFile {
  private static final long MAX_BYTES = 50_000_000;

  /** How the first version of GeoJSON names longitude and latitude. */
  private static final Pattern WGS_84 = Pattern.compile("(?i)|.*(CRS84|EPSG:([\\d.]*:)?4326)");

  private final Path file;
  private final List<Geometry> polygons = new ArrayList<>();
  private int others;

  private AreaFile(Path file) {
    this.file = file;
  }

  static List<Geometry> polygonsIn(Path file, Messages messages) {
    var area = new AreaFile(file);
    area.add(area.read());
    if (area.polygons.isEmpty()) {
      throw area.refusal(
          "has no polygon. Give a point or a line some width with a buffer, or use --bbox");
    } else if (area.others > 0) {
      messages.notice(
          "--within takes only polygons, and leaves out %s of %s."
              .formatted(Words.count(area.others, "other shape"), file));
    }
    return area.polygons;
  }

  private JsonNode read() {
    if (!Files.isRegularFile(file)) {
      throw refusal("is not a file. Check the path");
    } else if (Disk.size(file) > MAX_BYTES) {
      throw refusal("is over the limit of " + Words.bytes(MAX_BYTES) + ". Simplify its outline");
    }
    try {
      return Json.MAPPER
          .reader()
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readTree(Disk.get(() -> Files.readAllBytes(file)));
    } catch (JacksonException e) {
      String where = e.getLocation() == null ? "" : ", at line " + e.getLocation().getLineNr();
      throw refusal(
          "is not one GeoJSON text in UTF-8"
              + where
              + ". Export it as that, for instance with ogr2ogr -f GeoJSON -t_srs EPSG:4326");
    }
  }

  private void add(JsonNode node) {
    String crs = node.path("crs").path("properties").path("name").asString("");
    if (!WGS_84.matcher(crs).matches()) {
      throw refusal(
          "is in the reference system " + SafeText.shorten(crs, 60) + ". Export it in EPSG:4326");
    }
    switch (node.path("type").asString("")) {
      case "FeatureCollection" -> node.path("features").forEach(this::add);
      case "GeometryCollection" -> node.path("geometries").forEach(this::add);
      case "Feature" ->
          Optional.of(node.path("geometry")).filter(JsonNode::isObject).ifPresent(this::add);
      case "Polygon", "MultiPolygon" -> addPolygons(node);
      case "Point", "MultiPoint", "LineString", "MultiLineString" -> others++;
      default ->
          throw refusal(
              "has the type \""
                  + SafeText.shorten(node.path("type").asString(""), 40)
                  + "\", which GeoJSON does not know. Export it as GeoJSON; TopoJSON and Esri's"
                  + " JSON are other formats");
    }
  }

  private void addPolygons(JsonNode node) {
    Geometry shape;
    try {
      shape = new GeoJsonReader(Area.FACTORY).read(node.toString());
    } catch (ParseException | RuntimeException e) {
      throw refusal(
          "has a malformed polygon. Each ring needs at least four positions of plain numbers, and"
              + " must end where it starts");
    }
    for (int i = 0; i < shape.getNumGeometries(); i++) {
      Geometry polygon = shape.getGeometryN(i);
      Envelope box = polygon.getEnvelopeInternal();
      if (Math.max(-box.getMinX(), box.getMaxX()) > 180.001
          || Math.max(-box.getMinY(), box.getMaxY()) > 90.001) {
        throw refusal(
            "reaches beyond 180 degrees of longitude or 90 of latitude. Export it in EPSG:4326,"
                + " longitude first, and cut at the antimeridian");
      } else if (!polygon.isEmpty()) {
        polygons.add(polygon);
      }
    }
  }

  private Failure refusal(String problem) {
    return Failures.request("--within " + file + " " + problem + ".");
  }
}
