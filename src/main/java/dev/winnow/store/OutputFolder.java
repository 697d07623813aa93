package dev.winnow.store;

import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** An output folder and the state folder beside it. */
public record OutputFolder(Path data, Path state) {
  private static final String SUFFIX = ".winnow";

  /** What file managers leave behind. */
  private static final Pattern SYSTEM_FILE =
      Pattern.compile(
          "(?i)\\.DS_Store|\\._.*|desktop\\.ini|Thumbs\\.db|\\.directory|Icon\r"
              + "|\\.nfs\\p{XDigit}+");

  /** A link is followed, since both folders must be on one disk for a rename to be atomic. */
  public static OutputFolder at(Path out) {
    Path data = Files.exists(out) ? Disk.get(out::toRealPath) : out.toAbsolutePath().normalize();
    if (data.getParent() == null || (Files.exists(data) && !Files.isDirectory(data))) {
      throw Failures.folder(
          out + " cannot hold a pull, since it is a file or a whole disk. Name a folder.");
    }
    return new OutputFolder(data, data.resolveSibling(data.getFileName() + SUFFIX));
  }

  /** Whether a pull has been started here. */
  public boolean holdsPull() {
    return Files.exists(journal()) || Files.isDirectory(shards());
  }

  public static boolean isStateFolder(Path path) {
    return String.valueOf(path.getFileName()).endsWith(SUFFIX);
  }

  public static boolean isSystemFile(Path file) {
    return SYSTEM_FILE.matcher(String.valueOf(file.getFileName())).matches();
  }

  Path journal() {
    return state.resolve("journal");
  }

  Path lock() {
    return state.resolve("lock");
  }

  public Path staged() {
    return state.resolve("staged");
  }

  /** New output files wait here until their intent is journalled. */
  public Path outgoing() {
    return state.resolve("outgoing");
  }

  /** Lists the files that {@code verify} found damaged, for the next pull to check. */
  Path suspects() {
    return state.resolve("suspects");
  }

  Path shards() {
    return state.resolve("shards");
  }

  public Path scratch() {
    return state.resolve("scratch");
  }

  public Path rejects() {
    return state.resolve("rejects");
  }

  /** Where {@code --overwrite} builds the pull that takes this one's place. */
  OutputFolder replacement() {
    return new OutputFolder(state.resolve("next"), state.resolve("next" + SUFFIX));
  }

  /** The files in the output folder, by their paths below it. */
  List<String> presentFiles() {
    return Disk.tree(data).stream()
        .filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) && !isSystemFile(path))
        .map(path -> Disk.relative(data, path))
        .toList();
  }

  void requireOnly(Set<String> ours) {
    List<String> foreign = presentFiles().stream().filter(path -> !ours.contains(path)).toList();
    if (!foreign.isEmpty()) {
      throw Failures.folder(
          "%s holds files that winnow did not write, or whose state folder %s is gone: %s. Move them away, or choose another --out."
              .formatted(data, state.getFileName(), Words.some(foreign, 3, ", ")));
    }
  }

  /** A journal may come from someone else, and must not name a file outside its folders. */
  public static void requireInside(String path) {
    for (String name : path.split("/", -1)) {
      if (!name.matches("[\\w%=~-][\\w%=~.-]*")) {
        throw new IllegalArgumentException("a path that winnow would not have written");
      }
    }
  }
}
