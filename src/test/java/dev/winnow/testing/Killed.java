package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.cli.Cli;
import dev.winnow.cli.Terminal;
import dev.winnow.support.Failures;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A command line whose process seems to die right after one of its journal entries. */
public final class Killed {
  private Killed() {}

  /**
   * Returns the exit code, which is 0 if the run had fewer entries. From then on, every further
   * entry ends its thread too.
   */
  public static int after(int entries, Map<String, String> environment, Object... args) {
    var left = new AtomicInteger(entries);
    var err =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            if (new String(bytes, offset, length, UTF_8).contains("journal: ")
                && left.decrementAndGet() <= 0) {
              throw Failures.cancelled();
            }
          }
        };
    return Cli.run(
        Run.flatten(args, "--verbose"),
        new Terminal(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            err,
            environment,
            false,
            false));
  }
}
