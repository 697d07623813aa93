package dev.winnow.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/**
 * A copy of a file in memory, which takes an excerpt. Reading a byte that was not fetched fails.
 */
class HeldBytes implements Excerpt.Output {
  final byte[] source;
  final ByteArrayOutputStream appended = new ByteArrayOutputStream();
  Spans held = Spans.NONE;

  HeldBytes(byte[] source) {
    this.source = source;
  }

  void fetch(Spans spans) {
    assertThat(spans.hull().start()).isNotNegative();
    assertThat(spans.hull().end()).isLessThanOrEqualTo(source.length);
    held = held.union(spans);
  }

  @Override
  public Spans held() {
    return held;
  }

  @Override
  public byte[] read(Span span) {
    assertThat(span.length() == 0 || held.contains(span)).as("%s is held", span).isTrue();
    return Arrays.copyOfRange(source, (int) span.start(), (int) span.end());
  }

  @Override
  public long locate(Span span) {
    return span.start();
  }

  @Override
  public long length() {
    return (long) source.length + appended.size();
  }

  @Override
  public void append(byte[] bytes) {
    appended.writeBytes(bytes);
  }

  @Override
  public void appendZeros(long count) {
    append(new byte[(int) count]);
  }

  @Override
  public void appendCopyOf(Span span) {
    append(read(span));
  }
}
