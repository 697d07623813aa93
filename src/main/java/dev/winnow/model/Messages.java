package dev.winnow.model;

/** Where the stages report, since only the command line prints. */
public interface Messages {
  /** Something that the user should know. A notice that repeats is passed on once. */
  void notice(String message);

  /** Something that helps to find a fault. */
  void detail(String message);
}
