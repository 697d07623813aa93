package dev.winnow.testing;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/**
 * Cuts the pages of lists and maps anew, in the middle of rows. The format allows that, but pyarrow
 * no longer does it. The file must have plain, uncompressed v1 pages and no page index.
 */
public final class SplitRows {
  private static final int PAGE_ENTRIES = 257;

  private record MaxLevels(int repetition, int definition) {}

  private record Entry(int repetition, int definition, ByteBuffer value) {}

  private SplitRows() {}

  public static byte[] of(byte[] file) throws IOException {
    int length = buffer(file).getInt(file.length - 8);
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(file, file.length - 8 - length, length));
    List<MaxLevels> leaves = new ArrayList<>();
    Iterator<SchemaElement> schema = footer.schema.iterator();
    addLeaves(schema.next(), schema, new MaxLevels(0, 0), leaves);

    var out = new ByteArrayOutputStream();
    out.write(file, 0, 4);
    for (RowGroup group : footer.row_groups) {
      group.setFile_offset(out.size());
      for (int leaf = 0; leaf < leaves.size(); leaf++) {
        copyChunk(file, group.columns.get(leaf).meta_data, leaves.get(leaf), out);
      }
      group.setTotal_byte_size(out.size() - group.file_offset);
      group.setTotal_compressed_size(group.total_byte_size);
    }
    int footerStart = out.size();
    Util.writeFileMetaData(footer, out);
    out.write(buffer(new byte[4]).putInt(out.size() - footerStart).array());
    out.write(file, 0, 4);
    return out.toByteArray();
  }

  private static void addLeaves(
      SchemaElement node, Iterator<SchemaElement> rest, MaxLevels levels, List<MaxLevels> leaves) {
    if (node.num_children == 0) {
      leaves.add(levels);
    }
    for (int i = 0; i < node.num_children; i++) {
      SchemaElement child = rest.next();
      int repeated = child.repetition_type == FieldRepetitionType.REPEATED ? 1 : 0;
      int omissible = child.repetition_type == FieldRepetitionType.REQUIRED ? 0 : 1;
      var below = new MaxLevels(levels.repetition() + repeated, levels.definition() + omissible);
      addLeaves(child, rest, below, leaves);
    }
  }

  private static void copyChunk(
      byte[] file, ColumnMetaData chunk, MaxLevels max, ByteArrayOutputStream out)
      throws IOException {
    int start = out.size();
    if (max.repetition() == 0) {
      out.write(file, (int) chunk.data_page_offset, (int) chunk.total_compressed_size);
    } else {
      List<Entry> entries = entriesOf(file, chunk, max);
      for (int i = 0; i < entries.size(); i += PAGE_ENTRIES) {
        writePage(entries.subList(i, Math.min(entries.size(), i + PAGE_ENTRIES)), out);
      }
      chunk.encoding_stats.get(0).setCount((entries.size() - 1) / PAGE_ENTRIES + 1);
    }
    chunk.setData_page_offset(start);
    chunk.setTotal_compressed_size(out.size() - start);
    chunk.setTotal_uncompressed_size(out.size() - start);
  }

  private static List<Entry> entriesOf(byte[] file, ColumnMetaData chunk, MaxLevels max)
      throws IOException {
    var in =
        new ByteArrayInputStream(
            file, (int) chunk.data_page_offset, (int) chunk.total_compressed_size);
    List<Entry> entries = new ArrayList<>();
    while (in.available() > 0) {
      PageHeader header = Util.readPageHeader(in);
      ByteBuffer page = buffer(in.readNBytes(header.compressed_page_size));
      List<Integer> repetitions = readLevels(page, max.repetition());
      List<Integer> definitions = readLevels(page, max.definition());
      for (int i = 0; i < header.data_page_header.num_values; i++) {
        byte[] value = new byte[definitions.get(i) < max.definition() ? 0 : nextSize(chunk, page)];
        page.get(value);
        entries.add(new Entry(repetitions.get(i), definitions.get(i), buffer(value)));
      }
    }
    return entries;
  }

  private static int nextSize(ColumnMetaData chunk, ByteBuffer page) {
    return switch (chunk.type) {
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case BYTE_ARRAY -> 4 + page.getInt(page.position());
      default -> throw new IllegalArgumentException("a list of " + chunk.type);
    };
  }

  /** Decodes runs and bit-packed groups, the last of which may add up to seven levels too many. */
  private static List<Integer> readLevels(ByteBuffer page, int max) {
    int width = 32 - Integer.numberOfLeadingZeros(max);
    int end = page.getInt() + page.position();
    List<Integer> levels = new ArrayList<>();
    while (page.position() < end) {
      int header = readVarint(page);
      boolean packed = header % 2 == 1;
      int repeated = packed ? 0 : page.get();
      for (int n = 0; n < header / 2; n++) {
        if (packed) {
          byte[] group = new byte[8];
          page.get(group, 0, width);
          long bits = buffer(group).getLong();
          for (int i = 0; i < 8; i++) {
            levels.add((int) (bits >> (i * width)) & ((1 << width) - 1));
          }
        } else {
          levels.add(repeated);
        }
      }
    }
    return levels;
  }

  private static int readVarint(ByteBuffer page) {
    int low = page.get();
    return low >= 0 ? low : (low & 127) | (readVarint(page) << 7);
  }

  /** Each level is a run of one. */
  private static void writePage(List<Entry> entries, ByteArrayOutputStream out) throws IOException {
    int count = entries.size();
    int size = 8 + 4 * count + entries.stream().mapToInt(entry -> entry.value().limit()).sum();
    ByteBuffer page = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    page.putInt(2 * count);
    entries.forEach(entry -> page.put((byte) 2).put((byte) entry.repetition()));
    page.putInt(2 * count);
    entries.forEach(entry -> page.put((byte) 2).put((byte) entry.definition()));
    entries.forEach(entry -> page.put(entry.value()));
    var header = new DataPageHeader(count, Encoding.PLAIN, Encoding.RLE, Encoding.RLE);
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, size, size).setData_page_header(header), out);
    out.write(page.array());
  }

  private static ByteBuffer buffer(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
