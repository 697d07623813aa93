package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.app.Tuning;
import dev.winnow.options.Settings;
import dev.winnow.options.SettingsBuilder;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What all commands share: the general options, and the app that runs them. */
@Command(sortOptions = false, abbreviateSynopsis = true, optionListHeading = "%nOptions:%n")
abstract class Subcommand {
  /** A group of options. */
  interface Options {
    void applyTo(SettingsBuilder request, Context context);
  }

  /** What options may need to know beyond their own values. */
  record Context(Terminal terminal, Presets presets) {}

  @Option(
      names = "--config",
      paramLabel = "FILE",
      order = 900,
      description = "Settings in TOML. Default: ./winnow.toml, else the user's.")
  @Nullable Path config;

  @Option(names = "--json", order = 901, description = "Print the result as JSON.")
  boolean json;

  @Option(
      names = {"-q", "--quiet"},
      order = 902,
      description = "Print no progress, notes or summary.")
  boolean quiet;

  @Option(
      names = {"-v", "--verbose"},
      order = 903,
      description = "Also report retries and other details.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = 904,
      description = "Show this help.")
  boolean help;

  @Spec CommandSpec spec;

  Terminal terminal;
  Reporter reporter;
  private boolean printedResult;

  abstract void run(App app);

  /** Whether it reads local data, so that the presets for a source's pull do not apply. */
  boolean isLocal() {
    return false;
  }

  /** For the command's own options. */
  void applyTo(SettingsBuilder request, Presets presets) {}

  Settings settingsOf(SettingsBuilder request) {
    return request.build();
  }

  final void run(Terminal given, Presets presets) {
    terminal = given;
    reporter =
        new Reporter(
            terminal,
            quiet
                ? Reporter.Level.QUIET
                : verbose ? Reporter.Level.VERBOSE : Reporter.Level.NORMAL);
    SettingsBuilder request = new SettingsBuilder().environment(terminal.environment);
    for (CommandSpec mixin : spec.mixins().values()) {
      if (mixin.userObject() instanceof Options options) {
        options.applyTo(request, new Context(terminal, presets));
      }
    }
    applyTo(request, presets);
    var app = new App(settingsOf(request), reporter, Tuning.DEFAULT);
    terminal.onInterrupt(app::cancel);
    try {
      run(app);
    } finally {
      reporter.endProgress();
    }
  }

  /** Prints what was asked for, even with {@code --quiet}. */
  final void printResult(Object result, Supplier<String> text) {
    reporter.endProgress();
    printedResult = true;
    terminal.println(json ? JsonOutput.of(result) : text.get());
  }

  /** Prints what was done, which {@code --quiet} leaves out. */
  final void printSummary(Object result, Supplier<String> text) {
    if (json || !quiet) {
      printResult(result, text);
    }
  }

  final RowPrinter rowPrinter(FormatOption option) {
    return new RowPrinter(terminal, json ? RowPrinter.Format.JSON : option.format);
  }

  /** With {@code --json}, standard output holds one JSON value: the result, or else the error. */
  final boolean printsJsonErrors() {
    return json && !printedResult;
  }
}
