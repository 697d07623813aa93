package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.support.Failures;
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

  @Mixin FormatOption printing;

  @Override
  void run(App app) {
    if (count < 0) {
      throw Failures.request("-n must be at least 0.");
    }
    inspect(
        app,
        inspector -> {
          rowPrinter(printing).print(inspector.head(count));
          return true;
        });
  }
}
