package dev.winnow.parquet;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.parquet.format.ColumnChunk;
import org.jspecify.annotations.Nullable;

/**
 * A row group whose chunks' metadata is parsed when it is first asked for. Any thread may use it.
 */
final class LazyRowGroup {
  /** Its position in the file. */
  final int ordinal;

  final long rows;
  private final byte[] footer;
  private final int[] chunkOffsets;
  private final AtomicReferenceArray<@Nullable ColumnChunk> parsed;

  LazyRowGroup(int ordinal, long rows, byte[] footer, int[] chunkOffsets) {
    this.ordinal = ordinal;
    this.rows = rows;
    this.footer = footer;
    this.chunkOffsets = chunkOffsets;
    this.parsed = new AtomicReferenceArray<>(chunkOffsets.length);
  }

  int chunkCount() {
    return chunkOffsets.length;
  }

  ColumnChunk chunk(int leaf) {
    ColumnChunk chunk = parsed.get(leaf);
    if (chunk == null) {
      chunk = new ColumnChunk();
      Thrift.require(
          Thrift.read(footer, chunkOffsets[leaf], chunk).isPresent(), "its footer is malformed");
      parsed.set(leaf, chunk);
    }
    return chunk;
  }

  /** Drops what has been parsed, so that memory follows the row groups in flight. */
  void release() {
    for (int leaf = 0; leaf < parsed.length(); leaf++) {
      parsed.set(leaf, null);
    }
  }

  Spans allRows() {
    return Spans.of(new Span(0, rows));
  }
}
