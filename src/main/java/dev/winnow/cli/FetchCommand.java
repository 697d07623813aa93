package dev.winnow.cli;

import dev.winnow.Fetch;
import dev.winnow.FetchEstimate;
import dev.winnow.FetchRequest;
import dev.winnow.FetchResult;
import dev.winnow.ListMatch;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
  @Mixin SourceOptions source;
  @Mixin RangeOptions range;
  @Mixin RowOptions rows;
  @Mixin ReadingOptions reading;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      order = 100,
      description =
          "The output folder; its state goes beside it, in DIR.winnow. Default: the dataset's"
              + " name.")
  @Nullable Path out;

  @Option(
      names = "--partition-by",
      paramLabel = "COLUMNS",
      order = 101,
      description =
          "Columns to make folders of, or 'none'. Default: partition_key, the source's own key.")
  @Nullable String partitionBy;

  @Option(
      names = "--overwrite",
      order = 102,
      description = "Replace the pull in --out, once the new one is complete.")
  boolean overwrite;

  @Option(
      names = "--dry-run",
      order = 103,
      description = "Write nothing; show the plan, with estimates from a sample.")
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
      description = "Rows in an output row group. Default: 256000.")
  @Nullable Integer rowGroupSize;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      order = 403,
      description = "List malformed CSV rows here, and go on without them.")
  @Nullable Path rejects;

  @Option(
      names = "--reader",
      paramLabel = "ranges|httpfs",
      order = 610,
      description = "Who does the HTTP: winnow, or DuckDB's extension. Default: ranges.")
  FetchRequest.@Nullable Reader reader;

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
  void applyTo(FetchRequest.Builder request, Presets presets) {
    Optional.ofNullable(out).or(presets::presetFolder).ifPresent(request::out);
    Optional.ofNullable(partitionBy).map(Values::partitionColumns).ifPresent(request::partitionBy);
    Optional.ofNullable(sample).ifPresent(request::sample);
    Optional.ofNullable(rowGroupSize).ifPresent(request::rowGroupSize);
    Optional.ofNullable(rejects).ifPresent(request::rejects);
    Optional.ofNullable(reader).ifPresent(request::reader);
    Optional.ofNullable(httpfsExtension).ifPresent(request::httpfsExtension);
    Optional.ofNullable(httpfsRepository).ifPresent(request::httpfsRepository);
    if (overwrite) {
      request.overwrite();
    }
    if (shard != null) {
      if (!shard.matches("\\d{1,9}/\\d{1,9}")) {
        throw Failures.request("--shard " + shard + " is not of the form I/N, as in 0/8.");
      }
      String[] parts = shard.split("/", 2);
      request.shard(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
    }
  }

  @Override
  void run(FetchRequest request) {
    var fetch = new Fetch(request, reporter);
    terminal.onInterrupt(fetch::cancel);
    if (dryRun) {
      FetchEstimate estimate = fetch.estimate();
      printResult(estimate, () -> SafeText.of(planOf(estimate)));
    } else {
      FetchResult result = fetch.run();
      printSummary(result, () -> SafeText.of(summaryOf(result)));
    }
  }

  private String summaryOf(FetchResult result) {
    List<String> lines = new ArrayList<>();
    lines.add(
        shard != null
            ? "Shard %s staged %s for %s."
                .formatted(shard, Words.count(result.rows(), "row"), result.out())
            : "%s in %s (%s, %s)"
                .formatted(
                    Words.count(result.rows(), "row"),
                    result.out(),
                    Words.count(result.filesWritten(), "file"),
                    Words.bytes(result.bytesWritten())));
    lines.add(
        "Read %s of %s and moved %s of the %s listed, in %s."
            .formatted(
                Words.number(result.filesRead()),
                Words.count(result.filesListed(), "file"),
                Words.bytes(result.bytesTransferred()),
                Words.bytes(result.bytesListed()),
                Words.seconds(result.seconds())));
    result
        .lists()
        .forEach(list -> lines.add(matchesOf(list, result.filesRead() < result.filesListed())));
    if (!result.complete()) {
      lines.add(
          "The pull is incomplete. To finish it, run the same command without "
              + (shard != null ? "--shard, after the other shards." : "--sample."));
    }
    if (shard == null) {
      String out = result.out().toString();
      String quoted = out.matches("[\\w./-]+") ? out : '"' + out + '"';
      lines.add(
          "Open it:  winnow query "
              + quoted
              + " \"SELECT * FROM data LIMIT 10\""
              + (result.complete() ? "" : " --allow-incomplete"));
      lines.add(
          "          pl.scan_parquet("
              + "\""
              + out.replace('\\', '/')
              + "\""
              + ", hive_partitioning=True)");
    }
    return String.join("\n", lines);
  }

  private static String matchesOf(ListMatch list, boolean partly) {
    String text =
        "--in %s: %s of %s matched%s."
            .formatted(
                list.column(),
                Words.number(list.matched()),
                Words.count(list.values(), "value"),
                partly ? " in the files read now" : "");
    if (list.unmatchedExamples().isEmpty()) {
      return text;
    }
    boolean digits = list.unmatchedExamples().stream().anyMatch(value -> value.matches("\\d+"));
    return text
        + " Not matched: "
        + String.join(
            ", ",
            list.unmatchedExamples().stream().map(value -> SafeText.shorten(value, 40)).toList())
        + (list.values() - list.matched() > list.unmatchedExamples().size() ? ", ..." : ".")
        + (digits ? " (Spreadsheets strip leading zeros.)" : "");
  }

  private static String planOf(FetchEstimate plan) {
    return String.join(
        "\n",
        "Dry run: nothing was written.",
        "Files     %s to read, of %s listed (%s)"
            .formatted(
                Words.number(plan.filesToRead()),
                Words.number(plan.filesListed()),
                Words.bytes(plan.bytesListed())),
        "Columns   %s of %s: %s"
            .formatted(
                plan.columnsRead().size(),
                plan.columnsInFiles(),
                String.join(", ", plan.columnsRead())),
        "SQL       " + plan.sql(),
        "Estimates, from a sample of " + Words.count(plan.filesSampled(), "file") + ":",
        "  transfer  about " + Words.bytes(plan.estimatedBytesTransferred()),
        "  time      about " + Words.seconds(plan.estimatedSeconds()),
        "  rows      about " + Words.number(plan.estimatedRows()),
        "  output    about %s in %s, where %s is free%s"
            .formatted(
                Words.bytes(plan.estimatedBytesWritten()),
                plan.out(),
                Words.bytes(plan.freeBytes()),
                plan.estimatedBytesWritten() > plan.freeBytes() ? ": NOT ENOUGH" : ""));
  }
}
