package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.app.SavedRequest;
import dev.winnow.options.Settings;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Failures;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "update",
    header = "Run a folder's request again, for new and revised files.",
    description = {
      "Without a range, it takes the folder's own. If the folder lacks a part of the request, it"
          + " names the option to give.",
      "",
      "  winnow update visits --to 2024-06"
    })
final class UpdateCommand extends Subcommand {
  @Parameters(paramLabel = "DIR", description = "The --out of a fetch or a download.")
  Path dir;

  @Mixin SourceOptions source;
  @Mixin RangeOptions range;
  @Mixin SideFileOptions sideFiles;
  @Mixin WithdrawnOption withdrawn;
  @Mixin ResourceOptions resources;

  @Option(names = "--dry-run", order = 104, description = FetchCommand.DRY_RUN_HELP)
  boolean dryRun;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      order = 403,
      description = FetchCommand.REJECTS_HELP)
  @Nullable Path rejects;

  private boolean isDownload;

  @Override
  boolean isLocal() {
    return true;
  }

  @Override
  Settings settingsOf(SettingsBuilder given) {
    Optional.ofNullable(rejects).ifPresent(given::rejects);
    var saved = new SavedRequest(dir);
    isDownload = saved.isDownload();
    if (isDownload && dryRun) {
      throw Failures.request("a download has no dry run. `winnow files` lists what a source has.");
    }
    return saved.with(given.build());
  }

  @Override
  void run(App app) {
    if (isDownload) {
      DownloadCommand.download(this, app);
    } else {
      FetchCommand.fetch(this, app, dryRun, null);
    }
  }
}
