package dev.winnow;

import dev.winnow.support.Failure;
import dev.winnow.support.SafeText;
import java.util.function.Supplier;

/** Why a pull stopped. The message names the cause and the cure, and never holds a secret. */
public final class WinnowException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Failures, sorted by what the user does next. */
  public enum Category {
    /** A bug in winnow: report it. */
    INTERNAL,
    /** An option, the SQL or the dataset's name is wrong: correct the request. */
    REQUEST,
    /** The network, the disk or a cap stopped the pull, and progress is kept: run it again. */
    INCOMPLETE,
    /** A key, token or credential is missing or refused. */
    ACCESS,
    /**
     * The output folder is locked, holds another pull or files that are not winnow's, or would lose
     * withdrawn rows.
     */
    FOLDER,
    /** The data is damaged, or cannot be read without loss. */
    DATA,
    /** The pull was cancelled, and progress is kept. */
    CANCELLED
  }

  private final Category category;

  /**
   * Creates a failure.
   *
   * @param category what the user does next
   * @param message the cause and the cure; signed queries and control characters are removed
   */
  public WinnowException(Category category, String message) {
    super(SafeText.of(message));
    this.category = category;
  }

  /** {@return what the user does next} */
  public Category category() {
    return category;
  }

  /** Runs internal code, and throws its failure as the public exception. */
  static <T> T translating(Supplier<T> work) {
    try {
      return work.get();
    } catch (Failure failure) {
      var translated =
          new WinnowException(
              Category.valueOf(failure.category().name()), String.valueOf(failure.getMessage()));
      translated.setStackTrace(failure.getStackTrace());
      throw translated;
    }
  }
}
