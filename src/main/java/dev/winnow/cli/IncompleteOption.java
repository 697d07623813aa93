package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.table.LocalData;
import picocli.CommandLine.Option;

/** Whether local data may be a pull that is not finished. */
final class IncompleteOption {
  static final String PATH_HELP =
      "A pulled folder; a Parquet, CSV or .xlsx file, folder or quoted glob; or FILE.duckdb:TABLE.";

  @Option(
      names = "--allow-incomplete",
      order = 110,
      description = "Read a pull that is not finished.")
  boolean allowed;

  App.LocalInput inputAt(String path) {
    return new App.LocalInput(
        path, allowed ? LocalData.IfIncomplete.READ : LocalData.IfIncomplete.REFUSE);
  }
}
