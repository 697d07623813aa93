package dev.winnow.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CostModelTest {
  /** Twenty single bytes, with gaps of 5, 10, 15 … kB between them. */
  private static final Spans SCATTERED =
      Spans.of(
          IntStream.range(0, 20).mapToObj(i -> Span.sized(5000L * i * (i + 1) / 2, 1)).toList());

  private static List<Span> requests(long mergeGapBytes, int connections) {
    List<Span> requests = new CostModel(mergeGapBytes, connections).requests(SCATTERED, Spans.NONE);
    assertThat(SCATTERED.minus(Spans.of(requests)).isEmpty()).isTrue();
    return requests;
  }

  @Test
  void whileConnectionsAreScarceTheMergeGapDecides() {
    assertThat(requests(100_000, 0)).hasSize(1);
    assertThat(requests(82_000, 0)).hasSize(4);
  }

  @Test
  void spareConnectionsLeaveOutTheWidestGaps() {
    List<Span> requests = requests(100_000, 1);
    assertThat(requests).hasSize(6);
    assertThat(requests.subList(1, 6)).allMatch(span -> span.length() == 1);
    assertThat(requests(100_000, 64)).hasSize(20);
  }
}
