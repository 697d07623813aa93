package dev.winnow.cli;

import dev.winnow.app.App;
import dev.winnow.model.Description;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.PulledFolder.Verification;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import dev.winnow.sync.SyncNotes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    header = "Check every file of a pull or a download against its journal.",
    description =
        "Exits 3 if the pull is incomplete, 5 if it holds other files, and 6 if it is damaged.")
final class VerifyCommand extends Subcommand {
  @Parameters(paramLabel = "DIR", description = "The --out of a fetch or a download.")
  Path dir;

  record Report(
      Path out,
      boolean complete,
      long files,
      long rows,
      long bytes,
      Map<String, String> damaged,
      List<String> foreign,
      Description dataset,
      List<StoreState.Version> versions) {}

  @Override
  boolean isLocal() {
    return true;
  }

  @Override
  void run(App app) {
    Verification verification = app.verify(dir);
    var totals = verification.totals();
    SyncNotes.mixedVersions(verification.versions()).map(SafeText::of).ifPresent(reporter::notice);
    boolean sound =
        verification.damaged().isEmpty()
            && verification.foreign().isEmpty()
            && verification.unfinished().isEmpty();
    if (sound || json) {
      printSummary(
          new Report(
              dir,
              verification.unfinished().isEmpty(),
              totals.files(),
              totals.rows(),
              totals.bytes(),
              verification.damaged(),
              verification.foreign(),
              verification.dataset(),
              verification.versions()),
          () ->
              SafeText.of(
                  "%s is complete and intact: %s%s (%s)."
                      .formatted(
                          dir,
                          verification.kind() == OutputFolder.Kind.FETCH
                              ? Words.count(totals.rows(), "row") + " in "
                              : "",
                          Words.count(totals.files(), "file"),
                          Words.bytes(totals.bytes()))));
    }
    if (!verification.damaged().isEmpty()) {
      List<String> faults =
          verification.damaged().entrySet().stream()
              .map(fault -> fault.getKey() + " " + fault.getValue())
              .toList();
      throw Failures.data(
          dir
              + " is damaged:\n  "
              + Words.some(faults, 20, "\n  ")
              + "\nRun its "
              + verification.kind()
              + " again to restore these.");
    } else if (!verification.foreign().isEmpty()) {
      throw Failures.folder(
          dir
              + " holds files that winnow did not write: "
              + Words.some(verification.foreign(), 5, ", ")
              + ". Move them away.");
    } else if (verification.unfinished().isPresent()) {
      throw Failures.incomplete(dir + " is incomplete: " + verification.unfinished().get() + ".");
    }
  }
}
