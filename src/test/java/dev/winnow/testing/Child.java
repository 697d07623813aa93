package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** winnow as a process of its own, for tests of signals, limits and the environment. */
public final class Child {
  private static final String CLASS_PATH = classPath();

  private Child() {}

  /** Unpacks the driver once, so that a killed process leaves no copy of its library behind. */
  private static String classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(entry -> entry.contains("duckdb_jdbc") ? unpack(Path.of(entry)) : entry)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static String unpack(Path jar) {
    Path folder = Path.of("target", "unpacked-" + jar.getFileName()).toAbsolutePath();
    try (var zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        // The driver looks for its library in the folder above its own.
        Path target =
            (entry.getName().startsWith("lib") ? folder : folder.resolve("classes"))
                .resolve(entry.getName());
        if (!entry.isDirectory()
            && !(Files.exists(target) && Files.size(target) == entry.getSize())) {
          Files.createDirectories(target.getParent());
          try (InputStream in = zip.getInputStream(entry)) {
            Files.copy(in, target, StandardCopyOption.REPLACE_EXISTING);
          }
        }
      }
      return folder.resolve("classes").toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Arguments that start with -D or -X, before the command, are Java's. */
  public static ProcessBuilder command(Map<String, String> environment, Object... args) {
    List<String> own = Run.flatten(args);
    List<String> forJava = own.stream().takeWhile(arg -> arg.matches("-[DX].*")).toList();
    List<String> line =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    line.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", CLASS_PATH));
    line.addAll(forJava);
    line.add("dev.winnow.cli.Main");
    line.addAll(own.subList(forJava.size(), own.size()));
    var builder = new ProcessBuilder(line).redirectErrorStream(true);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("(?i)(WINNOW|DEWEY|AWS|HF|XDG)_.*|HOME|.*_PROXY"));
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().putAll(environment);
    return builder;
  }

  /** Both streams end up in {@link Run#err}. */
  public static Run finish(Process process) throws IOException, InterruptedException {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), "", output);
  }
}
