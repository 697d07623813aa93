package dev.winnow.table;

import dev.winnow.store.OutputFolder;
import dev.winnow.support.Disk;
import dev.winnow.support.Glob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Finds the files that a pattern matches below a folder. It follows links to folders, and enters
 * each folder once.
 */
final class FolderWalk {
  private final Path realRoot;
  private final List<String> names;
  private final List<Pattern> patterns;
  private final Set<List<Object>> entered = new HashSet<>();
  private final Set<Path> files = new TreeSet<>();

  private FolderWalk(Path root, List<String> names) {
    this.realRoot = Disk.resolved(root);
    this.names = names;
    this.patterns = names.stream().map(Glob::ofName).toList();
  }

  /** {@code pattern} has forward slashes. */
  static List<Path> find(Path root, String pattern) {
    List<String> names = new ArrayList<>(List.of(pattern.split("/+", -1)));
    if (names.get(names.size() - 1).equals("**")) {
      names.add("*");
    }
    var walk = new FolderWalk(root, names);
    walk.enter(root, 0);
    return List.copyOf(walk.files);
  }

  private void enter(Path folder, int level) {
    if (!Files.isDirectory(folder) || !entered.add(List.of(Disk.resolved(folder), level))) {
      return;
    }
    String name = names.get(level);
    boolean anyDepth = name.equals("**");
    if (anyDepth) {
      enter(folder, level + 1);
    }
    for (Path child :
        Glob.hasWildcard(name) ? Disk.children(folder) : List.of(folder.resolve(name))) {
      if (OutputFolder.isStateFolder(child)
          || (Glob.hasWildcard(name)
              && !patterns.get(level).matcher(String.valueOf(child.getFileName())).matches())) {
        continue;
      }
      if (!anyDepth && level == names.size() - 1) {
        if (Files.isRegularFile(child) && !OutputFolder.isSystemFile(child)) {
          files.add(child.normalize());
        }
      } else if (!anyDepth || !leadsBack(child)) {
        enter(child, anyDepth ? level : level + 1);
      }
    }
  }

  /** Such a folder is reached by its own name, or lies above the root. */
  private boolean leadsBack(Path link) {
    return Files.isSymbolicLink(link)
        && (Disk.resolved(link).startsWith(realRoot) || realRoot.startsWith(Disk.resolved(link)));
  }
}
