package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.app.ListedFile;
import dev.winnow.support.CsvText;
import dev.winnow.support.Words;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "files", header = "List the files in a range.")
final class FilesCommand extends Subcommand {
  private static final int SIZE_COLUMN = 2;

  @Mixin SourceOptions source;
  @Mixin RangeOptions range;

  @Option(
      names = "--links",
      order = 100,
      description = "Add the signed links. Whoever has one can read the file.")
  boolean links;

  @Mixin FormatOption printing;

  @Override
  void run(App app) {
    json |= printing.format == RowPrinter.Format.JSON;
    List<ListedFile> rows = app.files(links);
    if (printing.format == RowPrinter.Format.CSV && !json) {
      terminal.printData(
          CsvText.line(
              withLink("link", "partition_key", "file_name", "file_size_bytes", "modified_at")));
      rows.forEach(
          row ->
              terminal.printData(CsvText.line(cellsOf(row, String.valueOf(row.fileSizeBytes())))));
    } else {
      printResult(rows, () -> tableOf(rows));
    }
  }

  private String tableOf(List<ListedFile> rows) {
    var table =
        new TextTable(
            withLink("link", "partition", "name", "size", "modified"),
            column -> column == SIZE_COLUMN);
    rows.forEach(
        row ->
            table.add(
                cellsOf(row, row.fileSizeBytes() < 0 ? "?" : Words.bytes(row.fileSizeBytes()))));
    table.endWith(
        Words.count(rows.size(), "file")
            + ", "
            + Words.bytes(rows.stream().mapToLong(row -> Math.max(0, row.fileSizeBytes())).sum()));
    return table.toString();
  }

  private List<String> cellsOf(ListedFile row, String size) {
    return withLink(
        String.valueOf(row.link()),
        row.partitionKey() == null ? "" : row.partitionKey(),
        row.fileName(),
        size,
        row.modifiedAt());
  }

  private List<String> withLink(String link, String... cells) {
    List<String> all = new ArrayList<>(List.of(cells));
    all.addAll(links ? List.of(link) : List.of());
    return all;
  }
}
