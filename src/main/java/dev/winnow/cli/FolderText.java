package dev.winnow.cli;

import dev.winnow.app.FolderInfo;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** What {@code info} prints of a pulled folder. */
final class FolderText {
  private FolderText() {}

  static String of(FolderInfo info) {
    var lines = new StringJoiner("\n");
    boolean hasRows = info.rows() > 0;
    InfoCommand.add(
        lines,
        "Folder",
        "%s: %s%s (%s), %s"
            .formatted(
                info.out(),
                hasRows ? Words.count(info.rows(), "row") + " in " : "",
                Words.count(info.files(), "file"),
                Words.bytes(info.bytes()),
                info.complete() ? "complete" : "incomplete"));
    InfoCommand.add(lines, "Dataset", info.dataset().name());
    InfoCommand.add(lines, "Partner", info.dataset().partner());
    InfoCommand.add(lines, "Dates", info.dates());
    // SQL may span lines, and a comment in it ends with its line.
    info.commands()
        .forEach(command -> lines.add("%-11s %s".formatted("Command", SafeText.of(command))));
    info.lacking().forEach(option -> InfoCommand.add(lines, "Also needs", option));
    Stream.concat(
            Stream.of(info.dataset()), info.readings().stream().map(FolderInfo.Reading::dataset))
        .filter(dataset -> dataset.citation() != null || dataset.doi() != null)
        .distinct()
        .forEach(dataset -> {
          InfoCommand.add(lines, "DOI", dataset.doi());
          InfoCommand.add(lines, "Citation", dataset.citation());
        });
    var readings =
        new TextTable(
            List.of("pulled", "source files", "partitions", "version", "winnow", "DuckDB"),
            column -> column == 1);
    for (FolderInfo.Reading run : info.readings()) {
      readings.add(
          Stream.of(
                  run.readAt(),
                  Words.number(run.files()),
                  run.firstPartition() == null
                      ? null
                      : run.firstPartition() + " to " + run.lastPartition(),
                  run.dataset().version(),
                  run.winnow(),
                  run.duckdb())
              .map(cell -> Objects.toString(cell, "-"))
              .toList());
    }
    lines.add("").add(readings.toString());
    if (hasRows && !info.partitions().get(0).folder().isEmpty()) {
      var partitions = new TextTable(List.of("partition", "rows"), column -> column == 1);
      info.partitions()
          .forEach(partition ->
              partitions.add(List.of(partition.folder(), Words.number(partition.rows()))));
      lines.add("").add(partitions.toString());
    }
    return lines.toString();
  }
}
