package dev.winnow.source.hf;

import dev.winnow.source.SourceFile;
import dev.winnow.source.hf.HubRepository.Entry;
import dev.winnow.support.GlobWalk;
import dev.winnow.support.GlobWalk.Contents;
import dev.winnow.support.GlobWalk.Request;
import dev.winnow.support.PathNames;
import dev.winnow.support.Tasks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * The folders of one commit, each listed once. Calls to the API are rationed, so where most of many
 * folders are wanted, one recursive listing brings them all.
 */
final class HubTree implements GlobWalk.Tree<Supplier<SourceFile>> {
  private static final int FOLDERS_AT_ONCE = 8;

  private final HubRepository repository;
  private final Tasks tasks;
  private final Map<String, Contents<Supplier<SourceFile>>> folders = new HashMap<>();
  private final Set<String> listed = new HashSet<>();
  private final List<String> listedWithAllBelow = new ArrayList<>();

  HubTree(HubRepository repository, Tasks tasks) {
    this.repository = repository;
    this.tasks = tasks;
  }

  @Override
  public synchronized List<Contents<Supplier<SourceFile>>> list(List<Request> requests) {
    List<String> missing =
        requests.stream()
            .map(Request::path)
            .distinct()
            .filter(path ->
                !listed.contains(path) && listedWithAllBelow.stream().noneMatch(path::startsWith))
            .toList();
    String above = PathNames.commonFolderOf(missing);
    if (missing.size() > FOLDERS_AT_ONCE && areMostOf(missing, above)) {
      repository.list(above, true).forEach(this::add);
      listedWithAllBelow.add(above);
    } else {
      tasks
          .map(missing, FOLDERS_AT_ONCE, path -> repository.list(path, false))
          .forEach(entries -> entries.forEach(this::add));
      listed.addAll(missing);
    }
    return requests.stream().map(request -> contentsOf(request.path())).toList();
  }

  private boolean areMostOf(List<String> paths, String above) {
    long branches =
        paths.stream()
            .map(path -> path.substring(above.length()).split("/", 2)[0])
            .distinct()
            .count();
    return 2 * branches > contentsOf(above).folders().size();
  }

  private void add(Entry entry) {
    String folder = PathNames.folderOf(entry.path());
    String name = entry.path().substring(folder.length());
    if (entry.version() == null) {
      contentsOf(folder).folders().add(name);
    } else {
      contentsOf(folder).files().put(name, () -> repository.fileOf(entry));
    }
    if (!folder.isEmpty()) {
      add(new Entry(folder.substring(0, folder.length() - 1), 0, null));
    }
  }

  private Contents<Supplier<SourceFile>> contentsOf(String folder) {
    return folders.computeIfAbsent(
        folder, first -> new Contents<>(new TreeSet<>(), new HashMap<>()));
  }
}
