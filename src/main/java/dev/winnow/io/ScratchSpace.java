package dev.winnow.io;

import dev.winnow.support.Disk;
import java.nio.file.Path;

/** A folder for one command's temporary files. Whoever made the folder deletes it. */
public record ScratchSpace(Path folder) {
  /** A name that is not in use. */
  public Path newFile() {
    return folder.resolve(Disk.uniqueName());
  }
}
