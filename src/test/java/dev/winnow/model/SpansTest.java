package dev.winnow.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SpansTest {
  private static BitSet bitsOf(Spans spans) {
    var bits = new BitSet();
    spans.list().forEach(span -> bits.set((int) span.start(), (int) span.end()));
    return bits;
  }

  private static Spans any(Random random) {
    return Spans.of(
        random
            .ints(random.nextInt(6), 0, 60)
            .mapToObj(start -> Span.sized(start, random.nextInt(12)))
            .toList());
  }

  @Test
  void behavesAsABitSetDoes() {
    var random = new Random(1);
    for (int trial = 0; trial < 2000; trial++) {
      Spans a = any(random);
      Spans b = any(random);
      BitSet union = bitsOf(a);
      union.or(bitsOf(b));
      BitSet difference = bitsOf(a);
      difference.andNot(bitsOf(b));
      BitSet both = bitsOf(a);
      both.and(bitsOf(b));
      int point = random.nextInt(80);
      assertThat(bitsOf(a.union(b))).isEqualTo(union);
      assertThat(bitsOf(a.minus(b))).isEqualTo(difference);
      assertThat(bitsOf(a.intersect(b))).isEqualTo(both);
      assertThat(a.reachFrom(point)).isEqualTo(bitsOf(a).nextClearBit(point));
      assertThat(Spans.parse(a.toString())).isEqualTo(a);
    }
  }
}
