package dev.winnow.support;

import dev.winnow.support.Failure.Category;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Makes each category of {@link Failure}. */
public final class Failures {
  private Failures() {}

  public static Failure request(String message) {
    return new Failure(Category.REQUEST, message);
  }

  public static Failure incomplete(String message) {
    return new Failure(Category.INCOMPLETE, message);
  }

  public static Failure access(String message) {
    return new Failure(Category.ACCESS, message);
  }

  public static Failure folder(String message) {
    return new Failure(Category.FOLDER, message);
  }

  public static Failure data(String message) {
    return new Failure(Category.DATA, message);
  }

  public static Failure cancelled() {
    return new Failure(
        Category.CANCELLED, "interrupted. Progress is kept: run the same command to go on.");
  }

  public static Failure disk(String cause) {
    return incomplete(
        "the disk failed or is full: "
            + cause
            + ". Progress is kept: free some space and run the same command again.");
  }

  /** The same failure, with the name of the file that it is about. */
  public static Failure in(Object file, Failure failure) {
    return new Failure(failure.category(), file + ": " + failure.getMessage());
  }

  /**
   * One failure for all the files that could not be read. The query's own fault outranks damage,
   * and that a network fault.
   */
  public static Failure ofFiles(List<FileFailure> failures) {
    Optional<FileFailure> ofTheQuery =
        failures.stream()
            .filter(failure -> failure.kind() == FileFailure.Kind.QUERY_FAILED)
            .min(Comparator.comparing(failure -> String.valueOf(failure.getMessage())));
    if (ofTheQuery.isPresent()) {
      return request(
          ofTheQuery.get().toFailure().getMessage()
              + "\n"
              + (failures.size() > 1
                  ? "In all, " + Words.count(failures.size(), "file") + " failed. "
                  : "")
              + "If the folder holds rows of other files, add --overwrite: after TRY or TRY_CAST"
              + " alone, it reads only the rest.");
    }
    List<String> reasons =
        failures.stream().map(failure -> String.valueOf(failure.getMessage())).sorted().toList();
    String message =
        "could not read "
            + Words.count(reasons.size(), "file")
            + ":\n  "
            + Words.some(reasons, 20, "\n  ");
    return failures.stream().anyMatch(failure -> failure.kind() == FileFailure.Kind.DAMAGED)
        ? data(
            message
                + "\n"
                + "Any other files' rows are kept. Run the same command again once these are mended"
                + " at their source, or with --exclude. A new --csv or --encoding needs --overwrite"
                + " too.")
        : incomplete(
            message
                + "\nAny other files' rows are kept. Run the same command again to retry these.");
  }

  /** Classifies any exception; an unexpected one is a bug. */
  public static Failure of(Throwable thrown) {
    Throwable cause = thrown instanceof UncheckedIOException io ? io.getCause() : thrown;
    return switch (cause) {
      case Failure known -> known;
      case Categorized categorized -> categorized.toFailure();
      case ClosedByInterruptException _ -> cancelled();
      case AccessDeniedException denied ->
          request("no permission to use " + denied.getFile() + ". Choose another place.");
      case NoSuchFileException missing ->
          request(missing.getFile() + " does not exist. Check the path.");
      case InvalidPathException invalid ->
          request(invalid.getInput() + " is not a path here: " + invalid.getReason() + ".");
      case IOException io when String.valueOf(io.getMessage()).contains("Read-only file system") ->
          request(io.getMessage() + ". Choose a place on a disk that can be written.");
      case IOException io -> disk(String.valueOf(io.getMessage()));
      case OutOfMemoryError _ ->
          incomplete(
              "Java ran out of memory. Progress is kept: give it more, as with"
                  + " WINNOW_OPTS=-Xmx4g.");
      case null, default -> {
        // Only the frames are kept: a foreign message further down could hold a signed link.
        var bug = new Failure(Category.INTERNAL, "a bug in winnow, please report it: " + thrown);
        bug.setStackTrace(thrown.getStackTrace());
        yield bug;
      }
    };
  }

  /** An internal exception that knows what to tell the user if nothing handles it. */
  public interface Categorized {
    Failure toFailure();
  }
}
