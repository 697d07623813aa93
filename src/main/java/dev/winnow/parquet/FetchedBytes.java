package dev.winnow.parquet;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;

/** The parts of a source file that have been fetched so far. */
public interface FetchedBytes {
  Spans held();

  /** The bytes of a span that is held. */
  byte[] read(Span span);
}
