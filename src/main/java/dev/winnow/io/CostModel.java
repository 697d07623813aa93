package dev.winnow.io;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Coalesces byte ranges, weighing the cost of a request against that of unwanted bytes.
 *
 * @param mergeGapBytes how many unwanted bytes it is worth fetching to save one request
 * @param connections how many one split has to itself; none while there are more splits
 */
public record CostModel(long mergeGapBytes, int connections) {
  /** For how many round trips a split may keep its own connections busy, to save bytes. */
  private static final int SPARE_ROUNDS = 6;

  /** A request's own headers and work are worth about this much. */
  private static final long LEAST_GAP_BYTES = 4096;

  /** Below this, waiting for a reply takes longer than reading it. */
  private static final long MIN_REQUEST_BYTES = 1 << 20;

  /** Bounds how long one slow connection can hold up a file. */
  private static final long MAX_REQUEST_BYTES = 16 << 20;

  /** With many requests to a file, few files share the link, and DuckDB can start on the first. */
  private static final int REQUESTS_A_FILE = 32;

  /** The requests for the wanted bytes that are not held: near spans merged, long ones split. */
  public List<Span> requests(Spans wanted, Spans held) {
    List<Span> missing = wanted.minus(held).list();
    Spans merged = Spans.bridging(missing, gapFor(missing));
    long requestBytes =
        Math.clamp(merged.size() / REQUESTS_A_FILE, MIN_REQUEST_BYTES, MAX_REQUEST_BYTES);
    List<Span> requests = new ArrayList<>();
    for (Span span : merged.list()) {
      long count = Math.max(1, Math.round((double) span.length() / (double) requestBytes));
      for (long i = 0; i < count; i++) {
        requests.add(
            new Span(
                span.start() + span.length() * i / count,
                span.start() + span.length() * (i + 1) / count));
      }
    }
    return requests;
  }

  /** Connections that no other split needs are spent on leaving out the widest gaps. */
  private long gapFor(List<Span> spans) {
    long[] gaps =
        IntStream.range(1, spans.size())
            .mapToLong(i -> spans.get(i).start() - spans.get(i - 1).end())
            .sorted()
            .toArray();
    int bridged = spans.size() - Math.max(1, SPARE_ROUNDS * connections);
    return Math.min(mergeGapBytes, Math.max(LEAST_GAP_BYTES, bridged > 0 ? gaps[bridged - 1] : 0));
  }

  /** The merge gap for finding pages, which takes a few requests a column. */
  public long gapBetweenPages() {
    return Math.max(LEAST_GAP_BYTES, mergeGapBytes / Math.max(1, connections));
  }

  /** What fetching the spans would cost, in bytes. */
  public long costOf(Spans wanted, Spans held) {
    Spans merged = Spans.bridging(wanted.minus(held).list(), mergeGapBytes);
    return merged.size() + merged.list().size() * mergeGapBytes;
  }

  /** The same for spans that others wait for, so that the round trip counts too. */
  public long costOfARound(Spans wanted, Spans held) {
    long cost = costOf(wanted, held);
    return cost == 0 ? 0 : cost + 2 * mergeGapBytes;
  }
}
