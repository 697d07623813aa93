package dev.winnow.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.model.FileId;
import dev.winnow.testing.MemoryFile;
import java.util.List;
import org.junit.jupiter.api.Test;

class DuplicatesTest {
  private static List<FileId> idsOf(MemoryFile... files) {
    return Duplicates.idsOf(List.of(files), MemoryFile::listed, file -> file.listed().id());
  }

  private static MemoryFile file(String name, int lastByte) {
    byte[] bytes = new byte[200_000];
    bytes[bytes.length - 1] = (byte) lastByte;
    return new MemoryFile(null, name, "1", bytes);
  }

  @Test
  void onlyFilesThatLookAlikeAreReadAndOnlyTheirEnds() {
    MemoryFile other = file("b", 1);
    MemoryFile repeat = file("a", 1);
    assertThat(idsOf(file("a", 1), other, repeat))
        .containsExactly(repeat.listed().id(), other.listed().id(), repeat.listed().id());
    assertThat(other.bytesRead).hasValue(0);
    assertThat(repeat.bytesRead).hasValue(64 * 1024);
  }

  @Test
  void differentFilesGetIdsThatDoNotDependOnTheirOrder() {
    List<FileId> ids = idsOf(file("a", 1), file("a", 2));
    assertThat(ids).doesNotHaveDuplicates();
    assertThat(idsOf(file("a", 2), file("a", 1))).containsExactly(ids.get(1), ids.get(0));
  }
}
