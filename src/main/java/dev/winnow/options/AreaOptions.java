package dev.winnow.options;

import dev.winnow.model.Box;
import dev.winnow.support.Failures;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of the map that rows must touch.
 *
 * @param box null if a file gives the area. It crosses the antimeridian if its west is the greater
 * @param columns a geometry column, or a longitude and a latitude; none to find them by name
 */
public record AreaOptions(@Nullable Box box, @Nullable Path file, List<String> columns) {
  /** Refuses what is no box on the globe, such as one in another order. */
  static Box checked(Box box) {
    String order =
        "Give it as WEST,SOUTH,EAST,NORTH in degrees, longitude first, as in"
            + " -87.1,35.9,-86.5,36.4.";
    if (!(Math.abs(box.west()) <= 180
        && Math.abs(box.east()) <= 180
        && Math.abs(box.south()) <= 90
        && Math.abs(box.north()) <= 90)) {
      throw Failures.request(
          "--bbox reaches beyond 180 degrees of longitude or 90 of latitude. " + order);
    } else if (box.south() > box.north()) {
      throw Failures.request("--bbox has its south above its north. " + order);
    } else if (box.west() > box.east() && !(box.west() >= 90 && box.east() <= -90)) {
      throw Failures.request("--bbox has its west to the east of its east. " + order);
    }
    return box;
  }
}
