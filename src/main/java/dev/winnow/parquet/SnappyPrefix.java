package dev.winnow.parquet;

import dev.winnow.model.Span;

/**
 * The first bytes of a Snappy block, as a block of their own. Its elements only refer backwards, so
 * it is enough to find the last whole one. Nothing is decompressed.
 *
 * @param elements the whole elements
 * @param literal what is there of the bytes of a literal after them
 * @param plainLength what both decompress to
 */
record SnappyPrefix(Span elements, Span literal, long plainLength) {
  private static final int STEP_BYTES = 1 << 18;

  /** A tag and its length or offset; also the block's own length. */
  private static final int MAX_HEAD_BYTES = 5;

  /** A literal of up to this many bytes has its length in its tag. */
  private static final int SHORT_LITERAL = 60;

  private static final int LONGEST_LITERAL_TAG = 63 << 2;

  /** {@code start} is held, and begins where the block does. */
  static SnappyPrefix of(Span start, FetchedBytes file) {
    long first = start.start() + 1;
    while (first < start.end() && file.read(Span.sized(first - 1, 1))[0] < 0) {
      first++;
    }
    long at = Math.min(first, start.end());
    long plainLength = 0;
    while (start.end() - at >= MAX_HEAD_BYTES) {
      byte[] bytes = file.read(new Span(at, Math.min(start.end(), at + STEP_BYTES)));
      long next = 0;
      while (next <= bytes.length - MAX_HEAD_BYTES) {
        int tag = bytes[(int) next] & 0xff;
        int kind = tag & 3;
        if (kind != 0) {
          plainLength += kind == 1 ? 4 + ((tag >> 2) & 7) : 1 + (tag >> 2);
          next += kind == 3 ? 5 : kind + 1;
          continue;
        }
        int lengthBytes = Math.max(0, (tag >> 2) + 1 - SHORT_LITERAL);
        long length =
            1 + (lengthBytes == 0 ? tag >> 2 : number(bytes, (int) next + 1, lengthBytes));
        long body = at + next + 1 + lengthBytes;
        if (length > start.end() - body) {
          return new SnappyPrefix(
              new Span(first, at + next),
              new Span(body, start.end()),
              plainLength + start.end() - body);
        }
        plainLength += length;
        next += 1 + lengthBytes + length;
      }
      at += next;
    }
    return new SnappyPrefix(new Span(Math.min(first, at), at), Span.sized(at, 0), plainLength);
  }

  private static long number(byte[] littleEndian, int start, int length) {
    long number = 0;
    for (int i = length - 1; i >= 0; i--) {
      number = number << Byte.SIZE | (littleEndian[start + i] & 0xff);
    }
    return number;
  }

  long length() {
    return ExcerptWriter.varint(plainLength).length
        + elements.length()
        + (literal.length() > 0 ? MAX_HEAD_BYTES + literal.length() : 0);
  }

  void write(Excerpt.Output out) {
    out.append(ExcerptWriter.varint(plainLength));
    out.appendCopyOf(elements);
    if (literal.length() > 0) {
      out.append(new byte[] {(byte) LONGEST_LITERAL_TAG});
      out.append(ExcerptWriter.littleEndian((int) literal.length() - 1));
      out.appendCopyOf(literal);
    }
  }
}
