package dev.winnow.cli;

import dev.winnow.options.Settings.Withdrawn;
import dev.winnow.options.SettingsBuilder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What becomes of data that the source no longer has. */
final class WithdrawnOption implements Subcommand.Options {
  @Option(
      names = "--withdrawn",
      paramLabel = "keep|remove",
      order = 103,
      description =
          "What to do with data that the source no longer lists. Default: stop, with exit 5.")
  @Nullable Withdrawn withdrawn;

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    Optional.ofNullable(withdrawn).ifPresent(request::withdrawn);
  }
}
