package dev.winnow.cli;

import dev.winnow.support.Tasks;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The process: its streams, its signals and its exit code. */
public final class Main {
  /** Stopping at any moment is safe, so Ctrl-C waits no longer than this for the clean-up. */
  private static final long CLEAN_UP_MILLIS = 1_200;

  private Main() {}

  public static void main(String[] args) {
    Preload.startFor(List.of(args));
    var terminal =
        new Terminal(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            System.getenv(),
            isTerminal("out"),
            isTerminal("err"));
    var finished = new CountDownLatch(1);
    Runnable interrupt =
        () -> {
          terminal.interrupt();
          Tasks.block(() -> finished.await(CLEAN_UP_MILLIS, TimeUnit.MILLISECONDS));
        };
    Runtime.getRuntime().addShutdownHook(new Thread(interrupt));
    int code = Cli.run(List.of(args), terminal);
    finished.countDown();
    System.exit(code);
  }

  /** Java cannot tell for one stream, so the start script does where it can. */
  private static boolean isTerminal(String stream) {
    String told = System.getProperty("winnow.terminals");
    return told == null
        ? Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()
        : told.contains(stream);
  }
}
