package dev.winnow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Disk;
import dev.winnow.support.Environment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where the files are, and the limits on requests for them. */
final class SourceOptions implements Subcommand.Options {
  @Option(
      names = "--dataset",
      paramLabel = "ID|URL|NAME",
      order = 10,
      description = {
        "A Dewey dataset's id or API URL, a name from the config file, 'demo', or open data:",
        "  hf://datasets/OWNER/NAME/GLOB",
        "  s3://BUCKET/GLOB, gs://BUCKET/GLOB",
        "  Default: WINNOW_DATASET."
      })
  @Nullable String dataset;

  @Option(
      names = "--urls",
      paramLabel = "FILE",
      order = 11,
      description = "Or: a file of signed or plain URLs, one a line; - is standard input.")
  @Nullable String urls;

  @Option(
      names = "--files",
      paramLabel = "GLOB",
      order = 12,
      description = "Or: local Parquet or CSV files. Quote the glob.")
  @Nullable String files;

  @Option(
      names = "--api-key",
      paramLabel = "KEY",
      order = 13,
      description = "The Dewey key. Prefer DEWEY_API_KEY: other users can see flags.")
  @Nullable String apiKey;

  @Option(
      names = "--requester-pays",
      order = 14,
      description = "Accept the charges of a bucket that bills its readers.")
  boolean requesterPays;

  @Option(
      names = "--max-bytes",
      paramLabel = "SIZE",
      order = 600,
      description = "Stop, with exit 3, before transferring more, as in 50GB.")
  @Nullable String maxBytes;

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      order = 601,
      description = "The most requests in flight. Default: 64.")
  @Nullable Integer maxConnections;

  @Option(
      names = "--retries",
      paramLabel = "N",
      order = 602,
      description = "Repeats of a failed request. Default: 8.")
  @Nullable Integer retries;

  @Option(
      names = "--retry-for",
      paramLabel = "DURATION",
      order = 603,
      description = "How long to wait out an outage. Default: 1h.")
  @Nullable String retryFor;

  @Mixin ExcludeOption exclude = new ExcludeOption();

  boolean isGiven() {
    return dataset != null || urls != null || files != null;
  }

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    Presets presets = context.presets();
    exclude.applyTo(request, context);
    Optional.ofNullable(dataset).map(presets::resolve).ifPresent(request::dataset);
    if (!presets.isDatasetTyped()) {
      request.distrustDataset();
    }
    Optional.ofNullable(urls).ifPresent(list -> request.urls(readUrls(list, context.terminal())));
    Optional.ofNullable(files)
        .ifPresent(
            glob -> request.files(Environment.expandHome(glob, context.terminal().environment)));
    Optional.ofNullable(apiKey).ifPresent(request::apiKey);
    if (requesterPays) {
      request.requesterPays();
    }
    Optional.ofNullable(maxBytes)
        .ifPresent(size -> request.maxBytes(Values.size("--max-bytes", size)));
    Optional.ofNullable(maxConnections).ifPresent(request::maxConnections);
    Optional.ofNullable(retries).ifPresent(request::retries);
    Optional.ofNullable(retryFor)
        .ifPresent(time -> request.retryFor(Values.duration("--retry-for", time)));
  }

  private static List<String> readUrls(String list, Terminal terminal) {
    String text =
        list.equals("-")
            ? Values.withoutByteOrderMark(new String(Disk.get(terminal.in::readAllBytes), UTF_8))
            : Values.readText(Path.of(list));
    List<String> lines =
        text.lines()
            .map(line -> Values.name(line))
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .toList();
    // A spreadsheet's column has a heading, and perhaps a title; any later line must be a URL.
    List<String> urls =
        lines.stream()
            .dropWhile(line -> !line.contains("/") && !line.matches(".*\\.(csv|gz|parquet)"))
            .toList();
    return urls.isEmpty() ? lines : urls;
  }
}
