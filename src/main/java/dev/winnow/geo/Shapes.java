package dev.winnow.geo;

import dev.winnow.support.SafeText;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;
import org.locationtech.jts.io.WKTReader;
import org.locationtech.jts.io.geojson.GeoJsonReader;

/** Reads a row's geometry. What it throws says what the row has, as the end of a sentence. */
final class Shapes {
  private static final int WGS_84 = 4326;

  /** Rounding can carry a coordinate just past the edge of the map. */
  private static final double SLACK = 0.001;

  private static final Pattern SRID = Pattern.compile("(?i)SRID=(\\d{1,9});");

  private Shapes() {}

  /**
   * From WKB in hexadecimal, WKT or GeoJSON, with or without PostGIS's SRID. Blank text is empty.
   */
  static Geometry parse(String text) {
    Geometry shape;
    try {
      shape = read(text.strip());
    } catch (ParseException | RuntimeException malformed) {
      throw new IllegalArgumentException(
          "has a value that is no geometry: " + SafeText.shorten(text, 40));
    }
    if (shape.getSRID() != 0 && shape.getSRID() != WGS_84) {
      throw new IllegalArgumentException(
          "is in the reference system " + shape.getSRID() + ", and not in longitude and latitude");
    }
    return onTheGlobe(shape);
  }

  private static Geometry read(String text) throws ParseException {
    if (text.isEmpty()) {
      return Area.FACTORY.createPoint();
    } else if (text.startsWith("0")) {
      return new WKBReader(Area.FACTORY).read(HexFormat.of().parseHex(text));
    } else if (text.startsWith("{")) {
      return new GeoJsonReader(Area.FACTORY).read(text);
    }
    Matcher srid = SRID.matcher(text);
    boolean hasSrid = srid.lookingAt();
    var reader = new WKTReader(Area.FACTORY);
    reader.setFixStructure(true);
    Geometry shape = reader.read(hasSrid ? text.substring(srid.end()) : text);
    shape.setSRID(hasSrid ? Integer.parseInt(srid.group(1)) : 0);
    return shape;
  }

  /** A shape on the antimeridian may reach past it. */
  static Geometry onTheGlobe(Geometry shape) {
    Envelope box = shape.getEnvelopeInternal();
    if (!box.isNull()
        && (box.getMinX() > 180 + SLACK
            || box.getMaxX() < -180 - SLACK
            || box.getMaxY() > 90 + SLACK
            || box.getMinY() < -90 - SLACK)) {
      throw new IllegalArgumentException(
          "has the position %s, %s, which is no longitude from -180 to 180 and latitude, so it seems to be in another reference system"
              .formatted(box.getMinX(), box.getMinY()));
    }
    return shape;
  }
}
