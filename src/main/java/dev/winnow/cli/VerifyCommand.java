package dev.winnow.cli;

import dev.winnow.FetchRequest;
import dev.winnow.model.Description;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.PulledFolder;
import dev.winnow.store.PulledFolder.Verification;
import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import dev.winnow.support.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    header = "Check every file of a pull against its journal.",
    description =
        "Exits 3 if the pull is incomplete, 5 if it holds other files, and 6 if it is damaged.")
final class VerifyCommand extends Subcommand {
  private static final int FILES_AT_ONCE = 4;

  @Parameters(paramLabel = "DIR", description = "The --out of a fetch.")
  Path dir;

  record Report(
      Path out,
      boolean complete,
      long files,
      long rows,
      long bytes,
      Map<String, String> damaged,
      List<String> foreign,
      Description dataset) {}

  @Override
  boolean isLocal() {
    return true;
  }

  @Override
  void run(FetchRequest request) {
    Verification verification =
        inSession(
            request,
            session ->
                new PulledFolder(OutputFolder.at(dir)).verify(session.tasks(), FILES_AT_ONCE));
    var totals = verification.totals();
    boolean sound =
        verification.faults().isEmpty()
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
              verification.faults(),
              verification.foreign(),
              verification.dataset()),
          () ->
              SafeText.of(
                  "%s is complete and intact: %s in %s (%s)."
                      .formatted(
                          dir,
                          Words.count(totals.rows(), "row"),
                          Words.count(totals.files(), "file"),
                          Words.bytes(totals.bytes()))));
    }
    if (!verification.faults().isEmpty()) {
      List<String> faults =
          verification.faults().entrySet().stream()
              .map(fault -> fault.getKey() + " " + fault.getValue())
              .toList();
      throw Failures.data(
          dir
              + " is damaged:\n  "
              + Words.some(faults, 20, "\n  ")
              + "\nRun its fetch again to restore these.");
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
