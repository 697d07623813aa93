package dev.winnow.parquet;

import static dev.winnow.parquet.Thrift.require;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.winnow.model.Column;
import dev.winnow.model.Span;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SizeStatistics;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file's metadata, checked so that every offset in it can be trusted to be in the file.
 */
public final class Footer {
  /** A thousand columns in a thousand row groups come to about this. */
  public static final long MAX_BYTES = 100_000_000;

  public static final int MAX_NESTING = 100;

  static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);
  private static final int TRAILER_BYTES = 8;

  /** Writers that left a dictionary page's header out of its chunk's size (PARQUET-816). */
  private static final Pattern UNDERCOUNTING_WRITER =
      Pattern.compile("parquet-mr( version (0|1\\.[0-2])\\..*)?");

  private static final int UNDERCOUNTED_BYTES = 100;

  /** A top-level column, with the schema elements below it. */
  record Field(List<SchemaElement> elements, List<Leaf> leaves) {
    SchemaElement top() {
      return elements.get(0);
    }

    boolean isFlat() {
      return elements.size() == 1 && leaves.get(0).isPlain();
    }

    /** Whether two names in it differ only in case. */
    boolean hasTwinFields() {
      Map<String, String> spellings = new HashMap<>();
      return elements.stream()
          .skip(1)
          .anyMatch(
              element ->
                  !spellings
                      .computeIfAbsent(Column.fold(element.name), folded -> element.name)
                      .equals(element.name));
    }

    /** The one leaf with a value for each row that these folded names lead to. */
    Optional<Leaf> plainLeafAt(List<String> path) {
      List<Leaf> found = leaves.stream().filter(leaf -> leaf.path().equals(path)).toList();
      return found.size() == 1 && found.get(0).isPlain() && (path.isEmpty() || !hasTwinFields())
          ? Optional.of(found.get(0))
          : Optional.empty();
    }
  }

  private final FileMetaData metadata;
  private final long start;
  private final List<Field> fields = new ArrayList<>();
  private final List<RowGroup> rowGroups;
  private final List<Leaf> leaves;
  private final GeoMetadata geo;
  private final int padding;
  private boolean restated;

  /** Where the footer is, given at least the file's last eight bytes. */
  public static Span locate(FetchedBytes file, long size) {
    require(size >= MAGIC.length + TRAILER_BYTES, "it is too short to be Parquet");
    byte[] trailer = file.read(new Span(size - TRAILER_BYTES, size));
    String magic = new String(trailer, 4, 4, US_ASCII);
    require(!magic.equals("PARE"), "it is encrypted");
    require(
        magic.equals("PAR1"), "it does not end as Parquet does, so it is cut or something else");
    long length =
        Integer.toUnsignedLong(ByteBuffer.wrap(trailer).order(ByteOrder.LITTLE_ENDIAN).getInt());
    require(length <= size - TRAILER_BYTES - MAGIC.length, "its footer is longer than the file");
    require(
        length <= MAX_BYTES, "its footer is over the limit of " + MAX_BYTES / 1_000_000 + " MB");
    return new Span(size - TRAILER_BYTES - length, size - TRAILER_BYTES);
  }

  /** Initializes Thrift's classes, which would otherwise hold up the first file. */
  public static void preload() {
    var column =
        new ColumnMetaData()
            .setStatistics(new org.apache.parquet.format.Statistics())
            .setSize_statistics(new SizeStatistics());
    Thrift.read(
        new byte[1],
        new FileMetaData()
            .setSchema(List.of(new SchemaElement().setLogicalType(new LogicalType()))));
    Thrift.read(
        new byte[1], new RowGroup().setColumns(List.of(new ColumnChunk().setMeta_data(column))));
    Thrift.read(new byte[1], new PageHeader().setData_page_header(new DataPageHeader()));
    Thrift.read(new byte[1], new OffsetIndex().setPage_locations(List.of(new PageLocation())));
  }

  public static boolean isMagic(byte[] firstBytes) {
    return Arrays.equals(firstBytes, MAGIC);
  }

  public Footer(FetchedBytes file, Span location) {
    this(parse(file.read(location)), location.start(), null);
  }

  private static FileMetaData parse(byte[] bytes) {
    var metadata = new FileMetaData();
    require(Thrift.read(bytes, metadata).isPresent(), "its footer is malformed");
    require(!metadata.isSetEncryption_algorithm(), "it is encrypted");
    return metadata;
  }

  /** The same file, with only some of its leaves or row groups. */
  Footer restrictedTo(FileMetaData some) {
    return new Footer(some, start, geo);
  }

  Footer withRowGroups(List<RowGroup> some) {
    return restrictedTo(
        new FileMetaData(metadata.version, metadata.schema, 0, some)
            .setCreated_by(metadata.created_by)
            .setColumn_orders(metadata.column_orders));
  }

  private Footer(FileMetaData metadata, long start, @Nullable GeoMetadata knownGeo) {
    this.metadata = metadata;
    this.start = start;
    boolean undercounts =
        metadata.created_by != null && UNDERCOUNTING_WRITER.matcher(metadata.created_by).matches();
    padding = undercounts ? UNDERCOUNTED_BYTES : 0;
    splitSchema();
    leaves = fields.stream().flatMap(field -> field.leaves().stream()).toList();
    geo =
        knownGeo != null
            ? knownGeo
            : GeoMetadata.of(metadata, fields.stream().map(Field::top).toList());
    for (SchemaElement element : metadata.schema) {
      restated |= LeafTypes.restate(element);
    }
    rowGroups = metadata.row_groups.stream().filter(group -> group.num_rows != 0).toList();
    for (RowGroup group : rowGroups) {
      require(group.num_rows > 0 && group.num_rows < 1L << 40, "a row group's row count is absurd");
      require(group.columns.size() == leaves.size(), "a row group does not match the schema");
      group.columns.forEach(this::check);
      for (Field field : fields) {
        require(
            !field.isFlat()
                || chunk(group, field.leaves().get(0)).meta_data.num_values == group.num_rows,
            "a column's length differs from its row group's");
      }
    }
  }

  private void splitSchema() {
    List<SchemaElement> schema = metadata.schema;
    require(!schema.isEmpty() && schema.get(0).num_children > 0, "it has no columns");
    int firstLeaf = 0;
    int at = 1;
    while (fields.size() < schema.get(0).num_children) {
      int end = endOfSubtree(at, 1);
      List<SchemaElement> elements = List.copyOf(schema.subList(at, end));
      var field = new Field(elements, Leaf.allIn(elements, firstLeaf));
      require(!field.leaves().isEmpty(), "a column holds no values");
      fields.add(field);
      firstLeaf += field.leaves().size();
      at = end;
    }
  }

  private int endOfSubtree(int root, int depth) {
    require(depth <= MAX_NESTING, "its schema is nested deeper than the limit of " + MAX_NESTING);
    require(root < metadata.schema.size(), "its schema is cut short");
    int end = root + 1;
    for (int child = 0; child < metadata.schema.get(root).num_children; child++) {
      end = endOfSubtree(end, depth + 1);
    }
    return end;
  }

  private void check(ColumnChunk chunk) {
    ColumnMetaData column = chunk.meta_data;
    require(column != null, "a column's metadata is missing or encrypted");
    require(chunk.file_path == null || chunk.file_path.isEmpty(), "its data is in other files");
    long first = startOf(chunk.meta_data);
    long length = chunk.meta_data.total_compressed_size;
    require(
        first >= MAGIC.length && length > 0 && length <= start - first, "a column lies outside it");
  }

  /** Some writers give a dictionary offset of zero, or none, for a chunk that has a dictionary. */
  private static long startOf(ColumnMetaData column) {
    long dictionary = column.dictionary_page_offset;
    return dictionary >= MAGIC.length
            && (dictionary < column.data_page_offset || column.data_page_offset == 0)
        ? dictionary
        : column.data_page_offset;
  }

  public List<Integer> allColumns() {
    return IntStream.range(0, fields.size()).boxed().toList();
  }

  public long rowCount() {
    return rowGroups.stream().mapToLong(group -> group.num_rows).sum();
  }

  /** The stored size of a top-level column. */
  public long bytesOf(int column) {
    return rowGroups.stream().mapToLong(group -> bytesOf(group, fields.get(column))).sum();
  }

  /** Equal for files to which DuckDB gives the same columns and types. */
  public Object schemaKey() {
    return List.of(metadata.schema, typeMetadata());
  }

  /** Where the offset indexes start, or the footer if there are none just before it. */
  public long indexStart() {
    return rowGroups.stream()
        .flatMap(group -> group.columns.stream())
        .flatMap(chunk -> offsetIndexOf(chunk).stream())
        .mapToLong(Span::start)
        .min()
        .orElse(start);
  }

  Field field(int column) {
    return fields.get(column);
  }

  List<RowGroup> rowGroups() {
    return rowGroups;
  }

  FileMetaData metadata() {
    return metadata;
  }

  /** The one entry of the key-value metadata that changes how DuckDB types a column. */
  List<KeyValue> typeMetadata() {
    return geo.json() == null
        ? List.of()
        : List.of(new KeyValue(GeoMetadata.KEY).setValue(geo.json()));
  }

  /** Whether its types are not those that DuckDB would find in the stored footer. */
  boolean isRestated() {
    return restated || geo.differsFromStored();
  }

  SchemaElement leaf(int number) {
    return leaves.get(number).type();
  }

  static ColumnChunk chunk(RowGroup group, Leaf leaf) {
    return group.columns.get(leaf.number());
  }

  private static long bytesOf(RowGroup group, Field field) {
    return field.leaves().stream()
        .mapToLong(leaf -> chunk(group, leaf).meta_data.total_compressed_size)
        .sum();
  }

  Span spanOf(ColumnChunk chunk) {
    long first = startOf(chunk.meta_data);
    return new Span(
        first, Math.min(start, first + chunk.meta_data.total_compressed_size + padding));
  }

  Optional<Span> offsetIndexOf(ColumnChunk chunk) {
    return holds(chunk.offset_index_offset, chunk.offset_index_length)
            && chunk.offset_index_length <= MAX_BYTES
        ? Optional.of(Span.sized(chunk.offset_index_offset, chunk.offset_index_length))
        : Optional.empty();
  }

  /** Whether these bytes lie between the file's first ones and its footer. */
  boolean holds(long first, int length) {
    return first >= MAGIC.length && length > 0 && length <= start - first;
  }

  boolean hasBloomFilters() {
    return rowGroups.stream()
        .flatMap(group -> group.columns.stream())
        .anyMatch(chunk -> chunk.meta_data.isSetBloom_filter_offset());
  }
}
