package dev.winnow.cli;

import dev.winnow.FetchRequest;
import dev.winnow.app.Download;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "download",
    header = "Save whole files, untouched, in a folder for each partition.",
    description = "Run the same command again to resume, or to pick up new and revised files.")
final class DownloadCommand extends Subcommand {
  @Mixin SourceOptions source;
  @Mixin RangeOptions range;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      order = 100,
      description = "The folder. Default: the dataset's name.")
  @Nullable Path out;

  @Override
  void applyTo(FetchRequest.Builder request, Presets presets) {
    Optional.ofNullable(out).or(presets::presetFolder).ifPresent(request::out);
  }

  @Override
  void run(FetchRequest request) {
    Download.Result result = inSession(request, Download::run);
    printSummary(
        result,
        () ->
            SafeText.of(
                "%s in %s (%s). Downloaded %s of them and moved %s, in %s."
                    .formatted(
                        Words.count(result.filesListed(), "file"),
                        result.out(),
                        Words.bytes(result.bytesListed()),
                        Words.number(result.filesRead()),
                        Words.bytes(result.bytesTransferred()),
                        Words.seconds(result.seconds()))));
  }
}
