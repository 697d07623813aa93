package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.app.Query;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    header = "Run SQL over a pull or local files, and print or save the result.",
    description =
        "  winnow query demo \"SELECT city, count(*) FROM data GROUP BY city\" --out cities.csv")
final class QueryCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "PATH", description = IncompleteOption.PATH_HELP)
  String path;

  @Parameters(
      index = "1",
      paramLabel = "SQL",
      description = "A DuckDB query, in which PATH is the table 'data'; or @FILE.")
  String sql;

  @Mixin ExcludeOption exclude;
  @Mixin TableOption tables;
  @Mixin FormatOption printing;

  @Option(
      names = "--out",
      paramLabel = "FILE|DIR",
      order = 101,
      description = {
        "Save them as a folder of Parquet, or by the name's ending:",
        "  .csv, .csv.gz, .parquet, .xlsx, .duckdb[:TABLE]."
      })
  @Nullable String out;

  @Mixin LayoutOptions layout;
  @Mixin IncompleteOption incomplete;

  @Mixin ReadingOptions reading;

  @Override
  boolean isLocal() {
    return true;
  }

  @Override
  void applyTo(SettingsBuilder request, Presets presets) {
    if (layout.partitionBy != null && out == null) {
      throw Failures.request("--partition-by needs --out, the folder to write.");
    }
  }

  @Override
  void run(App app) {
    String query = Values.sql(sql);
    if (out == null) {
      app.query(incomplete.inputAt(path), query, rowPrinter(printing)::print);
    } else {
      Query.Saved saved = app.query(incomplete.inputAt(path), query, out);
      printSummary(saved, () -> summaryOf(saved));
    }
  }

  private static String summaryOf(Query.Saved saved) {
    return SafeText.of(
        "%s in %s: %s written, from %s of input."
            .formatted(
                Words.count(saved.rows(), "row"),
                saved.out(),
                Words.bytes(saved.bytesWritten()),
                Words.bytes(saved.bytesRead())));
  }
}
