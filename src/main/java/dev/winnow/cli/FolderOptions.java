package dev.winnow.cli;

import dev.winnow.options.SettingsBuilder;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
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

  @Mixin WithdrawnOption withdrawn = new WithdrawnOption();

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    Optional.ofNullable(out).or(context.presets()::presetFolder).ifPresent(request::out);
    withdrawn.applyTo(request, context);
  }
}
