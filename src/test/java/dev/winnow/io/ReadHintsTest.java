package dev.winnow.io;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReadHintsTest {
  @Test
  void theFirstTailFollowsTheFilesSizeAndLaterOnesTheFootersSeen() {
    var hints = new ReadHints();
    assertThat(hints.tailBytes(20_000_000)).isEqualTo(65_536);
    assertThat(hints.tailBytes(1L << 30)).isEqualTo(262_144);
    assertThat(hints.tailBytes(1L << 40)).isEqualTo(1_048_576);
    hints.recordTail(8000);
    assertThat(hints.tailBytes(1L << 30)).isBetween(8000L, 10_000L);
  }
}
