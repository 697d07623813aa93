package dev.winnow.parquet;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** One leaf's values in one row group. Every span that it gives lies in the file. */
record Chunk(Footer footer, Leaf leaf, long rows, ColumnChunk stored) {
  private static final Set<Encoding> INDICES =
      EnumSet.of(Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY);

  Chunk {
    ColumnMetaData column = stored.meta_data;
    Thrift.require(column != null, "a column's metadata is missing or encrypted");
    Thrift.require(
        stored.file_path == null || stored.file_path.isEmpty(), "its data is in other files");
    Thrift.require(
        footer.holds(startOf(stored.meta_data), stored.meta_data.total_compressed_size),
        "a column lies outside it");
    Thrift.require(
        leaf.isRepeated() || !leaf.path().isEmpty() || stored.meta_data.num_values == rows,
        "a column's length differs from its row group's");
  }

  Spans allRows() {
    return Spans.of(new Span(0, rows));
  }

  ColumnMetaData column() {
    return stored.meta_data;
  }

  Span bytes() {
    return footer.padded(Span.sized(startOf(column()), column().total_compressed_size));
  }

  /** Some writers give a dictionary offset of zero, or none, for a chunk that has a dictionary. */
  private static long startOf(ColumnMetaData column) {
    long dictionary = column.dictionary_page_offset;
    return dictionary >= Footer.MAGIC.length
            && (dictionary < column.data_page_offset || column.data_page_offset == 0)
        ? dictionary
        : column.data_page_offset;
  }

  Optional<Span> offsetIndex() {
    return metadataAt(stored.offset_index_offset, stored.offset_index_length);
  }

  Optional<Span> columnIndex() {
    return metadataAt(stored.column_index_offset, stored.column_index_length);
  }

  private Optional<Span> metadataAt(long start, int length) {
    return footer.holds(start, length) && length <= Footer.MAX_BYTES
        ? Optional.of(Span.sized(start, length))
        : Optional.empty();
  }

  static boolean holdsIndices(@Nullable Encoding encoding) {
    return INDICES.contains(encoding);
  }

  /** Zero if the writer has not counted them. */
  long countDataPages(Predicate<Encoding> which) {
    return column().encoding_stats == null
        ? 0
        : column().encoding_stats.stream()
            .filter(
                stats -> stats.page_type != PageType.DICTIONARY_PAGE && which.test(stats.encoding))
            .mapToLong(stats -> stats.count)
            .sum();
  }

  /** The dictionary page, if it provably has every value of the chunk. */
  Optional<Span> completeDictionary() {
    ColumnMetaData column = column();
    boolean complete =
        column.encoding_stats != null
            ? countDataPages(Chunk::holdsIndices) > 0
                && countDataPages(encoding -> !holdsIndices(encoding)) == 0
            : column.encodings.stream().anyMatch(Chunk::holdsIndices)
                && column.encodings.stream()
                    .allMatch(encoding ->
                        holdsIndices(encoding)
                            || encoding == Encoding.RLE
                            || encoding == Encoding.BIT_PACKED);
    Span bytes = bytes();
    return complete
            && bytes.start() < column.data_page_offset
            && column.data_page_offset < bytes.end()
        ? Optional.of(new Span(bytes.start(), column.data_page_offset))
        : Optional.empty();
  }
}
