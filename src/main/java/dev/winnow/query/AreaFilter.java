package dev.winnow.query;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.JavaFunctions;
import dev.winnow.duckdb.Sql;
import dev.winnow.geo.Area;
import dev.winnow.model.Box;
import dev.winnow.model.Column;
import dev.winnow.model.Condition;
import dev.winnow.model.Covering;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Exact;
import dev.winnow.model.SqlType.Geometry;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.options.AreaOptions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * {@code --bbox} or {@code --within} as a filter. JTS decides. Boxes around the area, a little too
 * large for any rounding, let metadata rule rows out. Their conditions have two sides, since
 * statistics leave out NaN.
 */
public final class AreaFilter {
  /** In degrees; ten times what a float can lose. */
  private static final double MARGIN = 0.0002;

  private static final int DECIMALS = 4;
  private static final String FAR = "999999999999";

  private static final Box GLOBE = new Box(-180, -90, 180, 90);

  private final Engine engine;
  private final Area area;
  private final List<String> named;
  private final Messages messages;
  private final Map<Position, String> sqlByPosition = new ConcurrentHashMap<>();

  public AreaFilter(Engine engine, AreaOptions options, Messages messages) {
    this.engine = engine;
    this.area = Area.of(options, messages);
    this.named = options.columns();
    this.messages = messages;
  }

  public String identity() {
    return area.identity() + (named.isEmpty() ? "" : " by " + Column.fold(String.join(",", named)));
  }

  boolean mayRead(String column) {
    return Position.mayBe(column, named);
  }

  Position positionIn(Schema source) {
    Position position = Position.in(source, named);
    if (named.isEmpty()) {
      messages.notice(
          "a row's place is taken from " + position + "; --geometry can name other columns.");
    }
    return position;
  }

  String sqlOf(Position position) {
    return sqlByPosition.computeIfAbsent(
        position,
        first ->
            position instanceof Position.Point point
                ? pointTest(point)
                : shapeTest(((Position.Shape) position).column()));
  }

  /** A position off the globe is read too, so that it stops the pull. */
  private String pointTest(Position.Point point) {
    Column x = point.longitude();
    Column y = point.latitude();
    List<String> boxes = new ArrayList<>();
    area.boxes()
        .forEach(box ->
            boxes.add(
                "("
                    + between(x, box.west(), box.east())
                    + " AND "
                    + between(y, box.south(), box.north())
                    + ")"));
    boxes.add(beyond(x, 181));
    boxes.add(beyond(y, 91));
    String exact =
        JavaFunctions.ofDoubles(
            engine, (longitude, latitude) -> about(point, () -> area.covers(longitude, latitude)));
    return "(%s) AND %s(CAST(%s AS DOUBLE), CAST(%s AS DOUBLE))"
        .formatted(String.join(" OR ", boxes), exact, numberOf(x), numberOf(y));
  }

  private static String numberOf(Column column) {
    String name = Sql.name(column.name());
    return column.type().isNumber() ? name : "CAST(nullif(trim(" + name + "), '') AS DOUBLE)";
  }

  private static String between(Column column, double low, double high) {
    int decimals =
        column.type() instanceof Exact exact ? Math.min(DECIMALS, exact.scale()) : DECIMALS;
    return "%s BETWEEN %s AND %s"
        .formatted(numberOf(column), below(low, decimals), above(high, decimals));
  }

  private static String beyond(Column column, int degrees) {
    return "%s BETWEEN %s AND %s OR %1$s BETWEEN -%3$s AND -%2$s"
        .formatted(numberOf(column), degrees, FAR);
  }

  private static String below(double degrees, int decimals) {
    return BigDecimal.valueOf(degrees - MARGIN)
        .setScale(decimals, RoundingMode.FLOOR)
        .toPlainString();
  }

  private static String above(double degrees, int decimals) {
    return BigDecimal.valueOf(degrees + MARGIN)
        .setScale(decimals, RoundingMode.CEILING)
        .toPlainString();
  }

  /** The driver hands Java no bytes, so WKB goes as hexadecimal. */
  private String shapeTest(Column column) {
    String value = Sql.name(column.name());
    if (!(column.type() instanceof Geometry geometry)) {
      return call(
          column, area::intersects, column.type() == Plain.BLOB ? "hex(" + value + ")" : value);
    }
    ReferenceSystem system = ReferenceSystem.of(geometry);
    system.requireLongitudeLatitude(column.name());
    String wkb = "hex(st_aswkb(" + value + "))";
    if (system.isSpherical()) {
      return call(column, area::coversSpherical, wkb);
    }
    // DuckDB compares extents far faster than it calls Java. Shapes off the globe go on, to be
    // refused.
    return "CASE WHEN %s OR NOT %s THEN %s END"
        .formatted(
            overlaps(value, area.extent()),
            overlaps(value, GLOBE),
            call(column, area::intersects, wkb));
  }

  private static String overlaps(String geometry, Box box) {
    return "st_intersects_extent(%s, CAST('LINESTRING (%s %s, %s %s)' AS GEOMETRY))"
        .formatted(
            geometry,
            below(box.west(), DECIMALS),
            below(box.south(), DECIMALS),
            above(box.east(), DECIMALS),
            above(box.north(), DECIMALS));
  }

  private String call(Column column, Predicate<String> test, String argument) {
    return JavaFunctions.ofText(engine, shape -> about(column.name(), () -> test.test(shape)))
        + "("
        + argument
        + ")";
  }

  private static boolean about(Object columns, BooleanSupplier test) {
    try {
      return test.getAsBoolean();
    } catch (IllegalArgumentException unfit) {
      throw new IllegalArgumentException(
          "%s %s. Leave such rows out with --where, name other columns with --geometry, or filter with --where alone."
              .formatted(columns, unfit.getMessage()));
    }
  }

  /** What a row's box must meet if its geometry is to touch the area. */
  Condition conditionOn(Covering covering, PredicateExtractor extractor) {
    List<Condition> boxes = new ArrayList<>();
    for (Box box : area.boxes()) {
      boxes.add(
          new Condition.All(
              List.of(
                  extractor.between(covering.xmin(), "-" + FAR, above(box.east(), DECIMALS)),
                  extractor.between(covering.xmax(), below(box.west(), DECIMALS), FAR),
                  extractor.between(covering.ymin(), "-" + FAR, above(box.north(), DECIMALS)),
                  extractor.between(covering.ymax(), below(box.south(), DECIMALS), FAR))));
    }
    return new Condition.Any(boxes);
  }
}
