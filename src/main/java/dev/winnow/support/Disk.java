package dev.winnow.support;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** File operations that hold on every system, and fail unchecked. */
public final class Disk {
  private static final boolean WINDOWS = File.separatorChar == '\\';

  /** Ten doubling waits from here outlast a virus scan of about ten seconds. */
  private static final int FIRST_BLOCKED_WAIT_MILLIS = 10;

  private Disk() {}

  public interface IoAction {
    void run() throws IOException;
  }

  public interface IoSupplier<T> {
    T get() throws IOException;
  }

  public static void run(IoAction action) {
    get(() -> {
      action.run();
      return action;
    });
  }

  public static <T> T get(IoSupplier<T> supplier) {
    try {
      return supplier.get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path folder(Path path) {
    run(() -> Files.createDirectories(path));
    return path;
  }

  /** The folder that holds a file; the root for the root. */
  public static Path parent(Path file) {
    Path parent = file.toAbsolutePath().getParent();
    return parent == null ? file : parent;
  }

  /** The absolute path without links, as far as it exists. */
  public static Path resolved(Path path) {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    if (Files.exists(absolute)) {
      return get(absolute::toRealPath);
    }
    return parent == null
        ? absolute
        : resolved(parent).resolve(String.valueOf(absolute.getFileName())).normalize();
  }

  /** The modification time, in milliseconds. */
  public static long modified(Path file) {
    return get(() -> Files.getLastModifiedTime(file).toMillis());
  }

  /** False if the folder is still there. */
  public static boolean deleteIfEmpty(Path folder) {
    try {
      return children(folder).isEmpty() && Files.deleteIfExists(folder);
    } catch (IOException inUse) {
      return false;
    }
  }

  public static long size(Path file) {
    return get(() -> Files.size(file));
  }

  /** Up to this many of the file's first bytes. */
  public static byte[] head(Path file, int length) {
    return get(() -> {
      try (InputStream in = Files.newInputStream(file)) {
        return in.readNBytes(length);
      }
    });
  }

  public static byte[] read(Path file, long start, int length) {
    return get(() -> {
      try (var opened = new RandomAccessFile(file.toFile(), "r")) {
        byte[] bytes = new byte[length];
        opened.seek(start);
        opened.readFully(bytes);
        return bytes;
      }
    });
  }

  /** A name that no earlier or concurrent run has used. */
  public static String uniqueName() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }

  /** Renames atomically, replacing a file at the target. */
  public static void move(Path from, Path to) {
    retryWhileBlocked(() -> Files.move(from, to, ATOMIC_MOVE));
  }

  public static void delete(Path file) {
    retryWhileBlocked(() -> Files.deleteIfExists(file));
  }

  /** On Windows, virus scanners and sync clients hold new files open for a moment. */
  static void retryWhileBlocked(IoAction action) {
    for (int attempt = 0; ; attempt++) {
      try {
        action.run();
        return;
      } catch (IOException e) {
        boolean mayPass =
            e instanceof FileSystemException
                && !(e instanceof NoSuchFileException)
                && !(e instanceof AtomicMoveNotSupportedException);
        if (!mayPass || attempt == 10) {
          throw new UncheckedIOException(e);
        }
        Tasks.sleep(FIRST_BLOCKED_WAIT_MILLIS << attempt);
      }
    }
  }

  /** Deletes a folder of winnow's own, if it exists. Links are not followed. */
  public static void deleteTree(Path root) {
    tree(root).stream().sorted(Comparator.reverseOrder()).forEach(Disk::delete);
  }

  /** The root and everything below it; nothing if it does not exist. */
  public static List<Path> tree(Path root) {
    return Files.exists(root, LinkOption.NOFOLLOW_LINKS) ? get(() -> walk(root)) : List.of();
  }

  public static List<Path> children(Path folder) {
    return Files.isDirectory(folder) ? get(() -> list(folder)) : List.of();
  }

  private static List<Path> walk(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.sorted().toList();
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.sorted().toList();
    }
  }

  /** The path below a root, with forward slashes on every system. */
  public static String relative(Path root, Path file) {
    return root.relativize(file).toString().replace(File.separatorChar, '/');
  }

  public static void sync(Path file) {
    force(file, StandardOpenOption.WRITE);
  }

  /** Makes a folder's entries durable. Windows cannot open a folder, and NTFS journals them. */
  public static void syncFolder(Path folder) {
    try {
      if (!WINDOWS) {
        force(folder, StandardOpenOption.READ);
      }
    } catch (UncheckedIOException e) {
      // Some shared drives cannot sync a folder, and say so with EINVAL or EBADF.
      if (!String.valueOf(e.getMessage()).matches(".*(Invalid argument|Bad file descriptor)")) {
        throw e;
      }
    }
  }

  private static void force(Path path, StandardOpenOption mode) {
    run(() -> {
      try (FileChannel channel = FileChannel.open(path, mode)) {
        channel.force(true);
      }
    });
  }

  public static void writeFully(FileChannel channel, ByteBuffer bytes, long position) {
    run(() -> {
      for (long at = position; bytes.hasRemaining(); ) {
        at += channel.write(bytes, at);
      }
    });
  }

  /** The CRC-32C of a file, which the processor computes faster than a disk reads. */
  public static String checksum(Path file) {
    return get(() -> {
      var crc = new CRC32C();
      try (FileChannel channel = FileChannel.open(file)) {
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(1 << 18, channel.size() + 1));
        while (channel.read(buffer.clear()) >= 0) {
          crc.update(buffer.flip());
        }
      }
      return HexFormat.of().toHexDigits((int) crc.getValue());
    });
  }
}
