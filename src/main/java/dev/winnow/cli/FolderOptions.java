package dev.winnow.cli;

import dev.winnow.options.Settings.Withdrawn;
import dev.winnow.options.SettingsBuilder;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The folder that is kept in line with a source. */
final class FolderOptions implements Subcommand.Options {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      order = 100,
      description =
          "The output folder; its state goes beside it, in DIR.winnow. Default: the dataset's"
              + " name.")
  @Nullable Path out;

  @Option(
      names = "--withdrawn",
      paramLabel = "keep|remove",
      order = 103,
      description =
          "What to do with data that the source no longer lists. Default: stop, with exit 5.")
  @Nullable Withdrawn withdrawn;

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    Optional.ofNullable(out).or(context.presets()::presetFolder).ifPresent(request::out);
    Optional.ofNullable(withdrawn).ifPresent(request::withdrawn);
  }
}
