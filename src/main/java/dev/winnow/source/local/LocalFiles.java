package dev.winnow.source.local;

import dev.winnow.app.Session;
import dev.winnow.relation.Relation;
import dev.winnow.store.OutputFolder;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;

/** Finds the data files that a file, a folder or a glob stands for. */
public final class LocalFiles {
  private final Session session;

  public LocalFiles(Session session) {
    this.session = session;
  }

  /** The path, if the text names something that exists; a name may hold what looks like a glob. */
  public static Optional<Path> existing(String text) {
    try {
      return Optional.of(Path.of(text).toAbsolutePath().normalize()).filter(Files::exists);
    } catch (InvalidPathException onlyAPattern) {
      return Optional.empty();
    }
  }

  public List<Path> matching(String pattern) {
    Path path = existing(pattern).orElse(null);
    List<Path> files;
    if (path == null) {
      files = Relation.glob(session.engine(), Path.of("").toAbsolutePath(), pattern);
    } else if (Files.isDirectory(path)) {
      Path root = Disk.get(path::toRealPath);
      files =
          Disk.tree(root).stream()
              .filter(file -> Files.isRegularFile(file) && isData(root.relativize(file)))
              .toList();
    } else if (Files.isRegularFile(path)) {
      return List.of(path);
    } else {
      throw Failures.request(
          pattern + " is a pipe or a device, which can be read only once. Save it to a file.");
    }
    return requireSome(
        files.stream().filter(file -> !OutputFolder.isSystemFile(file) && !isState(file)).toList(),
        pattern);
  }

  /** The files to pull from, which must not be the pull's own output. */
  public List<Path> sourceFiles(String pattern) {
    Path out = OutputFolder.at(session.settings().output().folder()).data();
    List<Path> files = matching(pattern);
    if (session.writesOutput()) {
      files =
          requireSome(
              files.stream().filter(file -> !Disk.get(file::toRealPath).startsWith(out)).toList(),
              pattern + " outside --out");
    }
    if (files.stream()
        .anyMatch(file -> String.valueOf(Disk.parent(file).getFileName()).contains("="))) {
      session.notice(
          "--files takes no column from folder names such as city=Memphis. `winnow query` on their"
              + " top folder does.");
    }
    return files;
  }

  private static List<Path> requireSome(List<Path> files, String pattern) {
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
