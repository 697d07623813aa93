package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.app.Download;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "download",
    header = "Save whole files, untouched, in a folder for each partition.",
    description = "Run the same command again to resume, or to pick up new and revised files.")
final class DownloadCommand extends Subcommand {
  @Mixin SourceOptions source;
  @Mixin RangeOptions range;

  @Mixin FolderOptions folder;

  @Override
  void run(App app) {
    download(this, app);
  }

  static void download(Subcommand command, App app) {
    Download.Report result = app.download();
    command.printSummary(
        result,
        () ->
            SafeText.of(
                "%s in %s (%s). Downloaded %s of them and moved %s, in %s.\n%s"
                    .formatted(
                        Words.count(result.filesListed(), "file"),
                        result.out(),
                        Words.bytes(result.bytesListed()),
                        Words.number(result.filesRead()),
                        Words.bytes(result.bytesTransferred()),
                        Words.seconds(result.seconds()),
                        FetchText.changesOf(
                            result.filesNew(), result.filesRevised(), result.filesWithdrawn()))));
  }
}
