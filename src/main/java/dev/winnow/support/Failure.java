package dev.winnow.support;

/** Why a command stopped. The message names the cause and the cure, and never holds a secret. */
public sealed class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Sorted by what the user does next. The public API has a category of the same name for each. */
  public enum Category {
    INTERNAL,
    REQUEST,
    INCOMPLETE,
    ACCESS,
    FOLDER,
    DATA,
    CANCELLED
  }

  /** The folder holds the pull of another request. */
  public static final class AnotherPull extends Failure {
    private static final long serialVersionUID = 1L;

    public AnotherPull(String message) {
      super(Category.FOLDER, message);
    }
  }

  private final Category category;

  Failure(Category category, String message) {
    super(SafeText.of(message));
    this.category = category;
  }

  public Category category() {
    return category;
  }
}
