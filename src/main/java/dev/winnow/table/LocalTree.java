package dev.winnow.table;

import dev.winnow.store.OutputFolder;
import dev.winnow.support.Disk;
import dev.winnow.support.GlobWalk;
import dev.winnow.support.GlobWalk.Contents;
import dev.winnow.support.GlobWalk.Request;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/**
 * The files below a local folder, without winnow's states and the system's own. It follows links.
 */
final class LocalTree implements GlobWalk.Tree<Path> {
  private final Path root;
  private final Path realRoot;

  LocalTree(Path root) {
    this.root = root;
    this.realRoot = Disk.resolved(root);
  }

  @Override
  public List<Contents<Path>> list(List<Request> requests) {
    return requests.stream().map(this::list).toList();
  }

  private Contents<Path> list(Request request) {
    Path folder = root.resolve(request.path());
    var contents = new Contents<Path>(new ArrayList<>(), new HashMap<>());
    if (!Files.isDirectory(folder)) {
      return contents;
    }
    for (Path child :
        request.isExact() ? List.of(folder.resolve(request.prefix())) : Disk.children(folder)) {
      String name = String.valueOf(child.getFileName());
      if (Files.isRegularFile(child) && !OutputFolder.isSystemFile(child)) {
        contents.files().put(name, child.normalize());
      } else if (Files.isDirectory(child) && !OutputFolder.isStateFolder(child)) {
        contents.folders().add(name);
      }
    }
    return contents;
  }

  @Override
  public Object identityOf(String folder) {
    return Disk.resolved(root.resolve(folder));
  }

  /** Such a folder is reached by its own name, or lies above the root. */
  @Override
  public boolean leadsBack(String folder) {
    Path link = root.resolve(folder);
    return Files.isSymbolicLink(link)
        && (Disk.resolved(link).startsWith(realRoot) || realRoot.startsWith(Disk.resolved(link)));
  }
}
