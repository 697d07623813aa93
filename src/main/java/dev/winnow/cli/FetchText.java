package dev.winnow.cli;

import dev.winnow.app.DryRun;
import dev.winnow.app.Pull;
import dev.winnow.model.ListCoverage;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code fetch} prints for people. */
final class FetchText {
  private FetchText() {}

  static String summaryOf(Pull.Report result, @Nullable String shard) {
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
    lines.add(changesOf(result.filesNew(), result.filesRevised(), result.filesWithdrawn()));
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

  static String changesOf(long added, long revised, long withdrawn) {
    return "Source files: " + countsOf(added, revised, withdrawn) + ".";
  }

  private static String countsOf(long added, long revised, long withdrawn) {
    return "%s new, %s revised, %s withdrawn"
        .formatted(Words.number(added), Words.number(revised), Words.number(withdrawn));
  }

  private static String matchesOf(ListCoverage list, boolean partly) {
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
        + (digits ? " (--pad-list restores leading zeros.)" : "");
  }

  static String planOf(DryRun.Report plan) {
    return String.join(
        "\n",
        "Dry run: nothing was written.",
        "Files     %s to read, of %s listed (%s)"
            .formatted(
                Words.number(plan.filesToRead()),
                Words.number(plan.filesListed()),
                Words.bytes(plan.bytesListed())),
        "Changes   " + countsOf(plan.filesNew(), plan.filesRevised(), plan.filesWithdrawn()),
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
