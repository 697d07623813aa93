package dev.winnow.cli;

import dev.winnow.options.SettingsBuilder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which rows and columns. */
final class RowOptions implements Subcommand.Options {

  @Option(
      names = "--select",
      paramLabel = "LIST",
      order = 30,
      description = "Columns or SQL expressions, with AS; or @FILE. Default: *.")
  @Nullable String select;

  @Option(
      names = "--where",
      paramLabel = "SQL",
      order = 31,
      description = "Which rows, as in \"state = 'tennessee'\"; or @FILE.")
  @Nullable String where;

  @Mixin SideFileOptions sideFiles = new SideFileOptions();
  @Mixin AreaFlags area = new AreaFlags();

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    Optional.ofNullable(select).map(Values::sql).ifPresent(request::select);
    Optional.ofNullable(where).map(Values::sql).ifPresent(request::where);
    sideFiles.applyTo(request, context);
    area.applyTo(request, context);
  }
}
