package dev.winnow.cli;

import dev.winnow.FetchRequest;
import dev.winnow.app.Session;
import dev.winnow.model.Description;
import dev.winnow.model.Partitioning;
import dev.winnow.source.Catalog;
import dev.winnow.source.Selection;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "info", header = "Show a dataset's name, size, dates, version and citation.")
final class InfoCommand extends Subcommand {
  @Mixin SourceOptions source;

  record Info(
      String name,
      @Nullable String partner,
      long files,
      @Nullable Long bytes,
      String partitioning,
      @Nullable String partitionColumn,
      @Nullable String firstPartition,
      @Nullable String lastPartition,
      @Nullable String version,
      @Nullable String doi,
      @Nullable String citation) {}

  @Override
  void run(FetchRequest request) {
    Info info = inSession(request, InfoCommand::infoOf);
    printResult(info, () -> textOf(info));
  }

  private static Info infoOf(Session session) {
    Catalog catalog = session.catalog();
    Catalog.Page page = catalog.firstPage(Selection.ALL);
    Partitioning partitioning = catalog.partitioning();
    Description dataset = catalog.description();
    return new Info(
        dataset.name() == null ? catalog.identity() : dataset.name(),
        dataset.partner(),
        page.totalFiles(),
        page.totalBytes().isPresent() ? page.totalBytes().getAsLong() : null,
        partitioning.kind().toString(),
        partitioning.column(),
        partitioning.firstKey(),
        partitioning.lastKey(),
        dataset.version(),
        dataset.doi(),
        dataset.citation());
  }

  private static String textOf(Info info) {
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

  private static void add(StringJoiner lines, String label, @Nullable String value) {
    if (value != null) {
      lines.add("%-11s %s".formatted(label, SafeText.oneLine(value)));
    }
  }
}
