package dev.winnow.store.publish;

import dev.winnow.model.FileId;
import dev.winnow.model.Spans;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.Store;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.PathNames;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the path of each downloaded file: the one that its source gives it, or where it lies
 * already.
 */
public final class DownloadPlaces {
  /** A path below the output folder, and whether the file is there already. */
  public record Place(String path, boolean found) {}

  private final OutputFolder folder;
  private final StoreState state;
  private final Function<FileId, List<String>> namesOf;
  private final Set<String> taken = new HashSet<>();
  private final Map<String, Deque<String>> reusable = new HashMap<>();
  private final Set<String> freed = new HashSet<>();
  private final Map<String, Integer> lastCopyNumber = new HashMap<>();
  private final Map<List<Object>, Long> listedByNameAndSize;

  /**
   * Starts from the paths in use.
   *
   * @param leaving the ids of the source files that those to be placed will replace
   */
  public DownloadPlaces(
      Store store, List<FileId> listed, Spans leaving, Function<FileId, List<String>> namesOf) {
    this.folder = store.folder();
    this.state = store.state();
    this.namesOf = namesOf;
    this.listedByNameAndSize =
        listed.stream().collect(Collectors.groupingBy(this::nameAndSizeOf, Collectors.counting()));
    // A bucket may have both a file and a folder of one name.
    for (FileId file : listed) {
      String folders = foldersOf(file);
      for (int end = folders.indexOf('/'); end >= 0; end = folders.indexOf('/', end + 1)) {
        taken.add(fold(folders.substring(0, end)));
      }
    }
    Set<String> reserved = new HashSet<>();
    state.stagedFiles().stream()
        .filter(file -> !leaving.contains(file.firstSource()))
        .forEach(file -> reserved.add(String.valueOf(file.place())));
    Stream.concat(reserved.stream(), state.files().keySet().stream())
        .forEach(path -> taken.add(fold(path)));
    Map<Integer, FileId> sources =
        state.holdings().stream().collect(Collectors.toMap(Holding::id, Holding::file));
    for (OutputFile file : state.files().values()) {
      int id = file.sources().get(0);
      if (leaving.contains(id) && !reserved.contains(file.path())) {
        freed.add(file.path());
        reusable
            .computeIfAbsent(String.valueOf(sources.get(id)), name -> new ArrayDeque<>())
            .add(file.path());
      }
    }
  }

  /**
   * A revised file keeps its path. Names repeat, and some disks ignore case, so a second file of
   * one name gets a number.
   */
  public Place placeOf(FileId file) {
    String earlier = reusable.getOrDefault(file.toString(), new ArrayDeque<>()).poll();
    if (earlier != null && freed.remove(earlier)) {
      return new Place(earlier, false);
    }
    String name = PathNames.safe(fileNameOf(file));
    // Dewey's own clients save every file at the top, where two of one name cannot be told apart.
    if (listedByNameAndSize.getOrDefault(nameAndSizeOf(file), 0L) == 1
        && hasSizeOf(file, name)
        && taken.add(fold(name))) {
      return new Place(name, true);
    }
    String partition = foldersOf(file);
    String path = partition + name;
    if (freed.remove(path)) {
      return new Place(path, false);
    }
    while (!taken.add(fold(path))) {
      int copy = 1 + lastCopyNumber.merge(fold(partition + name), 1, Integer::sum);
      path = partition + name.replaceFirst("\\.|$", "~" + copy + "$0");
    }
    Path target = folder.data().resolve(path);
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS) && !hasSizeOf(file, path)) {
      throw taken(target);
    }
    return new Place(path, Files.exists(target));
  }

  private String fileNameOf(FileId file) {
    List<String> names = namesOf.apply(file);
    return names.getLast();
  }

  private String foldersOf(FileId file) {
    List<String> names = namesOf.apply(file);
    return names.stream()
        .limit(names.size() - 1L)
        .map(name -> PathNames.safe(name) + "/")
        .collect(Collectors.joining());
  }

  static Failure taken(Path target) {
    return Failures.folder(
        target
            + " is not the listed file, and winnow did not write it. Move it away, or choose"
            + " another --out.");
  }

  private boolean hasSizeOf(FileId file, String path) {
    Path there = folder.data().resolve(path);
    return Files.isRegularFile(there) && Disk.size(there) == file.size();
  }

  private List<Object> nameAndSizeOf(FileId file) {
    return List.of(fileNameOf(file), file.size());
  }

  private static String fold(String path) {
    return path.toLowerCase(Locale.ROOT);
  }
}
