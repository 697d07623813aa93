package dev.winnow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.support.Failures;
import dev.winnow.support.SafeText;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A command's process context: its streams, its environment and Ctrl-C. */
public final class Terminal {
  final InputStream in;
  final PrintStream err;
  final Map<String, String> environment;
  final boolean outIsTerminal;
  final boolean errIsTerminal;
  private final OutputStream out;
  private Runnable onInterrupt = () -> {};
  private boolean interrupted;
  private volatile boolean readerLeft;

  public Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Map<String, String> environment,
      boolean outIsTerminal,
      boolean errIsTerminal) {
    this.in = in;
    this.out = new BufferedOutputStream(out, 1 << 16);
    this.err = new PrintStream(err, true, UTF_8);
    this.environment = environment;
    this.outIsTerminal = outIsTerminal;
    this.errIsTerminal = errIsTerminal;
  }

  /** Writes a line of the result. */
  void println(String line) {
    try {
      out.write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** In a file or a pipe values stay as they are; only a terminal needs protecting from them. */
  void printData(String line) {
    println(outIsTerminal ? SafeText.oneLine(line) : line);
  }

  void printBytesOf(Path file) {
    try {
      Files.copy(file, out);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** A result that a full disk cuts short must not end with exit 0. */
  private RuntimeException failed(IOException e) {
    readerLeft |= String.valueOf(e.getMessage()).matches("(?i).*pipe.*");
    return Failures.incomplete("cannot write the result: " + e.getMessage() + ".");
  }

  /** Whether the reader of the result has stopped, as {@code head} does. That is no failure. */
  boolean hasReaderLeft() {
    return readerLeft;
  }

  synchronized void onInterrupt(Runnable cancel) {
    onInterrupt = cancel;
    if (interrupted) {
      cancel.run();
    }
  }

  public synchronized void interrupt() {
    interrupted = true;
    onInterrupt.run();
  }
}
