package dev.winnow.model;

import java.nio.ByteBuffer;
import java.util.List;

/** The one seam through which a source file's bytes arrive. */
public interface ByteSource {
  /**
   * Writes the spans to the sink, in parallel, all from one version of the file.
   *
   * @param priority lower numbers get connections first
   * @return what was written: the whole file if the server ignores ranges, or nothing if the sink
   *     then declines it
   */
  Spans read(List<Span> spans, long priority, Sink sink);

  /** The file's length, or {@link FileId#UNKNOWN_SIZE}; any read then brings the whole file. */
  long size();

  /** Where DuckDB can read the file itself, once a read has succeeded. It may be a secret. */
  String location();

  /** Where bytes go, at their offsets in the source file. Several threads call it at once. */
  interface Sink {
    void write(long offset, ByteBuffer bytes);

    /** Whether there is room now for the whole file, which has come in place of a range. */
    default boolean acceptsWholeFile() {
      return true;
    }
  }
}
