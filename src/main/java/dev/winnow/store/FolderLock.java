package dev.winnow.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A lock that the operating system holds, so that a dead process leaves none behind. */
final class FolderLock implements AutoCloseable {
  /** Closing any channel to a file drops the process's locks on it, so each is opened once. */
  private static final Map<Path, FolderLock> HELD = new HashMap<>();

  private final Path file;
  private final FileChannel channel;
  private final Sharing sharing;
  private int holders = 1;

  enum Sharing {
    ALONE,
    WITH_SHARDS
  }

  private FolderLock(Path file, FileChannel channel, Sharing sharing) {
    this.file = file;
    this.channel = channel;
    this.sharing = sharing;
  }

  static FolderLock on(OutputFolder folder, Sharing sharing) {
    Path file =
        Disk.get(() -> Disk.folder(folder.state()).toRealPath())
            .resolve(folder.lock().getFileName());
    synchronized (HELD) {
      FolderLock held = HELD.get(file);
      if (held == null) {
        held = Disk.get(() -> acquire(folder, file, sharing));
        HELD.put(file, held);
      } else if (sharing == Sharing.ALONE || held.sharing == Sharing.ALONE) {
        throw busy(folder);
      } else {
        held.holders++;
      }
      return held;
    }
  }

  private static FolderLock acquire(OutputFolder folder, Path file, Sharing sharing)
      throws IOException {
    FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
    boolean locked = false;
    try {
      // A run that left nothing deletes its lock file, possibly just after this opened it.
      locked =
          channel.tryLock(0, Long.MAX_VALUE, sharing == Sharing.WITH_SHARDS) != null
              && Files.exists(file);
    } catch (IOException e) {
      throw Failures.folder(
          "cannot lock %s: %s. Choose an --out on a file system that has locks."
              .formatted(file, e.getMessage()));
    } finally {
      if (!locked) {
        channel.close();
      }
    }
    if (!locked) {
      throw busy(folder);
    }
    return new FolderLock(file, channel, sharing);
  }

  private static RuntimeException busy(OutputFolder folder) {
    return Failures.folder(
        "another winnow is working on "
            + folder.data()
            + ". Wait until it ends, or choose another --out.");
  }

  @Override
  public void close() {
    synchronized (HELD) {
      if (--holders == 0) {
        HELD.remove(file);
        Disk.run(channel::close);
      }
    }
  }
}
