package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a plan found withdrawn: gone from the source, with nothing in its place.
 *
 * @param files those that this run keeps, removes or stops for
 * @param undecided the partitions and files that need the user's word
 * @param conflicts kept partitions whose days the source's new files would bring again
 * @param leftOut listed partitions that are not read, since kept rows stand for them
 * @param anotherList whether the user's list of URLs has no file in common with the folder
 */
public record Withdrawals(
    List<FileId> files,
    List<String> undecided,
    List<String> conflicts,
    List<String> leftOut,
    boolean anotherList) {
  static final Withdrawals NONE =
      new Withdrawals(List.of(), List.of(), List.of(), List.of(), false);

  private static final int NAMED = 20;

  /** Why the run must stop before it changes the folder. */
  public Optional<Failure> refusal(Path folder) {
    if (!undecided.isEmpty()) {
      String cause =
          anotherList
              ? " holds another pull: none of its URLs is in this list. It has rows of"
              : " holds rows whose source files are no longer listed, with nothing in their place";
      return Optional.of(
          Failures.folder(
              folder
                  + cause
                  + ":\n  "
                  + Words.some(undecided, NAMED, "\n  ")
                  + "\n"
                  + "Nothing was removed. Add --withdrawn keep to keep those rows, or --withdrawn"
                  + " remove to delete them, which is right if they were only renamed. "
                  + (anotherList
                      ? "Or choose another --out."
                      : "If the listing is only short, run the same command later.")));
    } else if (!conflicts.isEmpty()) {
      return Optional.of(
          Failures.folder(
              folder
                  + " cannot keep its withdrawn rows, since the same days could then stand twice:\n"
                  + "  "
                  + Words.some(conflicts, NAMED, "\n  ")
                  + "\n"
                  + "Nothing was removed. Add --withdrawn remove to replace them, or pull into"
                  + " another --out."));
    }
    return Optional.empty();
  }

  /** What the user should know of a run that goes ahead. */
  Optional<String> note() {
    return leftOut.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "kept rows stand in for "
                + Words.some(leftOut, 3, ", ")
                + ". --withdrawn remove replaces them with the source's.");
  }
}
