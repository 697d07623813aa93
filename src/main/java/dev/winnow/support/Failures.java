package dev.winnow.support;

import dev.winnow.WinnowException;
import dev.winnow.WinnowException.Category;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** Makes the one public exception. */
public final class Failures {
  private Failures() {}

  public static WinnowException request(String message) {
    return new WinnowException(Category.REQUEST, message);
  }

  public static WinnowException incomplete(String message) {
    return new WinnowException(Category.INCOMPLETE, message);
  }

  public static WinnowException access(String message) {
    return new WinnowException(Category.ACCESS, message);
  }

  public static WinnowException folder(String message) {
    return new WinnowException(Category.FOLDER, message);
  }

  public static WinnowException data(String message) {
    return new WinnowException(Category.DATA, message);
  }

  public static WinnowException cancelled() {
    return new WinnowException(
        Category.CANCELLED, "interrupted. Progress is kept: run the same command to go on.");
  }

  public static WinnowException disk(String cause) {
    return incomplete(
        "the disk failed or is full: "
            + cause
            + ". Progress is kept: free some space and run the same command again.");
  }

  /** The same failure, with the name of the file that it is about. */
  public static WinnowException in(Object file, WinnowException failure) {
    return new WinnowException(failure.category(), file + ": " + failure.getMessage());
  }

  /** One failure for all the files that could not be read. Damage outranks a network fault. */
  public static WinnowException ofFiles(List<FileFailure> failures) {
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
                + " at their source.")
        : incomplete(
            message
                + "\nAny other files' rows are kept. Run the same command again to retry these.");
  }

  /** Classifies any exception; an unexpected one is a bug. */
  public static WinnowException of(Throwable thrown) {
    Throwable cause = thrown instanceof UncheckedIOException io ? io.getCause() : thrown;
    if (cause instanceof WinnowException known) {
      return known;
    } else if (cause instanceof Categorized categorized) {
      return categorized.toFailure();
    } else if (cause instanceof ClosedByInterruptException) {
      return cancelled();
    } else if (cause instanceof AccessDeniedException denied) {
      return request("no permission to use " + denied.getFile() + ". Choose another place.");
    } else if (cause instanceof NoSuchFileException missing) {
      return request(missing.getFile() + " does not exist. Check the path.");
    } else if (cause instanceof InvalidPathException invalid) {
      return request(invalid.getInput() + " is not a path here: " + invalid.getReason() + ".");
    } else if (cause instanceof IOException) {
      return disk(String.valueOf(cause.getMessage()));
    } else if (cause instanceof OutOfMemoryError) {
      return incomplete(
          "Java ran out of memory. Progress is kept: give it more, as with WINNOW_OPTS=-Xmx4g.");
    }
    // Only the frames are kept: a foreign message further down could hold a signed link.
    var bug =
        new WinnowException(Category.INTERNAL, "a bug in winnow, please report it: " + thrown);
    bug.setStackTrace(thrown.getStackTrace());
    return bug;
  }

  /** An internal exception that knows what to tell the user if nothing handles it. */
  public interface Categorized {
    WinnowException toFailure();
  }
}
