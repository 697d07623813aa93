package dev.winnow.parquet;

import dev.winnow.model.Condition;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * The plan for a valid Parquet file that holds some columns and rows of a source file, never
 * decoded. Fetched bytes stay at their offsets in a sparse copy of the source, and a new footer is
 * appended. Skipped pages become fillers of nulls or zeros, and a last, boolean column then marks
 * the rows that count, so no filler row can get through whatever the filter is.
 */
public final class Excerpt {
  /** The end of the sparse copy. */
  public interface Output {
    /** Writes the bytes that a Parquet file starts with. */
    void startWith(byte[] magic);

    long length();

    void append(byte[] bytes);

    void appendCopyOf(Span held);

    /** More is always appended after them. */
    void appendZeros(long count);
  }

  /** A row group, its marked rows if there are marks, and its chunks in schema order. */
  private record Group(RowGroup source, @Nullable BitSet marks, List<ChunkPlan> chunks) {}

  private final Footer footer;
  private final List<Integer> columns;
  private final boolean marked;
  private final List<Group> groups = new ArrayList<>();

  private Excerpt(Footer footer, List<Integer> columns, boolean marked) {
    this.footer = footer;
    this.columns = columns;
    this.marked = marked;
  }

  /** These columns, whole, of the row groups that might hold a row that meets the condition. */
  public static Excerpt of(Footer footer, List<Integer> columns, Condition condition) {
    // Parquet cannot hold rows without a column, so marks stand in where none is wanted.
    var excerpt = new Excerpt(footer, columns, columns.isEmpty());
    for (RowGroup group : footer.rowGroups()) {
      if (RowGroupPruner.mightMatch(footer, group, condition)) {
        excerpt.add(group, columns.isEmpty() ? allRowsOf(group) : null);
      }
    }
    return excerpt;
  }

  private static BitSet allRowsOf(RowGroup group) {
    Thrift.require(group.num_rows < Integer.MAX_VALUE, "a row group has over two billion rows");
    var rows = new BitSet();
    rows.set(0, (int) group.num_rows);
    return rows;
  }

  /**
   * Other columns of some of this excerpt's rows.
   *
   * @param rows numbered as in this excerpt, which must have fewer than 2^31
   */
  public Excerpt narrowTo(
      BitSet rows, List<Integer> wanted, FetchedBytes file, long mergeGapBytes) {
    var narrow = new Excerpt(footer, wanted, true);
    int firstRow = 0;
    for (Group group : groups) {
      int endRow = Math.toIntExact(firstRow + group.source().num_rows);
      BitSet marks = rows.get(firstRow, endRow);
      firstRow = endRow;
      if (!marks.isEmpty()) {
        narrow
            .add(group.source(), marks)
            .chunks()
            .forEach(chunk -> chunk.narrowTo(marks, file, mergeGapBytes));
      }
    }
    return narrow;
  }

  private Group add(RowGroup source, @Nullable BitSet marks) {
    var group = new Group(source, marks, new ArrayList<>());
    for (int column : columns) {
      for (Leaf leaf : footer.field(column).leaves()) {
        group.chunks().add(new ChunkPlan(footer, source, leaf));
      }
    }
    groups.add(group);
    return group;
  }

  public boolean isMarked() {
    return marked;
  }

  public long rowCount() {
    return groups.stream().mapToLong(group -> group.source().num_rows).sum();
  }

  /** The bytes of the source that it holds; until the pages are found, an upper bound. */
  public Spans spans() {
    return Spans.of(chunks().stream().flatMap(chunk -> chunk.spans().stream()).toList());
  }

  /** The bytes to fetch next. Call it again once they are held, until it returns none. */
  public Spans missing(FetchedBytes file) {
    List<ChunkPlan> chunks = chunks();
    Spans indexBytes =
        Spans.of(chunks.stream().flatMap(chunk -> chunk.seekPages(file).stream()).toList());
    if (!indexBytes.isEmpty()) {
      return indexBytes;
    }
    if (spans().minus(file.held()).isEmpty()) {
      chunks.forEach(chunk -> chunk.verify(file));
    }
    return spans().minus(file.held());
  }

  /** The pages that fail their checksums. Nothing may be {@link #missing}. */
  public Spans damaged(FetchedBytes file) {
    return PageChecksums.damagedIn(
        chunks().stream().flatMap(chunk -> chunk.spans().stream()).toList(), file);
  }

  private List<ChunkPlan> chunks() {
    return groups.stream().flatMap(group -> group.chunks().stream()).toList();
  }

  /** Makes the sparse copy a Parquet file. Nothing may be {@link #missing}. */
  public void write(Output output) {
    output.startWith(Footer.MAGIC);
    var out = new ExcerptWriter(output);
    List<RowGroup> written = new ArrayList<>();
    for (Group group : groups) {
      List<ColumnChunk> chunks = new ArrayList<>();
      group.chunks().forEach(chunk -> chunks.add(chunk.write(out)));
      long rows = group.source().num_rows;
      if (group.marks() != null) {
        chunks.add(out.marks(group.marks(), (int) rows));
      }
      long bytes =
          chunks.stream().mapToLong(chunk -> chunk.meta_data.total_uncompressed_size).sum();
      written.add(new RowGroup(chunks, bytes, rows));
    }
    output.append(ExcerptWriter.footer(metadata(written)));
  }

  /**
   * A Parquet file with all the source's columns and no rows, from which DuckDB tells the types.
   */
  public static byte[] schemaOnly(Footer footer) {

    var file = new ByteArrayOutputStream();
    file.writeBytes(Footer.MAGIC);
    file.writeBytes(
        ExcerptWriter.footer(new Excerpt(footer, footer.allColumns(), false).metadata(List.of())));
    return file.toByteArray();
  }

  private FileMetaData metadata(List<RowGroup> written) {
    FileMetaData source = footer.metadata();
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(source.schema.get(0).deepCopy().setNum_children(columns.size() + (marked ? 1 : 0)));
    columns.forEach(column -> schema.addAll(footer.field(column).elements()));
    if (marked) {
      schema.add(ExcerptWriter.markColumn());
    }
    return new FileMetaData(source.version, schema, rowCount(), written)
        .setCreated_by(source.created_by)
        .setKey_value_metadata(footer.typeMetadata());
  }
}
