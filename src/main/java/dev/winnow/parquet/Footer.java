package dev.winnow.parquet;

import static dev.winnow.parquet.Thrift.require;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.winnow.model.Span;
import dev.winnow.support.Digest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

/** A Parquet file's metadata. A chunk's is parsed and checked when it is first used. */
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

  private final byte[] bytes;
  private final long start;
  private final FileMetaData metadata;
  private final List<Field> fields;
  private final List<LazyRowGroup> rowGroups;
  private final GeoMetadata geo;
  private final int padding;
  private final boolean restated;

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

  /** What a Parquet file starts with. */
  public static byte[] magic() {
    return MAGIC.clone();
  }

  public static boolean isMagic(byte[] firstBytes) {
    return Arrays.equals(firstBytes, MAGIC);
  }

  public Footer(FetchedBytes file, Span location) {
    bytes = file.read(location);
    start = location.start();
    LazyMetadata parsed = LazyMetadata.parse(bytes);
    metadata = parsed.file();
    require(!metadata.isSetEncryption_algorithm(), "it is encrypted");
    padding = UNDERCOUNTING_WRITER.matcher(writer()).matches() ? UNDERCOUNTED_BYTES : 0;
    geo =
        GeoMetadata.of(
            metadata, Field.columnsOf(metadata.schema).stream().map(Field::element).toList());
    boolean changed = false;
    for (SchemaElement element : metadata.schema) {
      changed |= LeafTypes.restate(element);
    }
    restated = changed;
    // Restating can turn a group into a list or a map.
    fields = Field.columnsOf(metadata.schema);
    int leaves = fields.stream().mapToInt(field -> field.leaves().size()).sum();
    rowGroups = parsed.rowGroups().stream().filter(group -> group.rows != 0).toList();
    for (LazyRowGroup group : rowGroups) {
      require(group.rows > 0 && group.rows < 1L << 40, "a row group's row count is absurd");
      require(group.chunkCount() == leaves, "a row group does not match the schema");
    }
  }

  private Footer(Footer whole, List<Field> fields) {
    this.bytes = whole.bytes;
    this.start = whole.start;
    this.metadata = whole.metadata;
    this.fields = fields;
    this.rowGroups = whole.rowGroups;
    this.geo = whole.geo;
    this.padding = whole.padding;
    this.restated = whole.restated;
  }

  /**
   * Projection by leaf: the same footer, with only the fields of structs that a query reads.
   *
   * @param pathsByColumn for some top-level columns, all the paths into them that are read
   */
  public Footer projectedTo(Map<Integer, Set<List<String>>> pathsByColumn) {
    List<Field> projected = new ArrayList<>(fields);
    pathsByColumn.forEach((column, paths) -> {
      Field field = fields.get(column);
      if (field.hasSureNames()
          && paths.stream()
              .allMatch(path -> field.leaves().stream().anyMatch(leaf -> leaf.isReachedBy(path)))) {
        projected.set(column, field.keeping(leaf -> paths.stream().anyMatch(leaf::isReachedBy)));
      }
    });
    return projected.equals(fields) ? this : new Footer(this, projected);
  }

  public List<Integer> allColumns() {
    return IntStream.range(0, fields.size()).boxed().toList();
  }

  public long rowCount() {
    return rowGroups.stream().mapToLong(group -> group.rows).sum();
  }

  /** Counts up to the last one that has rows. */
  public int rowGroupCount() {
    return rowGroups.isEmpty() ? 0 : rowGroups.getLast().ordinal + 1;
  }

  /**
   * Differs between two versions of a file whose row groups differ in their sizes or statistics.
   */
  public String digest() {
    return Digest.of(bytes);
  }

  /** The stored size of a top-level column. */
  public long bytesOf(int column) {
    return rowGroups.stream()
        .flatMap(group -> chunks(group, List.of(column)).stream())
        .mapToLong(chunk -> chunk.column().total_compressed_size)
        .sum();
  }

  /** Equal for files to which DuckDB gives the same columns and types. */
  public Object schemaKey() {
    return List.of(fields.stream().flatMap(Field::elements).toList(), typeMetadata());
  }

  /** Where the page indexes start, if the first chunk's come first; else where the footer does. */
  public long indexStart() {
    return rowGroups.stream()
        .limit(1)
        .map(group -> chunk(group, fields.get(0).leaves().get(0)))
        .flatMap(chunk -> Stream.concat(chunk.columnIndex().stream(), chunk.offsetIndex().stream()))
        .mapToLong(Span::start)
        .min()
        .orElse(start);
  }

  Field field(int column) {
    return fields.get(column);
  }

  List<LazyRowGroup> rowGroups() {
    return rowGroups;
  }

  Chunk chunk(LazyRowGroup group, Leaf leaf) {
    return new Chunk(this, leaf, group.rows, group.chunk(leaf.number()));
  }

  List<Chunk> chunks(LazyRowGroup group, List<Integer> columns) {
    List<Chunk> chunks = new ArrayList<>();
    columns.forEach(
        column -> fields.get(column).leaves().forEach(leaf -> chunks.add(chunk(group, leaf))));
    return chunks;
  }

  /** Without the row groups. */
  FileMetaData metadata() {
    return metadata;
  }

  /** A copy without the row groups, and with the types as they are stored. */
  FileMetaData storedMetadata() {
    return LazyMetadata.parse(bytes).file();
  }

  /** A copy of all of it, for a file that gets a new footer. */
  FileMetaData wholeMetadata() {
    var whole = new FileMetaData();
    require(Thrift.read(bytes, whole).isPresent(), "its footer is malformed");
    return whole.setSchema(metadata.schema);
  }

  String writer() {
    return String.valueOf(metadata.created_by);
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

  /** All the bytes that a chunk of this stated extent may have. */
  Span padded(Span chunk) {
    return new Span(chunk.start(), Math.min(start, chunk.end() + padding));
  }

  /** Whether these bytes lie between the file's first ones and its footer. */
  boolean holds(long first, long length) {
    return first >= MAGIC.length && length > 0 && length <= start - first;
  }
}
