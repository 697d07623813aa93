package dev.winnow.cli;

import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.Release;
import dev.winnow.support.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Finds the command, joins flags, environment and config, and turns failures into exit codes. */
@Command(
    name = "winnow",
    description = Cli.PURPOSE,
    mixinStandardHelpOptions = true,
    versionProvider = Cli.Version.class,
    footer = ExitCodes.HELP,
    subcommands = {
      FetchCommand.class,
      UpdateCommand.class,
      DownloadCommand.class,
      InfoCommand.class,
      FilesCommand.class,
      SchemaCommand.class,
      HeadCommand.class,
      ProfileCommand.class,
      QueryCommand.class,
      VerifyCommand.class
    })
public final class Cli {
  static final String PURPOSE =
      "Pulls the rows and columns you need out of a remote dataset, as Parquet.";

  private Cli() {}

  /** Runs one command line, and returns its exit code. */
  public static int run(List<String> args, Terminal terminal) {
    Subcommand command = null;
    try {
      if (args.isEmpty() || List.of("-h", "--help", "help").contains(args.get(0))) {
        terminal.println(
            args.size() > 1
                ? parserOf(args.get(1)).getUsageMessage(Ansi.OFF).stripTrailing()
                : overview());
      } else if (List.of("-V", "--version").contains(args.get(0))) {
        terminal.println(new Version().getVersion()[0]);
      } else {
        CommandLine parser = parserOf(args.get(0));
        command = parser.getCommand();
        execute(parser, args.subList(1, args.size()), terminal);
      }
      terminal.flush();
      return ExitCodes.COMPLETE;
    } catch (RuntimeException | OutOfMemoryError e) {
      return terminal.hasReaderLeft()
          ? ExitCodes.COMPLETE
          : report(Failures.of(e), command != null && command.printsJsonErrors(), terminal);
    }
  }

  private static void execute(CommandLine parser, List<String> flags, Terminal terminal) {
    if (flags.stream().anyMatch(flag -> flag.indexOf('\uFFFD') >= 0)) {
      throw Failures.request(
          "an argument has characters that this locale cannot pass on. Set LANG=C.UTF-8, or put the"
              + " SQL in a file and use @FILE.");
    }
    Subcommand command = parser.getCommand();
    ParseResult given = parse(parser, flags, "");
    if (given.isUsageHelpRequested()) {
      terminal.println(parser.getUsageMessage(Ansi.OFF).stripTrailing());
      return;
    }
    var presets = new Presets(given, command, terminal.environment);
    if (!presets.flags().isEmpty()) {
      List<String> all = new ArrayList<>(presets.flags());
      all.addAll(flags);
      parse(parser, all, presets.origin());
    }
    command.run(terminal, presets);
  }

  private static ParseResult parse(CommandLine parser, List<String> flags, String origin) {
    String help = " See `" + parser.getCommandName() + " --help`.";
    try {
      return parser.parseArgs(flags.toArray(String[]::new));
    } catch (UnmatchedArgumentException e) {
      // Only the first is shown, and without its value, which may be a key.
      String first = e.getUnmatched().get(0);
      throw Failures.request(
          first.startsWith("-")
              ? "unknown option %s. Did you mean %s?%s"
                  .formatted(
                      first.split("=", 2)[0],
                      Words.nearest(
                          first.split("=", 2)[0], parser.getCommandSpec().optionsMap().keySet()),
                      help)
              : "\"%s\" belongs to no option. Put quotes around SQL, lists and globs, and name a source with --dataset.%s"
                  .formatted(first.length() > 24 ? "..." : first, help));
    } catch (ParameterException e) {
      throw Failures.request(
          origin
              + String.valueOf(e.getMessage())
                  .replaceFirst("(--api-key)=\\S+", "$1")
                  .replaceFirst("\\.?$", ".")
              + help);
    }
  }

  /** Only the command that runs is inspected, since doing so for all would double the start-up. */
  static CommandLine parserOf(String name) {
    Class<?> command = commands().get(name);
    if (command == null) {
      throw Failures.request(
          name.startsWith("-")
              ? "the command comes first, as in `winnow fetch --dataset demo`. See `winnow --help`."
              : "no command \"%s\". Did you mean %s? See `winnow --help`."
                  .formatted(name, Words.nearest(name, commands().keySet())));
    }
    return new CommandLine(command)
        .setCommandName("winnow " + name)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpLongOptionsMaxWidth(26)
        .setUsageHelpWidth(96);
  }

  static Map<String, Class<?>> commands() {
    Map<String, Class<?>> byName = new LinkedHashMap<>();
    Stream.of(Cli.class.getAnnotation(Command.class).subcommands())
        .forEach(command -> byName.put(command.getAnnotation(Command.class).name(), command));
    return byName;
  }

  private static String overview() {
    var text = new StringBuilder("Usage: winnow COMMAND [OPTIONS]\n" + PURPOSE + "\n\nCommands:\n");
    commands()
        .forEach((name, command) ->
            text.append(
                "  %-9s %s\n".formatted(name, command.getAnnotation(Command.class).header()[0])));
    return text
        + """

        Try it, without an account:
          winnow schema --dataset demo
          winnow fetch --dataset demo --from 2024-01 --to 2024-03 --where "state='tennessee'"
          winnow query demo "SELECT city, count(*) FROM data GROUP BY city"

        For Dewey, set DEWEY_API_KEY and give --dataset an id or an API URL.
        For open data, give it hf://datasets/OWNER/NAME or s3://BUCKET/FOLDER.
        `winnow COMMAND --help` lists a command's options.

        """
        + ExitCodes.HELP;
  }

  private static int report(Failure failure, boolean asJson, Terminal terminal) {
    int code = ExitCodes.of(failure.category());
    terminal.err.println("error: " + failure.getMessage());
    if (failure.category() == Failure.Category.INTERNAL) {
      Stream.of(failure.getStackTrace())
          .limit(15)
          .forEach(frame -> terminal.err.println("  at " + frame));
    }
    try {
      if (asJson) {
        terminal.println(
            JsonOutput.of(
                Map.of("error", String.valueOf(failure.getMessage()), "exit_code", code)));
      }
      terminal.flush();
    } catch (Failure cannotWrite) {
      // The first failure has been told on the other stream.
    }
    return code;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"winnow " + Release.VERSION};
    }
  }
}
