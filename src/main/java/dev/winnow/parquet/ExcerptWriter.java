package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Writes the parts of an excerpt that are not in its source: fillers, marks and the footer. */
final class ExcerptWriter {
  private static final String MARK = "__winnow_mark";

  /** Bounds what DuckDB holds of a page of zeros. */
  private static final int MAX_FILLER_ROWS = 1 << 18;

  private final Excerpt.Output out;

  ExcerptWriter(Excerpt.Output out) {
    this.out = out;
  }

  long position() {
    return out.length();
  }

  /** Where a held span lies in the excerpt. */
  Span locate(Span held) {
    return Span.sized(out.locate(held), held.length());
  }

  void copy(Span held) {
    out.appendCopyOf(held);
  }

  void copy(PagePrefix held, CompressionCodec codec) {
    held.write(codec, out);
  }

  /** Pages that stand in for skipped rows of a leaf. */
  void fill(Leaf leaf, long rows) {
    for (long left = rows; left > 0; left -= MAX_FILLER_ROWS) {
      int count = (int) Math.min(left, MAX_FILLER_ROWS);
      if (leaf.isNullable()) {
        fillWithNulls(count, leaf);
      } else {
        fillWithZeros(count, LeafTypes.bitsOfZero(leaf.type()).orElseThrow());
      }
    }
  }

  private void fillWithZeros(int count, int bitsEach) {
    int bytes = (count * bitsEach + Byte.SIZE - 1) / Byte.SIZE;
    var zeros = new DataPageHeaderV2(count, 0, count, Encoding.PLAIN, 0, 0);
    page(
        new PageHeader(PageType.DATA_PAGE_V2, bytes, bytes)
            .setData_page_header_v2(zeros.setIs_compressed(false)),
        new byte[0]);
    out.appendZeros(bytes);
  }

  /**
   * One run of level zero, for definition and for any repetition: each row is a null or an empty
   * list.
   */
  private void fillWithNulls(int count, Leaf leaf) {
    byte[] run = runOfZeros(count);
    int repetitionLength = leaf.isRepeated() ? run.length : 0;
    int length = repetitionLength + run.length;
    var nulls =
        new DataPageHeaderV2(count, count, count, Encoding.PLAIN, run.length, repetitionLength);
    page(
        new PageHeader(PageType.DATA_PAGE_V2, length, length)
            .setData_page_header_v2(nulls.setIs_compressed(false)),
        ByteBuffer.allocate(length).put(run, 0, repetitionLength).put(run).array());
  }

  /** In Parquet's run-length encoding, of values that are up to a byte wide. */
  static byte[] runOfZeros(int count) {
    byte[] length = varint(2L * count);
    return Arrays.copyOf(length, length.length + 1);
  }

  static byte[] varint(long number) {
    var bytes = new ByteArrayOutputStream();
    long rest = number;
    for (; rest >= 0x80; rest >>>= 7) {
      bytes.write((int) rest | 0x80);
    }
    bytes.write((int) rest);
    return bytes.toByteArray();
  }

  static byte[] littleEndian(int number) {
    return ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(number).array();
  }

  static SchemaElement markColumn() {
    return new SchemaElement(MARK)
        .setType(Type.BOOLEAN)
        .setRepetition_type(FieldRepetitionType.REQUIRED);
  }

  /** A chunk that is true for the marked rows. A bit set's bytes are Parquet's plain booleans. */
  ColumnChunk marks(BitSet rows, int rowCount) {
    long start = position();
    byte[] bits = Arrays.copyOf(rows.toByteArray(), (int) ((rowCount + 7L) / 8));
    var values = new DataPageHeader(rowCount, Encoding.PLAIN, Encoding.RLE, Encoding.RLE);
    page(
        new PageHeader(PageType.DATA_PAGE, bits.length, bits.length).setData_page_header(values),
        bits);
    return booleans(List.of(MARK), rowCount, new Span(start, position()));
  }

  static ColumnChunk booleans(List<String> path, long count, Span pages) {
    var column =
        new ColumnMetaData(
            Type.BOOLEAN,
            List.of(Encoding.PLAIN, Encoding.RLE),
            path,
            CompressionCodec.UNCOMPRESSED,
            count,
            pages.length(),
            0,
            0);
    return place(column, pages, 0);
  }

  private void page(PageHeader header, byte[] body) {
    var page = new ByteArrayOutputStream();
    page.writeBytes(Thrift.write(header));
    page.writeBytes(body);
    out.append(page.toByteArray());
  }

  /** A chunk's metadata without statistics, filters or indexes, which DuckDB would trust. */
  static ColumnMetaData describe(ColumnMetaData source) {
    return new ColumnMetaData(
        source.type,
        source.encodings,
        source.path_in_schema,
        source.codec,
        source.num_values,
        source.total_uncompressed_size,
        0,
        0);
  }

  static ColumnChunk place(ColumnMetaData column, Span bytes, long dictionaryLength) {
    boolean hasDictionary = dictionaryLength > 0 && dictionaryLength < bytes.length();
    if (hasDictionary) {
      column.setDictionary_page_offset(bytes.start());
    }
    column.setData_page_offset(bytes.start() + (hasDictionary ? dictionaryLength : 0));
    return new ColumnChunk(0).setMeta_data(column.setTotal_compressed_size(bytes.length()));
  }

  static byte[] footer(FileMetaData metadata) {
    var footer = new ByteArrayOutputStream();
    footer.writeBytes(Thrift.write(metadata));
    footer.writeBytes(littleEndian(footer.size()));
    footer.writeBytes(Footer.MAGIC);
    return footer.toByteArray();
  }
}
