package dev.winnow.cli;

import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Failures;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that tells of a source, or of what a folder holds of one. */
abstract class RecordCommand extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The --out of a fetch or a download. Without it, a source.")
  @Nullable Path dir;

  @Mixin SourceOptions source = new SourceOptions();

  @Override
  boolean isLocal() {
    return dir != null;
  }

  @Override
  void applyTo(SettingsBuilder request, Presets presets) {
    if (dir != null && source.isGiven()) {
      throw Failures.request(
          "give either a DIR or a source, not both. If that was a glob, put it in quotes.");
    }
  }
}
