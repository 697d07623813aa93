package dev.winnow.query;

import dev.winnow.model.SqlType.Geometry;
import dev.winnow.support.Failures;
import dev.winnow.support.Json;
import dev.winnow.support.SafeText;
import java.util.Objects;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * What a geometry's type says of its coordinates.
 *
 * @param name its code or else its name; empty if the source does not say
 */
record ReferenceSystem(String name, boolean isSpherical) {
  private static final Pattern LONGITUDE_LATITUDE =
      Pattern.compile("|OGC:CRS84h?|EPSG:(4326|4979)|WGS 84( \\(CRS84\\))?");

  static ReferenceSystem of(Geometry type) {
    String definition = type.definition();
    if (definition == null) {
      return new ReferenceSystem(Objects.requireNonNullElse(type.crs(), ""), false);
    }
    JsonNode own = Json.MAPPER.readTree(definition);
    JsonNode wrapped = own.path(Geometry.WRAPPED);
    JsonNode crs = wrapped.isObject() ? wrapped.path("crs") : own;
    JsonNode id = crs.path("id");
    return new ReferenceSystem(
        id.isObject()
            ? id.path("authority").asString("") + ":" + id.path("code").asString("")
            : crs.path("name").asString(""),
        wrapped.has("edges"));
  }

  /** Where none is stated, each position that is read is checked. */
  void requireLongitudeLatitude(String column) {
    if (!LONGITUDE_LATITUDE.matcher(name).matches()) {
      throw Failures.request(
          "\"%s\" is in the reference system %s, and --bbox and --within need the longitude and latitude of WGS 84. Name such columns with --geometry, or filter with --where in the source's own units."
              .formatted(column, SafeText.shorten(name, 80)));
    }
  }
}
