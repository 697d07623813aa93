package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import dev.winnow.table.Profile;
import dev.winnow.table.Profile.ColumnProfile;
import dev.winnow.table.Profile.Frequency;
import java.util.List;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "profile",
    header = "Show each column's nulls, distinct values, range and commonest values.",
    description = "Local data is read whole; a source is sampled.")
final class ProfileCommand extends InspectCommand {
  private static final int MAX_TOP = 100_000;
  private static final int BAR_CELLS = 20;
  private static final int VALUE_WIDTH = 40;

  @Mixin RangeOptions range;
  @Mixin RowOptions rows;

  @Option(
      names = "--top",
      paramLabel = "N",
      order = 100,
      description = "How many commonest values to show. Default: 5.")
  int top = Profile.USUAL_TOP;

  record Report(long rows, boolean sampled, List<ColumnProfile> columns) {}

  @Override
  void run(App app) {
    if (top < 0 || top > MAX_TOP) {
      throw Failures.request(
          "--top must be from 0 to "
              + Words.number(MAX_TOP)
              + ". For more, use GROUP BY in `winnow query`.");
    }
    Profile profile = inspect(app, inspector -> inspector.profile(top));
    printResult(new Report(profile.rows(), !isLocal(), profile.columns()), () -> textOf(profile));
  }

  private String textOf(Profile profile) {
    var text =
        new StringJoiner("\n")
            .add(Words.count(profile.rows(), "row") + (isLocal() ? "" : " in the sample"));
    for (ColumnProfile column : profile.columns()) {
      text.add("").add(SafeText.oneLine(column.name() + "  " + column.type()));
      String range =
          column.min() == null || column.max() == null
              ? ""
              : ", min " + show(column.min()) + ", max " + show(column.max());
      text.add(
          "  "
              + Words.count(column.nulls(), "null")
              + ", "
              + Words.number(column.distinct())
              + " distinct"
              + range);
      int width =
          column.commonest().stream()
              .mapToInt(value -> show(value.value()).length())
              .max()
              .orElse(0);
      for (Frequency value : column.commonest()) {
        long most = column.commonest().get(0).count();
        String bar =
            terminal.outIsTerminal
                ? "  " + "\u2588".repeat((int) Math.max(1, BAR_CELLS * value.count() / most))
                : "";
        text.add(
            ("    %-" + Math.max(1, width) + "s  %" + Words.number(most).length() + "s%s")
                .formatted(show(value.value()), Words.number(value.count()), bar));
      }
    }
    return text.toString();
  }

  private static String show(String value) {
    return SafeText.shorten(SafeText.oneLine(value), VALUE_WIDTH);
  }
}
