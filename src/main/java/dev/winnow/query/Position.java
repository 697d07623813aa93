package dev.winnow.query;

import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Geometry;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns that tell where a row is. */
sealed interface Position {
  /** Folded: longitude, then latitude. */
  List<List<String>> USUAL_PAIRS =
      List.of(
          List.of("longitude", "latitude"),
          List.of("lon", "lat"),
          List.of("lng", "lat"),
          List.of("long", "lat"),
          List.of("decimallongitude", "decimallatitude"));

  List<String> USUAL_SHAPES =
      List.of("geometry", "geom", "the_geom", "wkb_geometry", "wkt", "geometry_wkt", "polygon_wkt");

  /** A geometry, as DuckDB's type, as WKB or as text. */
  record Shape(Column column) implements Position {
    @Override
    public String toString() {
      return column.name();
    }
  }

  record Point(Column longitude, Column latitude) implements Position {
    @Override
    public String toString() {
      return longitude.name() + "," + latitude.name();
    }
  }

  /** Whether {@link #in} could choose the column by its name. */
  static boolean mayBe(String column, List<String> named) {
    Stream<String> names =
        named.isEmpty()
            ? Stream.concat(USUAL_PAIRS.stream().flatMap(List::stream), USUAL_SHAPES.stream())
            : named.stream();
    return names.map(Column::fold).anyMatch(Column.fold(column)::equals);
  }

  /**
   * The named columns, or else GeoParquet's geometry, a usual pair, or a usual name for WKT or WKB.
   */
  static Position in(Schema source, List<String> named) {
    if (!named.isEmpty()) {
      return checked(
          named.stream()
              .map(name ->
                  source
                      .find(name)
                      .orElseThrow(() -> QueryBinder.noColumn("--geometry", name, source)))
              .toList());
    }
    List<List<Column>> typed =
        source.filter(column -> column.type() instanceof Geometry).columns().stream()
            .map(List::of)
            .toList();
    List<List<Column>> found =
        Stream.of(
                typed,
                among(source, USUAL_PAIRS),
                among(source, USUAL_SHAPES.stream().map(List::of).toList()))
            .filter(kind -> !kind.isEmpty())
            .findFirst()
            .orElseThrow(() ->
                Failures.request(
                    "no column is known to tell where a row is. Name a column of WKT or WKB"
                        + " with --geometry COLUMN, or two with --geometry"
                        + " LONGITUDE,LATITUDE."));
    if (found.size() > 1) {
      throw Failures.request(
          "several columns tell where a row is. Choose with "
              + found.stream()
                  .map(columns -> "--geometry " + String.join(",", new Schema(columns).names()))
                  .collect(Collectors.joining(" or "))
              + ".");
    }
    return checked(found.get(0));
  }

  private static List<List<Column>> among(Schema source, List<List<String>> usual) {
    return usual.stream()
        .filter(names -> names.stream().allMatch(source::has))
        .map(names -> names.stream().map(name -> source.find(name).orElseThrow()).toList())
        .toList();
  }

  private static Position checked(List<Column> columns) {
    for (Column column : columns) {
      SqlType type = column.type().orText();
      if (type != Plain.VARCHAR
          && !(columns.size() == 2
              ? type.isNumber()
              : type == Plain.BLOB || type instanceof Geometry)) {
        throw Failures.request(
            "\"%s\" is %s, which is no %s. Name a column of WKT or WKB with --geometry COLUMN, or two with --geometry LONGITUDE,LATITUDE."
                .formatted(
                    column.name(),
                    SafeText.shorten(type.toString(), 60),
                    columns.size() == 2 ? "coordinate" : "geometry"));
      }
    }
    return columns.size() == 2
        ? new Point(columns.get(0), columns.get(1))
        : new Shape(columns.get(0));
  }
}
