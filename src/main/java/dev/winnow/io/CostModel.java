package dev.winnow.io;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.util.ArrayList;
import java.util.List;

/**
 * Weighs requests against bytes.
 *
 * @param requestBytes how many unwanted bytes it is worth fetching to save one request
 */
public record CostModel(long requestBytes) {
  /** Below this, waiting for a reply takes longer than reading it. */
  private static final long SMALLEST_PIECE = 1 << 20;

  /** Bounds how long one slow connection can hold up a file. */
  private static final long LARGEST_PIECE = 16 << 20;

  /** With many pieces to a file, few files share the link, and DuckDB can start on the first. */
  private static final int PIECES = 32;

  /** The requests for the wanted bytes that are not held: near spans merged, long ones split. */
  public List<Span> requests(Spans wanted, Spans held) {
    Spans merged = Spans.bridging(wanted.minus(held).list(), requestBytes);
    long piece = Math.max(SMALLEST_PIECE, Math.min(LARGEST_PIECE, merged.size() / PIECES));
    List<Span> requests = new ArrayList<>();
    for (Span span : merged.list()) {
      long count = Math.max(1, Math.round((double) span.length() / (double) piece));
      for (long i = 0; i < count; i++) {
        requests.add(
            new Span(
                span.start() + span.length() * i / count,
                span.start() + span.length() * (i + 1) / count));
      }
    }
    return requests;
  }

  /** What fetching the spans would cost, in bytes. */
  public long costOf(Spans wanted, Spans held) {
    Spans merged = Spans.bridging(wanted.minus(held).list(), requestBytes);
    return merged.size() + merged.list().size() * requestBytes;
  }
}
