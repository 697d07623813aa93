package dev.winnow.table;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.store.OutputFolder;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;

/**
 * The data files that a file, a folder or a glob stands for.
 *
 * @param root the folder itself, the one that holds the file, or the one in which the wildcards
 *     start
 */
public record LocalFiles(Path root, List<Path> files) {
  /** The engine is needed only for a glob. */
  public static LocalFiles find(Supplier<Engine> engine, String pattern) {
    Path path = existing(pattern).orElse(null);
    Path root = rootOf(pattern);
    List<Path> files;
    if (path == null) {
      files = glob(engine.get(), pattern);
    } else if (Files.isDirectory(path)) {
      files =
          Disk.tree(root).stream()
              .filter(file -> Files.isRegularFile(file) && isData(root.relativize(file)))
              .toList();
    } else if (Files.isRegularFile(path)) {
      return new LocalFiles(root, List.of(path));
    } else {
      throw Failures.request(
          pattern + " is a pipe or a device, which can be read only once. Save it to a file.");
    }
    return new LocalFiles(
        root,
        requireSome(
            files.stream()
                .filter(file -> !OutputFolder.isSystemFile(file) && !isState(file))
                .toList(),
            pattern));
  }

  public static Path rootOf(String pattern) {
    return folderAt(pattern)
        .orElseGet(() -> Path.of(fixedPartOf(pattern)).toAbsolutePath().normalize());
  }

  /** The pattern as it reads from any working folder. */
  public static String absolute(String pattern) {
    return existing(pattern)
        .map(Path::toString)
        .orElseGet(
            () ->
                rootOf(pattern)
                    + File.separator
                    + pattern.substring(fixedPartOf(pattern).length()));
  }

  private static String fixedPartOf(String pattern) {
    return pattern.replaceFirst("[^/\\\\]*([*?\\[].*)?$", "");
  }

  static Optional<Path> folderAt(String text) {
    return existing(text).filter(Files::isDirectory).map(found -> Disk.get(found::toRealPath));
  }

  /** The path, if the text names something that exists; a name may hold what looks like a glob. */
  private static Optional<Path> existing(String text) {
    try {
      return Optional.of(Path.of(text).toAbsolutePath().normalize()).filter(Files::exists);
    } catch (InvalidPathException onlyAPattern) {
      return Optional.empty();
    }
  }

  private static List<Path> glob(Engine engine, String pattern) {
    String whole =
        new File(pattern).isAbsolute()
            ? pattern
            : Sql.literally(Path.of("").toAbsolutePath().toString()) + "/" + pattern;
    return engine.column("SELECT file FROM glob(" + Sql.text(whole) + ") ORDER BY 1").stream()
        .map(file -> Path.of(file).normalize())
        .toList();
  }

  public static List<Path> requireSome(List<Path> files, String pattern) {
    if (files.isEmpty()) {
      throw Failures.request(
          "no file matches "
              + pattern
              + ". Check the path, and quote a glob so that the shell leaves it alone.");
    }
    return files;
  }

  /** Spark and Hive leave markers and checksums beside their data. */
  private static boolean isData(Path below) {
    return StreamSupport.stream(below.spliterator(), false)
        .map(Path::toString)
        .noneMatch(name -> name.matches("[._][^=]*"));
  }

  private static boolean isState(Path file) {
    return StreamSupport.stream(Disk.parent(file).spliterator(), false)
        .anyMatch(OutputFolder::isStateFolder);
  }
}
