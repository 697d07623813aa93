package dev.winnow.cli;

import dev.winnow.FetchRequest;
import dev.winnow.app.Session;
import dev.winnow.support.Failures;
import dev.winnow.table.LocalData;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that looks either at a source or at local data. */
abstract class InspectCommand extends Subcommand {
  static final String PATH_HELP =
      "A pulled folder; a Parquet or CSV file, folder or quoted glob; or FILE.duckdb:TABLE.";
  static final String INCOMPLETE_HELP = "Read a pull that is not finished.";

  @Parameters(
      arity = "0..1",
      paramLabel = "PATH",
      description = PATH_HELP + " Without it, a source.")
  @Nullable String path;

  @Option(names = "--allow-incomplete", order = 110, description = INCOMPLETE_HELP)
  boolean allowIncomplete;

  @Mixin SourceOptions source = new SourceOptions();
  @Mixin ReadingOptions reading = new ReadingOptions();

  @Override
  boolean isLocal() {
    return path != null;
  }

  @Override
  void applyTo(FetchRequest.Builder request, Presets presets) {
    if (path != null && source.isGiven()) {
      throw Failures.request(
          "give either a PATH or a source, not both. If that was a glob, put it in quotes.");
    }
  }

  /** Empty if a source was named instead. */
  Optional<LocalData.Table> localTable(Session session) {
    var ifIncomplete =
        allowIncomplete ? LocalData.IfIncomplete.READ : LocalData.IfIncomplete.REFUSE;
    return Optional.ofNullable(path).map(given -> new LocalData(session).open(given, ifIncomplete));
  }
}
