package dev.winnow.geo;

import dev.winnow.model.Box;
import dev.winnow.model.Messages;
import dev.winnow.options.AreaOptions;
import dev.winnow.support.Digest;
import dev.winnow.support.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.prep.PreparedGeometry;
import org.locationtech.jts.geom.prep.PreparedGeometryFactory;
import org.locationtech.jts.index.strtree.STRtree;
import org.locationtech.jts.io.WKBWriter;

/**
 * Some polygons in longitude and latitude, edges included. They may overlap. Any thread may use it.
 */
public final class Area {
  static final GeometryFactory FACTORY = new GeometryFactory();

  /** Each is a term of the filter. */
  private static final int MAX_BOXES = 32;

  private final List<Geometry> parts;
  private final STRtree index = new STRtree();

  private Area(List<Geometry> parts) {
    this.parts = parts;
    parts.forEach(
        part -> index.insert(part.getEnvelopeInternal(), PreparedGeometryFactory.prepare(part)));
    index.build();
  }

  public static Area of(AreaOptions options, Messages messages) {
    Box box = options.box();
    if (box == null) {
      return new Area(AreaFile.polygonsIn(Objects.requireNonNull(options.file()), messages));
    }
    return new Area(
        box.west() <= box.east()
            ? List.of(rectangle(box.west(), box.east(), box))
            : List.of(rectangle(box.west(), 180, box), rectangle(-180, box.east(), box)));
  }

  private static Geometry rectangle(double west, double east, Box box) {
    return FACTORY.toGeometry(new Envelope(west, east, box.south(), box.north()));
  }

  /** The same for the same polygons, however they were saved. */
  public String identity() {
    String shapes =
        parts.stream()
            .map(part -> WKBWriter.toHex(new WKBWriter().write(part.norm())))
            .distinct()
            .sorted()
            .collect(Collectors.joining());
    Box all = extent();
    return "%s within %s,%s,%s,%s (digest %s)"
        .formatted(
            Words.count(parts.size(), "polygon"),
            all.west(),
            all.south(),
            all.east(),
            all.north(),
            Digest.of(shapes));
  }

  /**
   * A few boxes that together hold the area. Where it has many parts, neighbours in longitude share
   * one.
   */
  public List<Box> boxes() {
    List<Geometry> sorted =
        parts.stream()
            .sorted(Comparator.comparingDouble(part -> part.getEnvelopeInternal().getMinX()))
            .toList();
    int count = Math.min(MAX_BOXES, sorted.size());
    return IntStream.range(0, count)
        .mapToObj(
            i -> boxOf(sorted.subList(i * sorted.size() / count, (i + 1) * sorted.size() / count)))
        .toList();
  }

  public Box extent() {
    return boxOf(parts);
  }

  private static Box boxOf(List<Geometry> shapes) {
    var all = new Envelope();
    shapes.forEach(shape -> all.expandToInclude(shape.getEnvelopeInternal()));
    return new Box(all.getMinX(), all.getMinY(), all.getMaxX(), all.getMaxY());
  }

  /** Throws {@link IllegalArgumentException} for a point off the globe. NaN is nowhere. */
  public boolean covers(double longitude, double latitude) {
    return !Double.isNaN(longitude)
        && !Double.isNaN(latitude)
        && intersects(Shapes.onTheGlobe(FACTORY.createPoint(new Coordinate(longitude, latitude))));
  }

  /** Throws {@link IllegalArgumentException} for text that {@link Shapes#parse} refuses. */
  public boolean intersects(String shape) {
    return intersects(Shapes.parse(shape));
  }

  /** For a shape whose edges are great circles, which only a point is without. */
  public boolean coversSpherical(String shape) {
    Geometry parsed = Shapes.parse(shape);
    if (parsed.getDimension() > 0 && !parsed.isEmpty()) {
      throw new IllegalArgumentException(
          "has edges that follow the sphere, which the test of an area cannot");
    }
    return intersects(parsed);
  }

  private boolean intersects(Geometry shape) {
    for (Object near : index.query(shape.getEnvelopeInternal())) {
      if (((PreparedGeometry) near).intersects(shape)) {
        return true;
      }
    }
    return false;
  }
}
