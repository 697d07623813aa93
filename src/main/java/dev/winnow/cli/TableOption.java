package dev.winnow.cli;

import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Environment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** Further tables for the SQL. */
final class TableOption implements Subcommand.Options {
  @Option(
      names = "--table",
      paramLabel = "NAME=PATH",
      order = 34,
      description = "A further table that the SQL can name. Repeatable.")
  List<String> tables = new ArrayList<>();

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    for (String table : tables) {
      Map.Entry<String, String> named = Values.pair("--table", "NAME=PATH", table);
      request.table(
          named.getKey(),
          Path.of(Environment.expandHome(named.getValue(), context.terminal().environment)));
    }
  }
}
