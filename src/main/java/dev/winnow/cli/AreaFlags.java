package dev.winnow.cli;

import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Environment;
import dev.winnow.support.Failures;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which part of the map. */
final class AreaFlags implements Subcommand.Options {
  @Option(
      names = "--bbox",
      paramLabel = "W,S,E,N",
      order = 35,
      description = {"Keep rows that touch this box, in degrees:", "  -87.1,35.9,-86.5,36.4."})
  @Nullable String box;

  @Option(
      names = "--within",
      paramLabel = "AREA.geojson",
      order = 36,
      description = "Or: those that touch the polygons of this file.")
  @Nullable String file;

  @Option(
      names = "--geometry",
      paramLabel = "COLUMN|LON,LAT",
      order = 37,
      description = "Where a row is. Default: found by type or name.")
  @Nullable String columns;

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    if (box != null) {
      double[] sides = sidesOf(box);
      request.bbox(sides[0], sides[1], sides[2], sides[3]);
    }
    if (file != null) {
      request.within(Path.of(Environment.expandHome(file, context.terminal().environment)));
    }
    if (columns != null) {
      request.geometry(Stream.of(columns.split(",", -1)).map(Values::name).toList());
    }
  }

  /** As map sites and programs print it: in brackets or not, with commas or spaces. */
  private static double[] sidesOf(String text) {
    String[] sides =
        text.replace('\u2212', '-')
            .strip()
            .replaceAll("^[\\[(]\\s*|\\s*[\\])]$", "")
            .split("\\s*[,;]\\s*|\\s+", -1);
    if (sides.length != 4
        || !Stream.of(sides)
            .allMatch(side -> side.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?"))) {
      throw Failures.request(
          "--bbox takes four numbers with decimal points: WEST,SOUTH,EAST,NORTH, as in"
              + " -87.1,35.9,-86.5,36.4.");
    }
    return Stream.of(sides).mapToDouble(Double::parseDouble).toArray();
  }
}
