package dev.winnow.cli;

import dev.winnow.FetchRequest;
import dev.winnow.app.Inspect;
import dev.winnow.relation.Relation;
import dev.winnow.support.Failures;
import dev.winnow.table.Results;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "head", header = "Show the first matching rows.")
final class HeadCommand extends InspectCommand {
  @Mixin RangeOptions range;
  @Mixin RowOptions rows;

  @Option(
      names = {"-n", "--rows"},
      paramLabel = "N",
      order = 100,
      description = "How many. Default: 10.")
  int count = 10;

  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      order = 101,
      description = "Default: table.")
  RowPrinter.Format format = RowPrinter.Format.TABLE;

  @Override
  void run(FetchRequest request) {
    if (count < 0) {
      throw Failures.request("-n must be at least 0.");
    }
    inSession(
        request,
        session -> {
          var inspect = new Inspect(session);
          Relation first =
              localTable(session)
                  .map(table -> Results.first(inspect.select(table.rows()), count))
                  .orElseGet(() -> inspect.head(count));
          rowPrinter(format).print(session, first);
          return first;
        });
  }
}
