package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.app.FolderInfo;
import dev.winnow.app.SourceInfo;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
    name = "info",
    header = "Show a dataset's size, dates and citation, or how a folder was pulled.")
final class InfoCommand extends RecordCommand {

  @Override
  void run(App app) {
    if (dir != null) {
      FolderInfo folder = app.info(dir);
      printResult(folder, () -> FolderText.of(folder));
      return;
    }
    SourceInfo info = app.info();
    printResult(info, () -> textOf(info));
  }

  private static String textOf(SourceInfo info) {
    var lines = new StringJoiner("\n");
    add(lines, "Name", info.name());
    add(lines, "Partner", info.partner());
    add(
        lines,
        "Size",
        Words.count(info.files(), "file")
            + (info.bytes() == null ? "" : ", " + Words.bytes(info.bytes())));
    add(
        lines,
        "Partitions",
        info.firstPartition() == null
            ? "none; a range of dates needs --date-column"
            : "%s to %s, by %s of %s"
                .formatted(
                    info.firstPartition(),
                    info.lastPartition(),
                    info.partitioning(),
                    info.partitionColumn()));
    add(lines, "Version", info.version());
    add(lines, "DOI", info.doi());
    add(lines, "Citation", info.citation());
    return lines.toString();
  }

  static void add(StringJoiner lines, String label, @Nullable String value) {
    if (value != null) {
      lines.add("%-11s %s".formatted(label, SafeText.oneLine(value)));
    }
  }
}
