package dev.winnow.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.support.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RangeFileTest {
  @TempDir Path temp;

  private static void fetch(RangeFile file, byte[] source, Span span) {
    file.place(Spans.of(span));
    file.write(span.start(), ByteBuffer.wrap(source, (int) span.start(), (int) span.length()));
    file.markFetched(Spans.of(span));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void itGivesBackWhatWasFetchedInAnyOrderAndIsNoLongerThanThat(int seed) throws IOException {
    var random = new Random(seed);
    var source = new byte[100_000];
    random.nextBytes(source);
    try (RangeFile file = RangeFile.empty(temp.resolve("copy"))) {
      for (int i = 0; i < 60; i++) {
        fetch(
            file,
            source,
            Span.sized(i == 0 ? seed % 2 : random.nextInt(98_000), 1 + random.nextInt(2000)));
      }
      assertThat(Files.size(file.path())).isLessThanOrEqualTo(file.held().size() + 4);
      for (Span span : file.held().list()) {
        byte[] expected = Arrays.copyOfRange(source, (int) span.start(), (int) span.end());
        assertThat(file.read(span)).isEqualTo(expected);
        assertThat(Disk.read(file.path(), file.locate(span), expected.length)).isEqualTo(expected);
      }
      file.placeAll(source.length);
      Spans.of(new Span(0, source.length))
          .minus(file.held())
          .list()
          .forEach(span -> fetch(file, source, span));
      assertThat(file.path()).hasBinaryContent(source);
    }
  }
}
