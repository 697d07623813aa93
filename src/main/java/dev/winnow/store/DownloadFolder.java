package dev.winnow.store;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.winnow.model.FileId;
import dev.winnow.support.Digest;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A folder of whole, untouched source files. A log beside it says which version of which file
 * winnow put where. A file is logged and then renamed into place, so it is there if and only if it
 * is logged and its partial copy is gone.
 */
public final class DownloadFolder implements AutoCloseable {
  public enum Presence {
    /** Absent, or an older version that winnow wrote. */
    DUE,
    DOWNLOADED,
    /** Not winnow's, but of the listed size: taken for the file, and left alone. */
    FOUND
  }

  private final OutputFolder folder;
  private final FolderLock lock;
  private final Path log;
  private final Path partials;
  private final Map<String, String> versionByPlace = new ConcurrentHashMap<>();

  public DownloadFolder(OutputFolder folder) {
    if (folder.holdsPull()) {
      throw Failures.folder(
          folder.data() + " holds a pull made by `winnow fetch`. Choose another --out.");
    }
    this.folder = folder;
    this.lock = FolderLock.on(folder);
    this.log = folder.state().resolve("downloads");
    this.partials = folder.state().resolve("partial");
    try {
      Disk.folder(partials);
      Disk.folder(folder.data());
      if (Files.exists(log)) {
        for (String line : Disk.get(() -> Files.readAllLines(log, StandardCharsets.ISO_8859_1))) {
          String[] words = line.split(" ", -1);
          if (words.length == 2) {
            versionByPlace.put(words[0], words[1]);
          }
        }
      }
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  public Presence presenceOf(FileId file, String place) {
    Path target = folder.data().resolve(place);
    String logged = versionByPlace.get(Digest.of(place));
    if (!Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      return Presence.DUE;
    }
    boolean sized =
        Files.isRegularFile(target)
            && (Disk.size(target) == file.size() || (logged != null && file.size() < 0));
    if (logged != null) {
      return sized && logged.equals(file.fingerprint()) && !Files.exists(partialOf(file))
          ? Presence.DOWNLOADED
          : Presence.DUE;
    } else if (sized) {
      return Presence.FOUND;
    }
    throw Failures.folder(
        target
            + " is not the listed file, and winnow did not write it. Move it away, or choose"
            + " another --out.");
  }

  public Path partialOf(FileId file) {
    return partials.resolve(file.fingerprint());
  }

  /** How many of the partial copy's first bytes are durable. */
  public long progressOf(FileId file) {
    Path mark = markOf(file);
    String text =
        Files.exists(mark) && Files.exists(partialOf(file))
            ? new String(Disk.head(mark, 20), StandardCharsets.US_ASCII)
            : "";
    return text.matches("\\d{1,18}\n")
        ? Math.min(Long.parseLong(text.strip()), Disk.size(partialOf(file)))
        : 0;
  }

  public void noteProgress(FileId file, long bytes) {
    Disk.run(() -> Files.writeString(markOf(file), bytes + "\n"));
  }

  public void discard(FileId file) {
    Disk.delete(markOf(file));
    Disk.delete(partialOf(file));
  }

  /** The partial copy must be whole and durable. */
  public void publish(FileId file, String place) {
    Path target = folder.data().resolve(place);
    synchronized (this) {
      // The line break comes first, so that a torn line stays one of its own.
      Disk.run(
          () ->
              Files.writeString(
                  log, "\n" + Digest.of(place) + " " + file.fingerprint(), CREATE, APPEND));
    }
    versionByPlace.put(Digest.of(place), file.fingerprint());
    Disk.folder(Disk.parent(target));
    Disk.move(partialOf(file), target);
    Disk.delete(markOf(file));
  }

  private Path markOf(FileId file) {
    return partials.resolve(file.fingerprint() + ".progress");
  }

  @Override
  public void close() {
    lock.close();
  }
}
