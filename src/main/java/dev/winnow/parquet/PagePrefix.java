package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.util.EnumSet;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;

/**
 * A page that is cut short after the last value that is wanted of it. How many bytes hold those
 * values is an estimate. DuckDB refuses a page with fewer values than its header states, so too
 * short a guess fails, and never gives another value.
 *
 * @param page the whole page, header included
 * @param values how many of its values are kept
 * @param bytes those that should hold them
 */
record PagePrefix(Span page, long values, Span bytes) {
  /** In these, a page's values follow one another. */
  private static final Set<Encoding> SEQUENTIAL =
      EnumSet.of(
          Encoding.PLAIN,
          Encoding.PLAIN_DICTIONARY,
          Encoding.RLE_DICTIONARY,
          Encoding.RLE,
          Encoding.BIT_PACKED);

  /** A share of the page, for values whose size or compression drifts. */
  private static final double DRIFT = 0.015;

  /** The margin for chance, in standard errors of values that vary by as much as their mean. */
  private static final int ERRORS = 4;

  private static final int HEADER_BYTES = 1024;
  private static final int LEAST_SAVING = 4096;

  static boolean suits(Chunk chunk) {
    ColumnMetaData column = chunk.column();
    return !chunk.leaf().isRepeated()
        && column.type != Type.INT96
        && (column.codec == CompressionCodec.SNAPPY
            || column.codec == CompressionCodec.UNCOMPRESSED)
        && SEQUENTIAL.containsAll(column.encodings);
  }

  /** Only a whole page can be held against its checksum. Its bytes must be held. */
  boolean suitsItsHeader(FetchedBytes file) {
    return PageSummary.at(bytes.start(), bytes.end(), file)
        .map(PageSummary::header)
        .filter(header ->
            !header.isSetCrc()
                && (header.type == PageType.DICTIONARY_PAGE
                    ? header.isSetDictionary_page_header()
                    : header.type == PageType.DATA_PAGE
                        && header.isSetData_page_header()
                        && SEQUENTIAL.contains(header.data_page_header.encoding)))
        .isPresent();
  }

  /** It keeps all the page's bytes if too few could be left out. */
  static PagePrefix of(Span page, long values, long kept) {
    double share = (double) kept / (double) values;
    double margin = DRIFT + ERRORS * Math.sqrt(share * (1 - share) / (double) values);
    // The levels come first, at about a bit a value.
    long length =
        (long) ((share + margin) * (double) page.length()) + values / Byte.SIZE + HEADER_BYTES;
    return new PagePrefix(
        page,
        kept,
        page.length() - length > LEAST_SAVING ? Span.sized(page.start(), length) : page);
  }

  long saving() {
    return page.length() - bytes.length();
  }

  /** Its bytes must be held, and its header must suit. */
  void write(CompressionCodec codec, Excerpt.Output out) {
    PageSummary head = PageSummary.at(bytes.start(), bytes.end(), out).orElseThrow();
    PageHeader header = head.header();
    if (header.type == PageType.DICTIONARY_PAGE) {
      header.dictionary_page_header.setNum_values((int) values);
    } else {
      header.data_page_header.setNum_values((int) values).unsetStatistics();
    }
    var body = new Span(bytes.start() + head.headerLength(), bytes.end());
    if (saving() > 0 && codec == CompressionCodec.SNAPPY) {
      SnappyPrefix block = SnappyPrefix.of(body, out);
      header.setUncompressed_page_size(
          (int) Math.min(block.plainLength(), header.uncompressed_page_size));
      out.append(Thrift.write(header.setCompressed_page_size((int) block.length())));
      block.write(out);
    } else {
      header.setUncompressed_page_size(header.uncompressed_page_size - (int) saving());
      out.append(Thrift.write(header.setCompressed_page_size((int) body.length())));
      out.appendCopyOf(body);
    }
  }
}
