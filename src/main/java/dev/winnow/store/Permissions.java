package dev.winnow.store;

import dev.winnow.support.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps data as private as its owner made it. Without POSIX permissions, it does nothing. */
public final class Permissions {
  private static final int OWNER = 0700;
  private static final int GROUP_AND_OTHERS = 0077;
  private static final int ALL = 07777;

  private Permissions() {}

  /**
   * Gives a replacement the mode and the group of the file or folder that it replaces, if there is
   * one.
   */
  public static void copy(Path original, Path replacement) {
    if (hasModes(original)) {
      int mode = modeOf(original) | (Files.isDirectory(original) ? OWNER : 0);
      try {
        Files.setAttribute(replacement, "unix:gid", Files.getAttribute(original, "unix:gid"));
      } catch (IOException notInThatGroup) {
        // The user's own group must not gain the other's rights.
        mode &= ~0070;
      }
      setMode(replacement, mode);
    }
  }

  /** The state holds rows too, so nobody may read it who may not read the output. */
  static void restrictState(OutputFolder folder) {
    if (hasModes(folder.data())) {
      setMode(folder.state(), modeOf(folder.state()) & (modeOf(folder.data()) | ~GROUP_AND_OTHERS));
    }
  }

  private static boolean hasModes(Path path) {
    return Files.exists(path)
        && path.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  private static int modeOf(Path path) {
    return (Integer) Disk.get(() -> Files.getAttribute(path, "unix:mode")) & ALL;
  }

  private static void setMode(Path path, int mode) {
    try {
      if (modeOf(path) != mode) {
        Files.setAttribute(path, "unix:mode", mode);
      }
    } catch (IOException notAllowed) {
      // It is a colleague's, or on a shared drive whose server sets the modes.
    }
  }
}
