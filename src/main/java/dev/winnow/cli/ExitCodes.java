package dev.winnow.cli;

import dev.winnow.support.Failure.Category;

/** The one table of exit codes. */
final class ExitCodes {
  static final int COMPLETE = 0;

  static final String HELP =
      """
      Exit codes:
        0  complete                  4  a key or token is missing or refused
        1  a bug in winnow           5  the output is locked, foreign, or would lose rows
        2  the request is wrong      6  the data is damaged or would lose values
        3  incomplete: run it again  130  interrupted, with progress kept\
      """;

  private ExitCodes() {}

  static int of(Category category) {
    return switch (category) {
      case INTERNAL -> 1;
      case REQUEST -> 2;
      case INCOMPLETE -> 3;
      case ACCESS -> 4;
      case FOLDER -> 5;
      case DATA -> 6;
      case CANCELLED -> 130;
    };
  }
}
