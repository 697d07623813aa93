package dev.winnow.cli;

import dev.winnow.app.Listener;
import dev.winnow.model.ScanProgress;
import dev.winnow.support.Words;
import java.util.Locale;

/**
 * Shows progress and messages on standard error: a bar in a terminal, a line now and then in a log.
 */
final class Reporter implements Listener {
  private static final int BAR_CELLS = 12;
  private static final double FIRST_LOG_SECONDS = 10;
  private static final double LOG_EVERY_SECONDS = 30;

  /** Fits the narrowest usual terminal, since a line that wraps cannot be redrawn. */
  private static final int WIDTH = 79;

  enum Level {
    QUIET,
    NORMAL,
    VERBOSE
  }

  private final Terminal terminal;
  private final Level level;
  private final long startNanos = System.nanoTime();
  private double nextLogSeconds = FIRST_LOG_SECONDS;
  private boolean barIsShown;
  private boolean ended;

  Reporter(Terminal terminal, Level level) {
    this.terminal = terminal;
    this.level = level;
  }

  @Override
  public synchronized void progress(ScanProgress progress) {
    if (level == Level.QUIET || ended || progress.filesDue() == 0) {
      return;
    }

    if (terminal.errIsTerminal) {
      int filled = (int) (progress.share() * BAR_CELLS);
      String line =
          "[" + "#".repeat(filled) + "-".repeat(BAR_CELLS - filled) + "] " + figures(progress);
      terminal.err.print("\r" + (line + " ".repeat(WIDTH)).substring(0, WIDTH));
      barIsShown = true;
    } else if (progress.seconds() >= nextLogSeconds) {
      nextLogSeconds = progress.seconds() + LOG_EVERY_SECONDS;
      terminal.err.println(figures(progress));
    }
  }

  private static String figures(ScanProgress progress) {
    double left = progress.secondsLeft();
    return "%s/%s files  %s  %s/s%s%s"
        .formatted(
            Words.number(progress.filesRead()),
            Words.number(progress.filesDue()),
            Words.bytes(progress.bytesTransferred()),
            Words.bytes((long) ((double) progress.bytesTransferred() / progress.seconds())),
            progress.rows() > 0 ? "  " + Words.count(progress.rows(), "row") : "",
            left > 0 && Double.isFinite(left) ? "  " + Words.seconds(left) + " left" : "");
  }

  @Override
  public void notice(String message) {
    if (level != Level.QUIET) {
      say("note: " + message);
    }
  }

  @Override
  public void detail(String message) {
    if (level == Level.VERBOSE) {
      say(
          String.format(
              Locale.ROOT,
              "%8.3f s  %s",
              (double) (System.nanoTime() - startNanos) / 1e9,
              message));
    }
  }

  synchronized void endProgress() {
    ended = true;
    clearBar();
  }

  private synchronized void say(String line) {
    clearBar();
    terminal.err.println(line);
  }

  private void clearBar() {
    if (barIsShown) {
      terminal.err.print("\r" + " ".repeat(WIDTH) + "\r");
      barIsShown = false;
    }
  }
}
