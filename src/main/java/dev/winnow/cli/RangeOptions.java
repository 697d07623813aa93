package dev.winnow.cli;

import dev.winnow.options.SettingsBuilder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which dates or partitions. */
final class RangeOptions implements Subcommand.Options {
  @Option(
      names = "--from",
      paramLabel = "DATE",
      order = 20,
      description = "The first day, month or year: 2024-01-05, 2024-01, 2024.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "DATE", order = 21, description = "The last one, included.")
  @Nullable String to;

  @Option(
      names = "--date-column",
      paramLabel = "SQL",
      order = 22,
      description =
          "What the dates apply to, if not the dataset's partition column:"
              + " \"to_timestamp(local_timestamp)\".")
  @Nullable String dateColumn;

  @Option(
      names = "--partition-key-after",
      paramLabel = "KEY",
      order = 23,
      description = "The first partition, as deweypy names it.")
  @Nullable String firstKey;

  @Option(
      names = "--partition-key-before",
      paramLabel = "KEY",
      order = 24,
      description = "The last partition, included.")
  @Nullable String lastKey;

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    Optional.ofNullable(from).ifPresent(request::from);
    Optional.ofNullable(to).ifPresent(request::to);
    Optional.ofNullable(dateColumn).map(Values::sql).ifPresent(request::dateColumn);
    Optional.ofNullable(firstKey).ifPresent(request::firstPartitionKey);
    Optional.ofNullable(lastKey).ifPresent(request::lastPartitionKey);
  }
}
