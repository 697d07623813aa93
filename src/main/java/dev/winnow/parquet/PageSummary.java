package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/**
 * What a page's header says.
 *
 * @param length the page's length, header included
 * @param values a data page's count of values and nulls; else negative
 * @param rows a version 2 data page's count of rows; else negative
 * @param firstLevels the byte that its first repetition level is in, if it has rows
 */
record PageSummary(
    PageHeader header,
    int headerLength,
    long length,
    long values,
    long rows,
    int firstLevels,
    boolean needsDictionary) {
  /** Headers hold two values as statistics; one longer than this is taken for damage. */
  static final int MAX_BYTES = 64 * 1024;

  private static final int USUAL_BYTES = 512;

  /** Empty if the held bytes from here to {@code end} do not hold a whole, sane header. */
  static Optional<PageSummary> at(long offset, long end, FetchedBytes file) {
    long available = Math.min(end, file.held().reachFrom(offset)) - offset;
    return parse(file, Span.sized(offset, Math.min(available, USUAL_BYTES)))
        .or(() -> parse(file, Span.sized(offset, Math.min(available, MAX_BYTES))));
  }

  private static Optional<PageSummary> parse(FetchedBytes file, Span span) {
    var header = new PageHeader();
    byte[] bytes = span.length() == 0 ? new byte[0] : file.read(span);
    OptionalInt used = Thrift.read(bytes, header);
    if (used.isEmpty() || header.compressed_page_size < 0) {
      return Optional.empty();
    }
    long values = -1;
    long rows = -1;
    OptionalInt firstLevels = OptionalInt.of(0);
    Encoding encoding = null;
    if (header.type == PageType.DATA_PAGE && header.isSetData_page_header()) {
      values = header.data_page_header.num_values;
      encoding = header.data_page_header.encoding;
    } else if (header.type == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2()) {
      DataPageHeaderV2 page = header.data_page_header_v2;
      values = page.num_values;
      rows = page.num_rows;
      encoding = page.encoding;
      firstLevels =
          page.repetition_levels_byte_length > 0
              ? byteAfterRunLength(bytes, used.getAsInt())
              : firstLevels;
    }
    return firstLevels.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new PageSummary(
                header,
                used.getAsInt(),
                (long) used.getAsInt() + header.compressed_page_size,
                values,
                rows,
                firstLevels.getAsInt(),
                Chunk.holdsIndices(encoding)));
  }

  /** A run's length is a varint, whose last byte is its first without the high bit. */
  private static OptionalInt byteAfterRunLength(byte[] bytes, int start) {
    return IntStream.range(start, bytes.length - 1)
        .filter(i -> bytes[i] >= 0)
        .map(i -> bytes[i + 1])
        .findFirst();
  }

  /**
   * Its row count; negative if it is no data page, or starts within a row. Empty for a version 1
   * page of a list, whose rows only its compressed levels tell.
   */
  OptionalLong rowsOf(Leaf leaf) {
    if (!leaf.isRepeated() || values < 0) {
      return OptionalLong.of(values);
    }
    boolean startsARow = (firstLevels & (2 * Integer.highestOneBit(leaf.repetition()) - 1)) == 0;
    return rows < 0 ? OptionalLong.empty() : OptionalLong.of(startsARow ? rows : -1);
  }
}
