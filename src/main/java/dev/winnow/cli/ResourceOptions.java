package dev.winnow.cli;

import dev.winnow.options.SettingsBuilder;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How much of the machine to use. */
final class ResourceOptions implements Subcommand.Options {
  @Option(
      names = "--threads",
      paramLabel = "N",
      order = 700,
      description = "For DuckDB. Default: the cores that the job may use.")
  @Nullable Integer threads;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      order = 701,
      description = "The most to use, as in 4GB. Default: the job's limit.")
  @Nullable String memory;

  @Option(
      names = "--scratch",
      paramLabel = "DIR",
      order = 702,
      description = "Where temporary files go.")
  @Nullable Path scratch;

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    Optional.ofNullable(threads).ifPresent(request::threads);
    Optional.ofNullable(memory).ifPresent(size -> request.memory(Values.size("--memory", size)));
    Optional.ofNullable(scratch).ifPresent(request::scratch);
  }
}
