package dev.winnow.model;

/** The bytes, rows, days or ids from {@code start} up to, but not including, {@code end}. */
public record Span(long start, long end) {
  public Span {
    if (end < start) {
      throw new IllegalArgumentException("a span from " + start + " to " + end);
    }
  }

  public static Span sized(long start, long length) {
    return new Span(start, start + length);
  }

  public long length() {
    return end - start;
  }
}
