package dev.winnow.parquet;

import dev.winnow.model.Covering;
import dev.winnow.model.SqlType;
import dev.winnow.support.Digest;
import dev.winnow.support.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A file's geometry columns, described so that DuckDB keeps their meaning.
 *
 * <p>DuckDB carries a reference system in PROJJSON through any SQL and into the files that it
 * writes. It drops a null one and spherical edges, and refuses other spellings. So those travel
 * inside a PROJJSON wrapper, which {@link #unwrapped} takes off an output file.
 *
 * @param json the value of the key {@code geo}; null if there is no geometry
 */
public record GeoMetadata(@Nullable String json, boolean differsFromStored) {
  static final String KEY = "geo";
  private static final String WRAPPED = SqlType.Geometry.WRAPPED;
  private static final Pattern LONGITUDE_LATITUDE =
      Pattern.compile("(?s)|OGC:CRS84|EPSG:4326|GEOGC(RS|S)\\[\"WGS 84.*");

  static GeoMetadata of(FileMetaData file, List<SchemaElement> topLevel) {
    String text = valueOf(file, KEY);
    if (text == null && topLevel.stream().noneMatch(GeoMetadata::isNative)) {
      return new GeoMetadata(null, false);
    }
    JsonNode stored = parse(text);
    ObjectNode columns = Json.MAPPER.createObjectNode();
    boolean differs = !stored.path("version").asString("").startsWith("1.");
    for (SchemaElement element : topLevel) {
      JsonNode own = stored.path("columns").path(element.name);
      boolean isWkb =
          element.type == Type.BYTE_ARRAY
              && own.path("encoding").asString("").equalsIgnoreCase("WKB");
      if (isWkb || isNative(element)) {
        JsonNode crs = crsOf(isWkb ? own : meaningOf(element.logicalType, file));
        ObjectNode column = columns.putObject(element.name).put("encoding", "WKB");
        column.putArray("geometry_types");
        if (!crs.isMissingNode()) {
          column.set("crs", crs);
        }
        differs |= isNative(element) || !crs.equals(own.path("crs")) || !own.has("geometry_types");
      }
    }
    if (columns.isEmpty()) {
      return new GeoMetadata(null, true);
    }
    ObjectNode geo =
        Json.MAPPER
            .createObjectNode()
            .put("version", "1.0.0")
            .put("primary_column", columns.propertyNames().iterator().next());
    return new GeoMetadata(
        geo.set("columns", columns).toString(),
        differs || columns.size() != stored.path("columns").size());
  }

  /** Only what the file declares counts: a column that is merely named bbox may be of anything. */
  public static Optional<Covering> coveringOf(Footer footer, String geometry) {
    JsonNode box =
        parse(valueOf(footer.metadata(), KEY))
            .path("columns")
            .path(geometry)
            .path("covering")
            .path("bbox");
    List<List<String>> paths =
        Stream.of("xmin", "ymin", "xmax", "ymax")
            .map(side -> box.path(side).valueStream().map(each -> each.asString("")).toList())
            .toList();
    return paths.contains(List.of())
        ? Optional.empty()
        : Optional.of(new Covering(paths.get(0), paths.get(1), paths.get(2), paths.get(3)));
  }

  private static boolean isNative(SchemaElement element) {
    LogicalType logical = element.logicalType;
    return logical != null && (logical.isSetGEOMETRY() || logical.isSetGEOGRAPHY());
  }

  /** A logical type, in the words of GeoParquet's metadata. */
  private static JsonNode meaningOf(LogicalType logical, FileMetaData file) {
    ObjectNode column = Json.MAPPER.createObjectNode();
    String crs = logical.isSetGEOMETRY() ? logical.getGEOMETRY().crs : logical.getGEOGRAPHY().crs;
    if (crs != null) {
      JsonNode definition =
          parse(
              crs.startsWith("projjson:")
                  ? valueOf(file, crs.substring(crs.indexOf(':') + 1))
                  : crs);
      column.set("crs", definition.isObject() ? definition : column.stringNode(crs));
    }
    if (logical.isSetGEOGRAPHY()) {
      column.put(
          "edges",
          Objects.toString(logical.getGEOGRAPHY().algorithm, "spherical").toLowerCase(Locale.ROOT));
    }
    return column;
  }

  /** Missing for planar longitude and latitude. */
  private static JsonNode crsOf(JsonNode column) {
    ObjectNode meaning = Json.MAPPER.createObjectNode();
    JsonNode crs = column.path("crs");
    if (crs.isString() && !LONGITUDE_LATITUDE.matcher(crs.asString("")).matches()) {
      meaning.set("crs", named(crs.asString("")));
    } else if (crs.isObject() || crs.isNull()) {
      meaning.set("crs", crs);
    }
    if (!column.path("edges").asString("planar").equals("planar")) {
      meaning.set("edges", column.path("edges"));
    }
    if (column.hasNonNull("epoch")) {
      meaning.set("epoch", column.path("epoch"));
    }
    if (meaning.isEmpty()
        || (meaning.size() == 1
            && meaning.path("crs").has("type")
            && meaning.path("crs").has("name"))) {
      return meaning.path("crs");
    }
    return Json.MAPPER
        .createObjectNode()
        .put("type", "EngineeringCRS")
        .put("name", WRAPPED + " " + Digest.of(meaning.toString()))
        .set(WRAPPED, meaning);
  }

  /**
   * GeoParquet allows only PROJJSON, and winnow has no register of definitions. So the system is
   * one of its own, which keeps the name.
   */
  private static JsonNode named(String name) {
    ObjectNode crs = Json.MAPPER.createObjectNode().put("type", "EngineeringCRS").put("name", name);
    crs.putObject("datum").put("name", "Unknown engineering datum");
    ArrayNode axes =
        crs.putObject("coordinate_system").put("subtype", "Cartesian").putArray("axis");
    axes.addObject()
        .put("name", "x")
        .put("abbreviation", "x")
        .put("direction", "unspecified")
        .put("unit", "unity");
    axes.addObject()
        .put("name", "y")
        .put("abbreviation", "y")
        .put("direction", "unspecified")
        .put("unit", "unity");
    if (name.matches("\\w+:\\d{1,9}")) {
      crs.putObject("id")
          .put("authority", name.split(":", 2)[0])
          .put("code", Integer.parseInt(name.split(":", 2)[1]));
    }
    return crs;
  }

  public static boolean isWrapped(String crs) {
    return crs.contains('"' + WRAPPED + '"');
  }

  /** What to put in place of the footer of a file that DuckDB has written. */
  public static byte[] unwrapped(Footer footer) {
    FileMetaData file = footer.wholeMetadata();
    for (KeyValue entry :
        file.key_value_metadata == null ? List.<KeyValue>of() : file.key_value_metadata) {
      if (entry.key.equals(KEY)) {
        JsonNode geo = parse(entry.value);
        geo.path("columns").forEach(column -> unwrap((ObjectNode) column));
        entry.setValue(geo.toString());
      }
    }
    return ExcerptWriter.footer(file);
  }

  /**
   * The key-value metadata for the row groups of several files that DuckDB has written; null if
   * there is no geometry.
   *
   * @param names the new name of each column that is kept, under its old one
   */
  static @Nullable List<KeyValue> joined(List<FileMetaData> files, Map<String, String> names) {
    List<JsonNode> all = files.stream().map(file -> parse(valueOf(file, KEY))).toList();
    ObjectNode columns = Json.MAPPER.createObjectNode();
    names.forEach((old, name) -> {
      if (all.get(0).path("columns").path(old) instanceof ObjectNode column) {
        all.forEach(other -> widen(column, other.path("columns").path(old)));
        columns.set(name, column);
      }
    });
    if (columns.isEmpty() || !(all.get(0) instanceof ObjectNode geo)) {
      return null;
    }
    geo.put(
        "primary_column",
        names.getOrDefault(
            geo.path("primary_column").asString(""), columns.propertyNames().iterator().next()));
    return List.of(new KeyValue(KEY).setValue(geo.set("columns", columns).toString()));
  }

  /** Has a column's types and box hold another's too. A box has all its minima, then its maxima. */
  private static void widen(ObjectNode column, JsonNode other) {
    List<String> types =
        Stream.of(column, other)
            .flatMap(each -> each.path("geometry_types").valueStream())
            .map(each -> each.asString(""))
            .distinct()
            .toList();
    types.forEach(column.putArray("geometry_types")::add);
    if (column.path("bbox") instanceof ArrayNode box && box.size() == other.path("bbox").size()) {
      for (int i = 0; i < box.size(); i++) {
        JsonNode theirs = other.path("bbox").get(i);
        if ((theirs.asDouble(0) < box.get(i).asDouble(0)) == (i < box.size() / 2)) {
          box.set(i, theirs);
        }
      }
    } else {
      column.remove("bbox");
    }
  }

  private static void unwrap(ObjectNode column) {
    if (column.path("crs").path(WRAPPED) instanceof ObjectNode meaning) {
      column.remove("crs");
      column.setAll(meaning);
      if (meaning.has("edges")) {
        // DuckDB's box holds the vertices, and a curved edge can leave it.
        column.remove("bbox");
      }
    }
  }

  private static @Nullable String valueOf(FileMetaData file, String key) {
    return file.key_value_metadata == null
        ? null
        : file.key_value_metadata.stream()
            .filter(entry -> entry.key.equals(key))
            .findFirst()
            .map(KeyValue::getValue)
            .orElse(null);
  }

  private static JsonNode parse(@Nullable String text) {
    try {
      return Json.MAPPER.readTree(text == null ? "" : text);
    } catch (JacksonException noJson) {
      return Json.MAPPER.missingNode();
    }
  }
}
