package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.app.Inspector;
import dev.winnow.support.SafeText;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "schema",
    header = "Show the columns, their types, and each one's share of the bytes.",
    description = "Of a source, it reads the first file in the range.")
final class SchemaCommand extends InspectCommand {
  @Mixin RangeOptions range;

  @Option(
      names = "--postgres",
      order = 100,
      description = "Print a CREATE TABLE, with lengths and precision measured on a PATH.")
  boolean postgres;

  @Option(
      names = "--name",
      paramLabel = "TABLE",
      order = 101,
      description = "The table's name. Default: that of the data.")
  @Nullable String name;

  record Row(String name, String type, long bytes, double share) {}

  @Override
  void run(App app) {
    if (postgres) {
      String statement = inspect(app, inspector -> inspector.postgresTable(name));
      printResult(
          Map.of("sql", statement),
          () -> terminal.outIsTerminal ? SafeText.of(statement) : statement);
      return;
    }
    Inspector.Columns columns = inspect(app, Inspector::columns);
    double total = (double) Math.max(1, columns.bytes().stream().mapToLong(Long::longValue).sum());
    List<Row> rows =
        IntStream.range(0, columns.schema().size())
            .mapToObj(i ->
                new Row(
                    columns.schema().get(i).name(),
                    columns.schema().get(i).type().toString(),
                    columns.bytes().get(i),
                    columns.bytes().get(i) / total))
            .toList();
    printResult(Map.of("columns", rows), () -> tableOf(rows));
  }

  private static String tableOf(List<Row> rows) {
    var table = new TextTable(List.of("column", "type", "bytes"), column -> column == 2);
    rows.forEach(row ->
        table.add(
            List.of(
                row.name(), row.type(), String.format(Locale.ROOT, "%.1f%%", 100 * row.share()))));
    return table.toString();
  }
}
