package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * The plan for one Parquet file that has the row groups of several, undecoded. DuckDB wrote them,
 * so they have no page index.
 */
public final class JoinedFile {
  private final List<Footer> parts;
  private final List<Integer> columns;

  /** {@code columns} are the positions of the top-level columns to keep. */
  public JoinedFile(List<Footer> parts, List<Integer> columns) {
    this.parts = parts;
    this.columns = columns;
  }

  /** Whether those columns are stored in the same way in all. */
  public boolean isPossible() {
    return parts.stream()
            .map(part ->
                columns.stream().map(column -> part.field(column).elements().toList()).toList())
            .distinct()
            .count()
        == 1;
  }

  /**
   * The bytes to take from a part, in order. The file is Parquet's magic, those of each part, and
   * the footer.
   */
  public List<Span> spansOf(int part) {
    Footer footer = parts.get(part);
    return footer.rowGroups().stream()
        .flatMap(group -> footer.chunks(group, columns).stream())
        .map(Chunk::bytes)
        .toList();
  }

  /** {@code names} are those that the columns get. */
  public byte[] footer(List<String> names) {
    List<RowGroup> groups = new ArrayList<>();
    long position = Footer.MAGIC.length;
    for (Footer part : parts) {
      for (LazyRowGroup group : part.rowGroups()) {
        long start = position;
        List<ColumnChunk> chunks = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
          for (Chunk chunk : part.chunks(group, List.of(columns.get(i)))) {
            chunks.add(moved(chunk, position, names.get(i)));
            position += chunk.bytes().length();
          }
        }
        long bytes =
            chunks.stream().mapToLong(chunk -> chunk.meta_data.total_uncompressed_size).sum();
        groups.add(
            new RowGroup(chunks, bytes, group.rows)
                .setFile_offset(start)
                .setTotal_compressed_size(position - start));
      }
    }
    return ExcerptWriter.footer(metadata(names, groups));
  }

  private static ColumnChunk moved(Chunk chunk, long position, String name) {
    ColumnMetaData column = chunk.column().deepCopy();
    long shift = position - chunk.bytes().start();
    column.path_in_schema.set(0, name);
    column.data_page_offset += shift;
    if (column.isSetDictionary_page_offset()) {
      column.dictionary_page_offset += shift;
    }
    column.unsetBloom_filter_offset();
    column.unsetBloom_filter_length();
    return new ColumnChunk(0).setMeta_data(column);
  }

  private FileMetaData metadata(List<String> names, List<RowGroup> groups) {
    FileMetaData first = parts.get(0).storedMetadata();
    List<Field> stored = Field.columnsOf(first.schema);
    List<SchemaElement> schema =
        new ArrayList<>(List.of(first.schema.get(0).setNum_children(columns.size())));
    List<ColumnOrder> orders = new ArrayList<>();
    Map<String, String> renamed = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Field field = stored.get(columns.get(i));
      renamed.put(field.element().name, names.get(i));
      field.element().setName(names.get(i));
      field.elements().forEach(schema::add);
      if (first.column_orders != null) {
        field.leaves().forEach(leaf -> orders.add(first.column_orders.get(leaf.number())));
      }
    }
    int version = parts.stream().mapToInt(part -> part.metadata().version).max().orElseThrow();
    return new FileMetaData(
            version, schema, groups.stream().mapToLong(group -> group.num_rows).sum(), groups)
        .setCreated_by(first.created_by)
        .setColumn_orders(orders.isEmpty() ? null : orders)
        .setKey_value_metadata(
            GeoMetadata.joined(parts.stream().map(Footer::metadata).toList(), renamed));
  }
}
