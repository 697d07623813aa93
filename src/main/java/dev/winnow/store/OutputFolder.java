package dev.winnow.store;

import dev.winnow.store.journal.Journal;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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

  /** The command whose output a folder holds. */
  public enum Kind {
    FETCH,
    DOWNLOAD;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A link is followed, since both folders must be on one disk for a rename to be atomic. */
  public static OutputFolder at(Path out) {
    Path data = Disk.resolved(out);
    if (data.getParent() == null || (Files.exists(data) && !Files.isDirectory(data))) {
      throw Failures.folder(
          out + " cannot hold a pull, since it is a file or a whole disk. Name a folder.");
    }
    return new OutputFolder(data, data.resolveSibling(data.getFileName() + SUFFIX));
  }

  /** The folder of {@code --out}, if this command may write to it. */
  public static OutputFolder forWriting(Path out, Kind kind) {
    requireOutsidePulls(out);
    OutputFolder folder = at(out);
    Kind held = folder.kind().orElse(kind);
    if (held != kind && !folder.presentFiles().isEmpty()) {
      throw Failures.folder(
          "%s holds a pull made by `winnow %s`. Choose another --out."
              .formatted(folder.data, held));
    }
    return folder;
  }

  /** A pull's folder and its state hold nothing but their own files. */
  public static void requireOutsidePulls(Path out) {
    for (Path above = Disk.resolved(out).getParent();
        above != null && above.getParent() != null;
        above = above.getParent()) {
      boolean isState = isStateFolder(above) && Files.exists(new OutputFolder(above, above).lock());
      if (isState || (Files.isDirectory(above) && at(above).holdsPull())) {
        throw Failures.folder(
            "--out is inside " + above + ", which may hold only its own pull. Write beside it.");
      }
    }
  }

  /** Empty if nothing has been started here. */
  public Optional<Kind> kind() {
    if (Files.exists(journal())) {
      return Optional.of(RequestIdentity.kindOf(Journal.firstRequestIn(journal())));
    } else if (Files.isDirectory(shards())) {
      return Optional.of(Kind.FETCH);
    }
    return Files.exists(Format1Downloads.logOf(this))
        ? Optional.of(Kind.DOWNLOAD)
        : Optional.empty();
  }

  /** Whether a fetch has been started here. */
  public boolean holdsPull() {
    return kind().equals(Optional.of(Kind.FETCH));
  }

  /** Reads the state without a lock. */
  StoreState readState() {
    return Format1Downloads.awaitsMigration(this)
        ? Journal.replay(Format1Downloads.entriesOf(this))
        : new Journal(journal()).state();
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

  /** Unfinished files of a download. */
  public Path partial() {
    return state.resolve("partial");
  }

  /** Lists the files that {@code verify} found damaged, for the next run to check. */
  Path suspects() {
    return state.resolve("suspects");
  }

  /** Damaged output files wait here until their rows have been restored. */
  public Path damaged() {
    return state.resolve("damaged");
  }

  /** A download's files may share a name, so each waits in a folder of its source file's id. */
  public Path damagedDownload(int source) {
    return damaged().resolve(String.valueOf(source));
  }

  /** Files that had to leave a download, and that winnow did not write. It never deletes them. */
  Path setAside() {
    return state.resolve("set-aside");
  }

  /** Copies of the lists, side tables and area of the request. */
  public Path inputs() {
    return state.resolve("inputs");
  }

  Path shards() {
    return state.resolve("shards");
  }

  Path scratch() {
    return state.resolve("scratch");
  }

  Path rejects() {
    return state.resolve("rejects");
  }

  /** A shard has a state of its own. */
  OutputFolder withState(Path other) {
    return new OutputFolder(data, other);
  }

  /** Where {@code --overwrite} builds the pull that takes this one's place. */
  OutputFolder replacement() {
    return new OutputFolder(state.resolve("next"), state.resolve("next" + SUFFIX));
  }

  /** The last replacement that was given up for another, which may still take over its rows. */
  OutputFolder abandoned() {
    return new OutputFolder(state.resolve("abandoned"), state.resolve("abandoned" + SUFFIX));
  }

  /** The files in the output folder, by their paths below it. */
  public List<String> presentFiles() {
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

  void deleteStagedOutside(StoreState state) {
    Set<String> known = state.stagedNames();
    Disk.children(staged()).stream()
        .filter(file -> !known.contains(String.valueOf(file.getFileName())))
        .forEach(Disk::deleteTree);
  }
}
