package dev.winnow.support;

/** One source file cannot be read, which does not stop the others. Whoever catches it names it. */
public final class FileFailure extends RuntimeException implements Failures.Categorized {
  private static final long serialVersionUID = 1L;

  public enum Kind {
    /** Its requests kept failing. */
    UNREACHABLE,
    /** It is no longer the file that was listed; a new listing will tell what took its place. */
    CHANGED,
    DAMAGED,
    /** The user's SQL fails on one of its values. */
    QUERY_FAILED
  }

  private final Kind kind;

  public FileFailure(Kind kind, String reason) {
    super(SafeText.of(reason));
    this.kind = kind;
  }

  public static FileFailure damaged(String reason) {
    return new FileFailure(Kind.DAMAGED, reason);
  }

  public Kind kind() {
    return kind;
  }

  public boolean isChange() {
    return kind == Kind.CHANGED;
  }

  public FileFailure in(Object file) {
    return new FileFailure(kind, file + ": " + getMessage());
  }

  @Override
  public Failure toFailure() {
    String message = String.valueOf(getMessage());
    return switch (kind) {
      case DAMAGED -> Failures.data(message);
      case QUERY_FAILED -> Failures.request("the query fails on " + message);
      case UNREACHABLE, CHANGED -> Failures.incomplete(message);
    };
  }
}
