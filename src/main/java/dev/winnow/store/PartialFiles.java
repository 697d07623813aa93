package dev.winnow.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.winnow.model.FileId;
import dev.winnow.support.Disk;
import java.nio.file.Files;
import java.nio.file.Path;

/** The unfinished files of a download, each named after the version of its source file. */
public final class PartialFiles {
  private final OutputFolder folder;

  public PartialFiles(OutputFolder folder) {
    this.folder = folder;
  }

  /** The file need not exist. */
  public Path pathOf(FileId file) {
    return Disk.folder(folder.partial()).resolve(file.fingerprint());
  }

  /** How many of its first bytes are durable. */
  public long progressOf(FileId file) {
    Path mark = markOf(file);
    String text =
        Files.exists(mark) && Files.exists(pathOf(file))
            ? new String(Disk.head(mark, 20), US_ASCII)
            : "";
    return text.matches("\\d{1,18}\n")
        ? Math.min(Long.parseLong(text.strip()), Disk.size(pathOf(file)))
        : 0;
  }

  public void recordProgress(FileId file, long bytes) {
    Disk.run(() -> Files.writeString(markOf(file), bytes + "\n"));
  }

  public void discard(FileId file) {
    Disk.delete(markOf(file));
    Disk.delete(pathOf(file));
  }

  /** Moves a whole and durable file into {@code staged}, and returns it there. */
  public Path finish(FileId file) {
    Path staged = folder.staged().resolve(Disk.uniqueName());
    Disk.delete(markOf(file));
    Disk.move(pathOf(file), staged);
    return staged;
  }

  private Path markOf(FileId file) {
    return folder.partial().resolve(file.fingerprint() + ".progress");
  }
}
