package dev.winnow.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorOutputStream;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SnappyPrefixTest {
  static IntStream seeds() {
    return IntStream.range(0, 12);
  }

  /** Noise and repeats of every length, so that there are elements of every kind. */
  private static byte[] mixed(Random random, int size) {
    byte[] plain = new byte[size];
    random.nextBytes(plain);
    for (int at = 1; at < size; at += 1 << random.nextInt(12)) {
      int from = at - 1 - random.nextInt(Math.min(at, 1 << random.nextInt(15)));
      for (int end = Math.min(size, at + random.nextInt(100)); at < end; ) {
        plain[at++] = plain[from++];
      }
    }
    return plain;
  }

  private static byte[] plainOf(byte[] block, int length) throws IOException {
    var file = new HeldBytes(block);
    file.held = Spans.of(new Span(0, length));
    SnappyPrefix prefix = SnappyPrefix.of(new Span(0, length), file);
    prefix.write(file);
    assertThat(prefix.length()).isEqualTo(file.appended.size());
    try (var plain = Codecs.open(CompressionCodec.SNAPPY, file.appended.toByteArray())) {
      byte[] bytes = plain.readAllBytes();
      assertThat(prefix.plainLength()).isEqualTo(bytes.length);
      return bytes;
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyStartOfABlockGivesTheStartOfItsBytes(int seed) throws IOException {
    var random = new Random(seed);
    byte[] plain = mixed(random, seed == 0 ? 700_000 : 200 << random.nextInt(9));
    var packed = new ByteArrayOutputStream();
    try (var out = new SnappyCompressorOutputStream(packed, plain.length)) {
      out.write(plain);
    }
    byte[] block = packed.toByteArray();
    for (int length :
        IntStream.concat(IntStream.range(0, 12), random.ints(30, 12, block.length)).toArray()) {
      byte[] start = plainOf(block, length);
      assertThat(Arrays.mismatch(start, plain)).isEqualTo(start.length);
      assertThat(start.length).isGreaterThan(length * 9 / 10 - 12);
    }
  }
}
