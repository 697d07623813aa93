package dev.winnow.cli;

import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Failures;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How data is read, and with how much of the machine. */
final class ReadingOptions implements Subcommand.Options {
  @Option(
      names = "--types",
      paramLabel = "COLUMN=TYPE,...",
      order = 400,
      description = "Read columns as these DuckDB types: zip=VARCHAR.")
  List<String> types = new ArrayList<>();

  @Option(names = "--all-text", order = 401, description = "Keep every CSV column as text.")
  boolean allText;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      order = 402,
      description = "Of the data's CSV files, as in windows-1252. Default: utf-8.")
  @Nullable String encoding;

  @Option(
      names = "--list-encoding",
      paramLabel = "NAME",
      order = 402,
      description = "Of lists and side tables. Default: utf-8.")
  @Nullable String listEncoding;

  @Option(
      names = "--csv",
      paramLabel = "KEY=VALUE",
      order = 402,
      description =
          "A setting of DuckDB's CSV reader: delim, quote, escape, header, names, skip, comment,"
              + " nullstr, decimal_separator or dateformat. Repeatable.")
  List<String> csv = new ArrayList<>();

  @Mixin ResourceOptions resources = new ResourceOptions();

  @Override
  public void applyTo(SettingsBuilder request, Subcommand.Context context) {
    types.stream()
        .flatMap(list -> Values.items(list).stream())
        .map(item -> Values.pair("--types", "COLUMN=TYPE", item))
        .forEach(type -> request.type(type.getKey(), type.getValue()));
    if (allText) {
      request.allText();
    }
    Optional.ofNullable(encoding).ifPresent(name -> request.encoding(charset("--encoding", name)));
    Optional.ofNullable(listEncoding)
        .ifPresent(name -> request.listEncoding(charset("--list-encoding", name)));
    for (String setting : csv) {
      String[] sides = setting.split("=", 2);
      if (sides.length < 2) {
        throw Failures.request("--csv " + setting + " is not of the form KEY=VALUE.");
      }
      request.csv(sides[0], sides[1]);
    }
    resources.applyTo(request, context);
  }

  private static Charset charset(String option, String name) {
    try {
      // DuckDB and Python spell it latin-1, and Java latin1.
      return Charset.forName(name.strip().replaceFirst("(?i)^latin-", "latin"));
    } catch (IllegalArgumentException unknown) {
      throw Failures.request(
          option + " " + name + " is unknown. Try utf-8, utf-16, latin-1 or windows-1252.");
    }
  }
}
