package dev.winnow.cli;

import picocli.CommandLine.Option;

/** How rows are printed. */
final class FormatOption {
  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      order = 101,
      description = "How to print the rows. Default: table.")
  RowPrinter.Format format = RowPrinter.Format.TABLE;
}
