package dev.winnow.table;

import dev.winnow.model.DataFiles;
import dev.winnow.model.Messages;
import dev.winnow.options.Excludes;
import dev.winnow.support.Disk;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.GlobWalk;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The files that a file, a folder or a glob stands for.
 *
 * @param root the folder itself, the one that holds the file, or the one in which the wildcards
 *     start
 */
public record LocalFiles(Path root, List<Path> files, boolean isOneFile) {
  public static LocalFiles find(String pattern) {
    LocalFiles found = find(pattern, UnaryOperator.identity());
    requireSome(found.files, pattern);
    return found;
  }

  /** {@code keep} takes folders below the root, and returns those to look into. */
  public static LocalFiles find(String pattern, UnaryOperator<List<String>> keep) {
    Path path = existing(pattern).orElse(null);
    Path root = rootOf(pattern);
    if (path == null || Files.isDirectory(path)) {
      String below =
          path == null
              ? pattern.substring(fixedPartOf(pattern).length()).replace(File.separatorChar, '/')
              : "**";
      return new LocalFiles(
          root,
          GlobWalk.find(new LocalTree(root), "", below, keep).values().stream()
              .distinct()
              .sorted()
              .toList(),
          false);
    } else if (!Files.isRegularFile(path)) {
      throw Failures.request(
          pattern + " is a pipe or a device, which can be read only once. Save it to a file.");
    }
    return new LocalFiles(root, List.of(path), true);
  }

  /** A glob may match a table's data files and none of its log, which lies beside or above them. */
  public LocalFiles ofNoTableFormat() {
    Set<Path> folders = new HashSet<>();
    for (Path file : isOneFile ? List.<Path>of() : files) {
      for (Path above = Disk.parent(file); folders.add(above); ) {
        above = Disk.parent(above);
      }
    }
    for (Path folder : folders) {
      Stream.concat(
              Stream.of("_delta_log", ".hoodie").map(folder::resolve).filter(Files::isDirectory),
              Files.isDirectory(folder.resolve("data"))
                  ? Disk.children(folder.resolve("metadata")).stream()
                  : Stream.empty())
          .forEach(log ->
              DataFiles.requireNoTableFormat(log.toString().replace(File.separatorChar, '/')));
    }
    return this;
  }

  public List<Path> withoutHidden() {
    return isOneFile
        ? files
        : files.stream().filter(file -> !DataFiles.isHidden(pathOf(file))).toList();
  }

  /** A file that the user has named is data whatever its name. */
  List<Path> data(Excludes excludes, Messages messages) {
    return isOneFile
        ? files
        : requireSome(
            DataFiles.of(excludes.without(ofNoTableFormat().files, this::pathOf), this::pathOf)
                .noting(messages),
            root + " as data");
  }

  private String pathOf(Path file) {
    return Disk.relative(root, file);
  }

  public static Path rootOf(String pattern) {
    return folderAt(pattern)
        .orElseGet(() -> Path.of(fixedPartOf(pattern)).toAbsolutePath().normalize());
  }

  /** The pattern as it reads from any working folder. */
  public static String absolute(String pattern) {
    return existing(pattern)
        .map(Path::toString)
        .orElseGet(() ->
            rootOf(pattern) + File.separator + pattern.substring(fixedPartOf(pattern).length()));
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

  private static List<Path> requireSome(List<Path> files, String pattern) {
    if (files.isEmpty()) {
      throw noMatch(pattern);
    }
    return files;
  }

  public static Failure noMatch(String pattern) {
    return Failures.request(
        "no file matches "
            + pattern
            + ". Check the path, and quote a glob so that the shell leaves it alone.");
  }
}
