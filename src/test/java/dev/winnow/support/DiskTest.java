package dev.winnow.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class DiskTest {
  private final AtomicInteger tries = new AtomicInteger();

  @Test
  void aRenameThatAScannerBlocksIsTriedAgain() {
    Disk.retryWhileBlocked(() -> {
      if (tries.incrementAndGet() < 4) {
        throw new AccessDeniedException("held open");
      }
    });
    assertThat(tries).hasValue(4);
  }

  @Test
  void aMissingFileIsNotWaitedFor() {
    Disk.IoAction missing =
        () -> {
          throw new NoSuchFileException("try " + tries.incrementAndGet());
        };
    assertThatThrownBy(() -> Disk.retryWhileBlocked(missing))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageEndingWith("try 1");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFolderThatCannotBeSyncedIsNoFailureButAMissingOneIs() {
    assertThatThrownBy(
            () -> {
              try (FileChannel folder = FileChannel.open(Path.of("/proc"))) {
                folder.force(true);
              }
            })
        .hasMessageContaining("Invalid argument");
    Disk.syncFolder(Path.of("/proc"));
    assertThatThrownBy(() -> Disk.syncFolder(Path.of("/proc/none")))
        .isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aReadOnlyDiskIsNotCalledFull() {
    assertThat(
            Failures.of(
                new UncheckedIOException(
                    new FileSystemException("/data/out", null, "Read-only file system"))))
        .hasMessageContaining("/data/out: Read-only")
        .hasMessageNotContaining("free some space");
  }
}
