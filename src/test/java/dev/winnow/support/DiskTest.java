package dev.winnow.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DiskTest {
  private final AtomicInteger tries = new AtomicInteger();

  @Test
  void aRenameThatAScannerBlocksIsTriedAgain() {
    Disk.retryWhileBlocked(
        () -> {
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
}
