package dev.winnow.cli;

import dev.winnow.FetchRequest;
import dev.winnow.app.Export;
import dev.winnow.app.Session;
import dev.winnow.duckdb.Engine;
import dev.winnow.relation.Relation;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import dev.winnow.table.LocalData;
import dev.winnow.table.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
  @Parameters(index = "0", paramLabel = "PATH", description = InspectCommand.PATH_HELP)
  String path;

  @Parameters(
      index = "1",
      paramLabel = "SQL",
      description = "A DuckDB query, in which PATH is the table 'data'; or @FILE.")
  String sql;

  @Option(
      names = "--table",
      paramLabel = "NAME=PATH",
      order = 34,
      description = "A further table. Repeatable.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      order = 100,
      description = "How to print the rows. Default: table.")
  RowPrinter.Format format = RowPrinter.Format.TABLE;

  @Option(
      names = "--out",
      paramLabel = "FILE|DIR",
      order = 101,
      description =
          "Save them: NAME.csv, NAME.csv.gz, NAME.parquet, NAME.duckdb[:TABLE], or a folder of"
              + " Parquet.")
  @Nullable String out;

  @Option(
      names = "--partition-by",
      paramLabel = "COLUMNS",
      order = 102,
      description = "Columns to make folders of, in --out.")
  @Nullable String partitionBy;

  @Option(names = "--overwrite", order = 103, description = "Replace that file, table or folder.")
  boolean overwrite;

  @Option(names = "--allow-incomplete", order = 110, description = InspectCommand.INCOMPLETE_HELP)
  boolean allowIncomplete;

  @Mixin ReadingOptions reading;

  record Saved(String out, long rows, long bytesWritten, long bytesRead) {}

  @Override
  boolean isLocal() {
    return true;
  }

  @Override
  void applyTo(FetchRequest.Builder request, Presets presets) {
    RowOptions.addTables(tables, terminal.environment, request);
    Optional.ofNullable(partitionBy).map(Values::partitionColumns).ifPresent(request::partitionBy);
    if (overwrite) {
      request.overwrite();
    }
    if (partitionBy != null && out == null) {
      throw Failures.request("--partition-by needs --out, the folder to write.");
    }
  }

  @Override
  void run(FetchRequest request) {
    String query = Values.sql(sql);
    inSession(request, session -> execute(session, query))
        .ifPresent(saved -> printSummary(saved, () -> summaryOf(saved)));
  }

  private Optional<Saved> execute(Session session, String query) {
    Engine engine = session.engine();
    var local = new LocalData(session);
    LocalData.Table data =
        local.open(
            path, allowIncomplete ? LocalData.IfIncomplete.READ : LocalData.IfIncomplete.REFUSE);
    data.rows().nameAs(engine, "data");
    session
        .settings()
        .rows()
        .tables()
        .forEach((name, table) -> local.sideTable(table).nameAs(engine, name));
    engine.allowAllMemory();
    Relation rows = Results.of(engine, query);
    if (out == null) {
      rowPrinter(format).print(session, rows);
      return Optional.empty();
    }
    long bytesRead = data.bytes();
    Export.Written written = new Export(session).write(rows, out);
    return Optional.of(new Saved(out, written.rows(), written.bytes(), bytesRead));
  }

  private static String summaryOf(Saved saved) {
    return SafeText.of(
        "%s in %s: %s written, from %s of input."
            .formatted(
                Words.count(saved.rows(), "row"),
                saved.out(),
                Words.bytes(saved.bytesWritten()),
                Words.bytes(saved.bytesRead())));
  }
}
