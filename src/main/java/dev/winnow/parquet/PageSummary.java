package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/**
 * What a page's header says.
 *
 * @param length the page's length, header included
 * @param rows its row count if it is a data page of a flat column, else negative
 */
record PageSummary(
    int headerLength, long length, long rows, boolean needsDictionary, OptionalInt crc) {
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
    OptionalInt used =
        span.length() == 0 ? OptionalInt.empty() : Thrift.read(file.read(span), header);
    if (used.isEmpty() || header.compressed_page_size < 0) {
      return Optional.empty();
    }
    long rows = -1;
    Encoding encoding = null;
    if (header.type == PageType.DATA_PAGE && header.isSetData_page_header()) {
      rows = header.data_page_header.num_values;
      encoding = header.data_page_header.encoding;
    } else if (header.type == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2()) {
      rows = header.data_page_header_v2.num_values;
      encoding = header.data_page_header_v2.encoding;
    }
    boolean indices = encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
    long length = (long) used.getAsInt() + header.compressed_page_size;
    return Optional.of(
        new PageSummary(
            used.getAsInt(),
            length,
            rows,
            indices,
            header.isSetCrc() ? OptionalInt.of(header.crc) : OptionalInt.empty()));
  }
}
