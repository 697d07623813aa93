package dev.winnow.cli;

import dev.winnow.options.SettingsBuilder;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Files to leave out. */
final class ExcludeOption implements Subcommand.Options {
  @Option(
      names = "--exclude",
      paramLabel = "GLOB",
      order = 14,
      description = "Leave out the files or folders of this name, as in '*.json'. Repeatable.")
  List<String> globs = new ArrayList<>();

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    globs.forEach(request::exclude);
  }
}
