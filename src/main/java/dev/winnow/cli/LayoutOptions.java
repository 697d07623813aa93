package dev.winnow.cli;

import dev.winnow.options.SettingsBuilder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How rows are laid out in {@code --out}, and whether they replace what is there. */
final class LayoutOptions implements Subcommand.Options {
  @Option(
      names = "--partition-by",
      paramLabel = "COLUMNS",
      order = 102,
      description =
          "Columns to make folders of, or 'none'. Default for a pull: partition_key, the source's"
              + " own key.")
  @Nullable String partitionBy;

  @Option(
      names = "--overwrite",
      order = 102,
      description = "Replace what --out holds, once the new data is complete.")
  boolean overwrite;

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    Optional.ofNullable(partitionBy).map(Values::partitionColumns).ifPresent(request::partitionBy);
    if (overwrite) {
      request.overwrite();
    }
  }
}
