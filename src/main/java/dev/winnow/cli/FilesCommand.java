package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.app.FolderInfo;
import dev.winnow.app.ListedFile;
import dev.winnow.options.Settings;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.CsvText;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "files",
    header = "List a source's files in a range, or those that a folder was pulled from.")
final class FilesCommand extends RecordCommand {
  private static final int SIZE_COLUMN = 2;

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
    if (dir != null) {
      printHeld(app.files(dir));
      return;
    }
    List<ListedFile> rows = app.files(links);
    if (printing.format == RowPrinter.Format.CSV && !json) {
      terminal.printData(
          CsvText.line(
              withLink("link", "partition_key", "file_name", "file_size_bytes", "modified_at")));
      rows.forEach(row ->
          terminal.printData(CsvText.line(cellsOf(row, String.valueOf(row.fileSizeBytes())))));
    } else {
      printResult(rows, () -> tableOf(rows));
    }
  }

  @Override
  Settings settingsOf(SettingsBuilder request) {
    Settings settings = request.build();
    if (dir != null && (links || !settings.range().equals(new SettingsBuilder().build().range()))) {
      throw Failures.request(
          "a range and --links are for a source. Leave them out, or give the source in place of"
              + " DIR.");
    }
    return settings;
  }

  private void printHeld(List<FolderInfo.HeldFile> files) {
    List<String> headings =
        List.of(
            "partition_key",
            "file_name",
            "file_size_bytes",
            "modified_at",
            "rows",
            "read_at",
            "version",
            "withdrawn");
    List<List<String>> rows =
        files.stream()
            .map(file ->
                Stream.of(
                        file.partitionKey(),
                        file.fileName(),
                        file.fileSizeBytes(),
                        file.modifiedAt(),
                        file.rows(),
                        file.readAt(),
                        file.version(),
                        file.withdrawn())
                    .map(cell -> Objects.toString(cell, ""))
                    .toList())
            .toList();
    if (printing.format == RowPrinter.Format.CSV && !json) {
      Stream.concat(Stream.of(headings), rows.stream())
          .map(CsvText::line)
          .forEach(terminal::printData);
    } else {
      var table = new TextTable(headings, column -> headings.get(column).matches("rows|.*bytes"));
      rows.forEach(table::add);
      printResult(files, table::toString);
    }
  }

  private String tableOf(List<ListedFile> rows) {
    var table =
        new TextTable(
            withLink("link", "partition", "name", "size", "modified"),
            column -> column == SIZE_COLUMN);
    rows.forEach(row ->
        table.add(cellsOf(row, row.fileSizeBytes() < 0 ? "?" : Words.bytes(row.fileSizeBytes()))));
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
