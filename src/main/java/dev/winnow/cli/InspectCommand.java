package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.app.Inspector;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Failures;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that looks either at a source or at local data. */
abstract class InspectCommand extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "PATH",
      description = IncompleteOption.PATH_HELP + " Without it, a source.")
  @Nullable String path;

  @Mixin IncompleteOption incomplete = new IncompleteOption();

  @Mixin SourceOptions source = new SourceOptions();
  @Mixin ReadingOptions reading = new ReadingOptions();

  @Override
  boolean isLocal() {
    return path != null;
  }

  @Override
  void applyTo(SettingsBuilder request, Presets presets) {
    if (path != null && source.isGiven()) {
      throw Failures.request(
          "give either a PATH or a source, not both. If that was a glob, put it in quotes.");
    }
  }

  final <T> T inspect(App app, Function<Inspector, T> work) {
    return app.inspect(Optional.ofNullable(path).map(incomplete::inputAt), work);
  }
}
