package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/**
 * Writes flat Parquet files with the pages, indexes and metadata that DuckDB's writer never makes.
 */
public final class PagedFile {
  /**
   * Its values are Integer, Long, Double, byte[], or String or ByteBuffer, as the type says; the
   * first pages may use a dictionary.
   */
  private record Field(
      String name, Type type, boolean required, int dictionaryPages, IntFunction<Object> valueAt) {}

  public int groupRows = Integer.MAX_VALUE;
  public IntSupplier pageRows = () -> 1000;
  public boolean offsetIndex;
  public boolean encodingStats = true;
  public boolean version2;
  public boolean gzip;
  public boolean checksums;
  public Consumer<FileMetaData> editFooter = footer -> {};
  public Consumer<OffsetIndex> editIndex = index -> {};
  public Consumer<List<Object>> editDictionary = words -> {};

  private final List<Field> fields = new ArrayList<>();
  private final ByteArrayOutputStream file = new ByteArrayOutputStream();

  public PagedFile optional(
      String name, Type type, int dictionaryPages, IntFunction<Object> valueAt) {
    fields.add(new Field(name, type, false, dictionaryPages, valueAt));
    return this;
  }

  public PagedFile required(
      String name, Type type, int dictionaryPages, IntFunction<Object> valueAt) {
    fields.add(new Field(name, type, true, dictionaryPages, valueAt));
    return this;
  }

