package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.app.DryRun;
import dev.winnow.app.Pull;
import dev.winnow.options.Settings;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "fetch",
    header = "Pull some rows and columns into a folder of partitioned Parquet.",
    description = {
      "Run the same command again to resume, or to pick up new and revised files.",
      "",
      "  winnow fetch --dataset demo --from 2024-01 --to 2024-03 --where \"state='tennessee'\""
    })
final class FetchCommand extends Subcommand {
  static final String DRY_RUN_HELP = "Write nothing; show the plan, with estimates from a sample.";
  static final String REJECTS_HELP = "List malformed CSV rows here, and go on without them.";

  @Mixin SourceOptions source;
  @Mixin RangeOptions range;
  @Mixin RowOptions rows;
  @Mixin ReadingOptions reading;

  @Mixin FolderOptions folder;
  @Mixin LayoutOptions layout;

  @Option(
      names = "--group-by",
      paramLabel = "COLUMNS",
      order = 40,
      description = "Keep one row for each group of the selected rows.")
  @Nullable String groupBy;

  @Option(
      names = "--aggregate",
      paramLabel = "LIST",
      order = 41,
      description = "What to compute for each: \"sum(visits) AS visits, count(*) AS n\"; or @FILE.")
  @Nullable String aggregate;

  @Option(names = "--dry-run", order = 103, description = DRY_RUN_HELP)
  boolean dryRun;

  @Option(
      names = "--sample",
      paramLabel = "N",
      order = 104,
      description = "Pull only N files for now, spread over the range.")
  @Nullable Integer sample;

  @Option(
      names = "--shard",
      paramLabel = "I/N",
      order = 105,
      description =
          "Stage one of N shares, I from 0. The same command without --shard then publishes them"
              + " all.")
  @Nullable String shard;

  @Option(
      names = "--row-group-size",
      paramLabel = "N",
      order = 106,
      description = "The most rows in a row group. Default: 256000.")
  @Nullable Integer rowGroupSize;

  @Option(names = "--rejects", paramLabel = "FILE", order = 403, description = REJECTS_HELP)
  @Nullable Path rejects;

  @Option(
      names = "--reader",
      paramLabel = "ranges|httpfs",
      order = 610,
      description = "Who does the HTTP: winnow, or DuckDB's extension. Default: ranges.")
  Settings.@Nullable Reader reader;

  @Option(
      names = "--httpfs-extension",
      paramLabel = "FILE",
      order = 611,
      description = "Load this build of httpfs, in place of installing it.")
  @Nullable Path httpfsExtension;

  @Option(
      names = "--httpfs-repository",
      paramLabel = "URL",
      order = 612,
      description = "Install httpfs from this mirror.")
  @Nullable String httpfsRepository;

  @Override
  void applyTo(SettingsBuilder request, Presets presets) {
    Optional.ofNullable(groupBy).map(Values::names).ifPresent(request::groupBy);
    Optional.ofNullable(aggregate).map(Values::sql).ifPresent(request::aggregate);
    Optional.ofNullable(sample).ifPresent(request::sample);
    Optional.ofNullable(rowGroupSize).ifPresent(request::rowGroupSize);
    Optional.ofNullable(rejects).ifPresent(request::rejects);
    Optional.ofNullable(reader).ifPresent(request::reader);
    Optional.ofNullable(httpfsExtension).ifPresent(request::httpfsExtension);
    Optional.ofNullable(httpfsRepository).ifPresent(request::httpfsRepository);

    if (shard != null) {
      if (!shard.matches("\\d{1,9}/\\d{1,9}")) {
        throw Failures.request("--shard " + shard + " is not of the form I/N, as in 0/8.");
      }
      String[] parts = shard.split("/", 2);
      request.shard(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
    }
  }

  @Override
  void run(App app) {
    fetch(this, app, dryRun, shard);
  }

  static void fetch(Subcommand command, App app, boolean dryRun, @Nullable String shard) {
    if (dryRun) {
      DryRun.Report estimate = app.dryRun();
      command.printResult(estimate, () -> SafeText.of(FetchText.planOf(estimate)));
    } else {
      Pull.Report result = app.fetch();
      command.printSummary(result, () -> SafeText.of(FetchText.summaryOf(result, shard)));
    }
  }
}
