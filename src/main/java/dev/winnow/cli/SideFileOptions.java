package dev.winnow.cli;

import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Environment;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists and side tables. */
final class SideFileOptions implements Subcommand.Options {
  private static final String LIST = "COLUMN=PATH[:COLUMN]";

  @Option(
      names = "--in",
      paramLabel = LIST,
      order = 32,
      description =
          "Keep rows whose column, or expression, is in a list: a value a line, CSV, .xlsx, Parquet"
              + " or an earlier pull. Repeatable.")
  List<String> in = new ArrayList<>();

  @Option(
      names = "--not-in",
      paramLabel = LIST,
      order = 33,
      description = "Drop rows whose value is in a list. Repeatable.")
  List<String> notIn = new ArrayList<>();

  @Option(
      names = "--pad-list",
      paramLabel = "COLUMN=WIDTH",
      order = 33,
      description = "Restore the leading zeros of that column's lists: zip=5. Repeatable.")
  List<String> widths = new ArrayList<>();

  @Mixin TableOption tables = new TableOption();

  private interface ListOption {
    void add(String column, Path list, @Nullable String listColumn);
  }

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    Map<String, String> environment = context.terminal().environment;

    in.forEach(list -> addList(Values.pair("--in", LIST, list), environment, request::in));
    notIn.forEach(
        list -> addList(Values.pair("--not-in", LIST, list), environment, request::notIn));
    for (String text : widths) {
      Map.Entry<String, String> pair = Values.pair("--pad-list", "COLUMN=WIDTH", text);
      request.padList(
          pair.getKey(),
          pair.getValue().matches("\\d{1,9}") ? Integer.parseInt(pair.getValue()) : -1);
    }
    tables.applyTo(request, context);
  }

  /**
   * The colon after a Windows drive letter, or in the name of a file that exists, names no column.
   */
  private static void addList(
      Map.Entry<String, String> pair, Map<String, String> environment, ListOption option) {
    String path = Environment.expandHome(pair.getValue(), environment);
    int colon = path.lastIndexOf(':');
    if (colon > 1 && !new File(path).exists()) {
      option.add(
          pair.getKey(), Path.of(path.substring(0, colon)), Values.name(path.substring(colon + 1)));
    } else {
      option.add(pair.getKey(), Path.of(path), null);
    }
  }
}