  public byte[] write(int rows) {
    try {
      file.reset();
      file.write("PAR1".getBytes(UTF_8));
      List<RowGroup> groups = new ArrayList<>();
      List<Map.Entry<ColumnChunk, OffsetIndex>> indexes = new ArrayList<>();
      for (long first = 0; first < rows; first += groupRows) {
        int end = (int) Math.min(rows, first + groupRows);
        List<ColumnChunk> chunks = new ArrayList<>();
        for (Field field : fields) {
          var index = new OffsetIndex(new ArrayList<>());
          chunks.add(
              chunk(
                  field,
                  IntStream.range((int) first, end).mapToObj(field.valueAt()).toList(),
                  index));
          indexes.add(Map.entry(chunks.get(chunks.size() - 1), index));
        }
        groups.add(new RowGroup(chunks, 0, end - first));
      }
      for (var indexed : offsetIndex ? indexes : indexes.subList(0, 0)) {
        int start = file.size();
        editIndex.accept(indexed.getValue());
        Util.writeOffsetIndex(indexed.getValue(), file);
        indexed.getKey().setOffset_index_offset(start).setOffset_index_length(file.size() - start);
      }
      return finish(new FileMetaData(1, schema(), rows, groups));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<SchemaElement> schema() {
    List<SchemaElement> schema =
        new ArrayList<>(List.of(new SchemaElement("root").setNum_children(fields.size())));
    for (Field field : fields) {
      var element = new SchemaElement(field.name()).setType(field.type());
      element.setRepetition_type(
          field.required() ? FieldRepetitionType.REQUIRED : FieldRepetitionType.OPTIONAL);
      schema.add(
          field.type() == Type.BYTE_ARRAY
              ? element.setConverted_type(ConvertedType.UTF8)
              : element);
    }
    return schema;
  }

  private byte[] finish(FileMetaData footer) throws IOException {
    editFooter.accept(footer);
    int start = file.size();
    Util.writeFileMetaData(footer, file);
    file.write(little(4).putInt(file.size() - start).array());
    file.write("PAR1".getBytes(UTF_8));
    return file.toByteArray();
  }

  private ColumnChunk chunk(Field field, List<Object> values, OffsetIndex index)
      throws IOException {
    List<List<Object>> pages = new ArrayList<>();
    for (int row = 0; row < values.size(); row += pages.get(pages.size() - 1).size()) {
      pages.add(values.subList(row, Math.min(values.size(), row + pageRows.getAsInt())));
    }
    List<Object> words =
        pages.stream()
            .limit(field.dictionaryPages())
            .flatMap(List::stream)
            .filter(Objects::nonNull)
            .distinct()
            .collect(Collectors.toCollection(ArrayList::new));
    editDictionary.accept(words);
    int indexed = words.isEmpty() ? 0 : Math.min(pages.size(), field.dictionaryPages());
    Map<Object, Integer> dictionary = new HashMap<>();
    words.forEach(word -> dictionary.put(word, dictionary.size()));
    int start = file.size();
    if (indexed > 0) {
      var header = new DictionaryPageHeader(words.size(), Encoding.PLAIN);
      page(
          new PageHeader().setType(PageType.DICTIONARY_PAGE).setDictionary_page_header(header),
          new byte[0],
          plain(words));
    }
    int firstData = file.size();
    for (int i = 0, row = 0; i < pages.size(); row += pages.get(i++).size()) {
      int at = file.size();
      dataPage(field, pages.get(i), i < indexed ? dictionary : null);
      index.addToPage_locations(new PageLocation(at, file.size() - at, row));
    }
    var codec = gzip ? CompressionCodec.GZIP : CompressionCodec.UNCOMPRESSED;
    int size = file.size() - start;
    var column =
        new ColumnMetaData(
            field.type(),
            List.of(Encoding.PLAIN),
            List.of(field.name()),
            codec,
            values.size(),
            size,
            size,
            firstData);
    if (indexed > 0) {
      column.setDictionary_page_offset(start);
    }
    if (encodingStats) {
      column.addToEncoding_stats(
          new PageEncodingStats(PageType.DATA_PAGE, Encoding.RLE_DICTIONARY, indexed));
      column.addToEncoding_stats(
          new PageEncodingStats(PageType.DATA_PAGE, Encoding.PLAIN, pages.size() - indexed));
    }
    return new ColumnChunk(0).setMeta_data(column);
  }

  private void dataPage(Field field, List<Object> values, Map<Object, Integer> dictionary)
      throws IOException {
    List<Object> present = values.stream().filter(Objects::nonNull).toList();
    var levels = new ByteArrayOutputStream();
    for (Object value : field.required() ? List.of() : values) {
      levels.write(new byte[] {2, (byte) (value == null ? 0 : 1)});
    }
    var body = new ByteArrayOutputStream();
    if (!version2 && !field.required()) {
      body.write(little(4).putInt(levels.size()).array());
      levels.writeTo(body);
    }
    body.write(dictionary == null ? plain(present) : indices(present, dictionary));
    Encoding encoding = dictionary == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY;
    int count = values.size();
    if (version2) {
      var header =
          new DataPageHeaderV2(count, count - present.size(), count, encoding, levels.size(), 0)
              .setIs_compressed(gzip);
      page(
          new PageHeader().setType(PageType.DATA_PAGE_V2).setData_page_header_v2(header),
          levels.toByteArray(),
          body.toByteArray());
    } else {
      var header = new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE);
      page(
          new PageHeader().setType(PageType.DATA_PAGE).setData_page_header(header),
          new byte[0],
          body.toByteArray());
    }
  }

  private void page(PageHeader header, byte[] levels, byte[] body) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = gzip ? new GZIPOutputStream(packed) : packed) {
      out.write(body);
    }
    header
        .setUncompressed_page_size(levels.length + body.length)
        .setCompressed_page_size(levels.length + packed.size());
    if (checksums) {
      var crc = new CRC32();
      crc.update(levels);
      crc.update(packed.toByteArray());
      header.setCrc((int) crc.getValue());
    }
    Util.writePageHeader(header, file);
    file.write(levels);
    packed.writeTo(file);
  }

  /** Each index is a run of one, three bytes wide. */
  private static byte[] indices(List<Object> values, Map<Object, Integer> dictionary) {
    ByteBuffer bytes = ByteBuffer.allocate(1 + 4 * values.size());
    bytes.order(ByteOrder.LITTLE_ENDIAN).put((byte) 24);
    values.forEach(value -> bytes.putInt(dictionary.get(value) << 8 | 2));
    return bytes.array();
  }

  private static byte[] plain(List<Object> values) {
    var bytes = new ByteArrayOutputStream();
    for (Object value : values) {
      byte[] own = bytesOf(value);
      bytes.writeBytes(
          value instanceof String || value instanceof ByteBuffer
              ? little(4).putInt(own.length).array()
              : new byte[0]);
      bytes.writeBytes(own);
    }
    return bytes.toByteArray();
  }

  /** A value as statistics hold it. */
  public static byte[] bytesOf(Object value) {
    return switch (value) {
      case String text -> text.getBytes(UTF_8);
      case ByteBuffer binary -> {
        byte[] bytes = new byte[binary.remaining()];
        binary.get(0, bytes);
        yield bytes;
      }
      case byte[] fixed -> fixed;
      case Integer small -> little(4).putInt(small).array();
      case Double number -> little(8).putDouble(number).array();
      default -> little(8).putLong((Long) value).array();
    };
  }

  public static IntFunction<Object> inTurn(Object... values) {
    return row -> Arrays.asList(values).get(row);
  }

  private static ByteBuffer little(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }
}
