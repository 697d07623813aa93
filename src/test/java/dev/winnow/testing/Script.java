package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Runs a generator with the Python in the folder that {@code downstream.bin} names. */
public final class Script {
  private Script() {}

  /** Has the script write into the folder, and returns what it printed. */
  public static String generate(String script, Path folder)
      throws IOException, InterruptedException {
    String bin = Objects.requireNonNull(System.getProperty("downstream.bin"), "downstream.bin");
    Path errors = folder.resolve(script + ".errors");
    Process process =
        new ProcessBuilder(
                Path.of(bin, "python").toString(),
                "-B",
                "src/test/resources/downstream/" + script,
                folder.toString())
            .redirectError(errors.toFile())
            .start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    int exit = process.waitFor();
    assertThat(exit).as("%s", Files.readString(errors)).isZero();
    return printed;
  }
}
