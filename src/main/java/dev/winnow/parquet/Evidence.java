package dev.winnow.parquet;

import dev.winnow.model.Condition;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.util.List;
import java.util.function.Function;

/** One kind of metadata that can prove of some rows that they fail a test. It does no I/O. */
interface Evidence {
  /** Whether the chunk has this metadata, and it can speak of such a test. */
  boolean bearsOn(Chunk chunk, Condition.Test test);

  /** The bytes that it needs, as far as the held ones tell. */
  List<Span> bytesFor(Chunk chunk, Condition.Test test, FetchedBytes file);

  /** For each test that it bears on, the chunk's rows that might pass. Their bytes must be held. */
  Function<Condition.Test, Spans> read(Chunk chunk, FetchedBytes file);
}
