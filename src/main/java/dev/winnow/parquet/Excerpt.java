package dev.winnow.parquet;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/**
 * The plan for a valid Parquet file that holds some columns and rows of a source file, never
 * decoded. Fetched chunks stay where they lie in the local copy, and a new footer is appended.
 * Skipped pages become fillers of nulls or zeros, and a boolean column after the source's then
 * marks the rows that count, so no filler row can get through whatever the filter is.
 *
 * <p>The pages of a map's keys and values, or of the fields of a list's structs, do not line up, so
 * a row could get a filler of one and values of another. Such a column is <i>shredded</i>: its
 * first leaf takes its place, the others follow the marks as columns of their own, and SQL joins
 * them again.
 */
public final class Excerpt {
  /** The local copy of the source. */
  public interface Output extends FetchedBytes {
    long length();

    /** Where a held span of the source lies in it, in one piece. */
    long locate(Span held);

    void append(byte[] bytes);

    void appendCopyOf(Span held);

    /** More is always appended after them. */
    void appendZeros(long count);
  }

  /** A row group, and for each column its chunks. */
  private record Group(RowSelection.Group rows, List<List<ChunkPlan>> columns) {}

  private final Footer footer;
  private final List<Field> fields;
  private final boolean marked;
  private final List<Group> groups = new ArrayList<>();
  private long leastCutBytes;

  /** These columns, whole, of the row groups that hold a selected row. */
  public Excerpt(RowSelection rows, List<Integer> columns) {
    this.footer = rows.footer();
    this.fields = columns.stream().map(footer::field).toList();
    // Parquet cannot hold rows without a column, so marks stand in where none is wanted.
    this.marked =
        columns.isEmpty() || rows.groups().stream().anyMatch(group -> group.marks() != null);
    for (RowSelection.Group group : rows.groups()) {
      groups.add(
          new Group(
              group,
              fields.stream()
                  .map(field ->
                      field.leaves().stream()
                          .map(leaf -> new ChunkPlan(footer.chunk(group.source(), leaf)))
                          .toList())
                  .toList()));
    }
  }

  /**
   * Leaves out the pages without a selected row, where finding them should save more than it costs.
   */
  public Excerpt skippingPages(FetchedBytes file, Skipping skipping) {
    leastCutBytes = skipping.leastCutBytes();
    for (int i = 0; marked && i < fields.size(); i++) {
      Field field = fields.get(i);
      boolean canFill = !field.hasLinkedLeaves() || field.canBeShredded();
      for (Group group : groups) {
        BitSet marks = group.rows().marks();
        if (canFill && marks != null) {
          group
              .columns()
              .get(i)
              .forEach(chunk ->
                  chunk.narrowTo(
                      marks, file, field.hasLinkedLeaves() ? skipping.withoutCuts() : skipping));
        }
      }
    }
    return this;
  }

  public boolean isMarked() {
    return marked;
  }

  /** The positions of the shredded columns. Nothing may be {@link #missing}. */
  public List<Integer> shredded() {
    return columnsWith(ChunkPlan::skipsPages).stream()
        .filter(i -> fields.get(i).hasLinkedLeaves())
        .toList();
  }

  /**
   * The positions of the columns with a page that is cut short. DuckDB must show that it can read
   * them.
   */
  public List<Integer> cut() {
    return columnsWith(chunk -> chunk.bytesCut() > 0);
  }

  private List<Integer> columnsWith(Predicate<ChunkPlan> which) {
    return IntStream.range(0, fields.size())
        .filter(
            i -> groups.stream().flatMap(group -> group.columns().get(i).stream()).anyMatch(which))
        .boxed()
        .toList();
  }

  private long bytesCut() {
    return chunks().stream().mapToLong(ChunkPlan::bytesCut).sum();
  }

  /** Cuts no page short after all. */
  public void takePagesWhole() {
    chunks().forEach(ChunkPlan::takePagesWhole);
  }

  /** Takes the shredded columns whole after all. */
  public void avoidShredding() {
    shredded()
        .forEach(
            i -> groups.forEach(group -> group.columns().get(i).forEach(ChunkPlan::takeWhole)));
  }

  /** The bytes of the source that it holds; until the pages are found, an upper bound. */
  public Spans spans() {
    return Spans.of(runs());
  }

  private List<Span> runs() {
    return chunks().stream().flatMap(chunk -> chunk.spans().stream()).toList();
  }

  /** The bytes to fetch next. Call it again once they are held, until it returns none. */
  public Spans missing(FetchedBytes file) {
    List<ChunkPlan> chunks = chunks();
    Spans indexBytes =
        Spans.of(chunks.stream().flatMap(chunk -> chunk.seekPages(file).stream()).toList());
    if (!indexBytes.isEmpty()) {
      return indexBytes;
    } else if (bytesCut() < leastCutBytes) {
      takePagesWhole();
    }
    if (spans().minus(file.held()).isEmpty()) {
      chunks.forEach(chunk -> chunk.verify(file));
    }
    return spans().minus(file.held());
  }

  /** The pages that fail their checksums. Nothing may be {@link #missing}. */
  public Spans damaged(FetchedBytes file) {
    return PageChecksums.damagedIn(
        chunks().stream()
            .filter(chunk -> chunk.bytesCut() == 0)
            .flatMap(chunk -> chunk.spans().stream())
            .toList(),
        file);
  }

  /**
   * Whether its pages have checksums, as far as its first one tells. Nothing may be {@link
   * #missing}.
   */
  public boolean hasChecksums(FetchedBytes file) {
    return PageChecksums.areIn(runs(), file);
  }

  private List<ChunkPlan> chunks() {
    List<ChunkPlan> chunks = new ArrayList<>();
    groups.forEach(group -> group.columns().forEach(chunks::addAll));
    return chunks;
  }

  /** Makes the local copy a Parquet file. Nothing may be {@link #missing}. */
  public void write(Output output) {
    var out = new ExcerptWriter(output);
    List<Integer> shredded = shredded();
    List<RowGroup> written = new ArrayList<>();
    for (Group group : groups) {
      List<ColumnChunk> chunks = new ArrayList<>();
      List<ColumnChunk> furtherLeaves = new ArrayList<>();
      for (int i = 0; i < fields.size(); i++) {
        List<ChunkPlan> leaves = group.columns().get(i);
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
          (leaf > 0 && shredded.contains(i) ? furtherLeaves : chunks)
              .add(leaves.get(leaf).write(out));
        }
      }
      long rows = group.rows().source().rows;
      if (marked) {
        chunks.add(out.marks(group.rows().marksOrAll(), (int) rows));
      }
      chunks.addAll(furtherLeaves);
      written.add(
          new RowGroup(
              chunks,
              chunks.stream().mapToLong(chunk -> chunk.meta_data.total_uncompressed_size).sum(),
              rows));
    }
    output.append(ExcerptWriter.footer(metadata(footer, columns(shredded), written)));
  }

  private List<Field> columns(List<Integer> shredded) {
    List<Field> columns = new ArrayList<>(fields);
    if (marked) {
      columns.add(new Field(ExcerptWriter.markColumn(), List.of(), List.of()));
    }
    for (int i : shredded) {
      List<Leaf> leaves = fields.get(i).leaves();
      List<Field> alone = leaves.stream().map(leaf -> fields.get(i).keeping(leaf::equals)).toList();
      columns.set(i, alone.get(0));
      for (Field further : alone.subList(1, alone.size())) {
        further.element().setName("__winnow_leaf_" + columns.size());
        columns.add(further);
      }
    }
    return columns;
  }

  /**
   * A Parquet file with all the source's columns and no rows, from which DuckDB tells the types.
   */
  public static byte[] schemaOnly(Footer footer) {
    var file = new ByteArrayOutputStream();
    file.writeBytes(Footer.MAGIC);
    file.writeBytes(
        ExcerptWriter.footer(
            metadata(footer, footer.allColumns().stream().map(footer::field).toList(), List.of())));
    return file.toByteArray();
  }

  private static FileMetaData metadata(Footer footer, List<Field> columns, List<RowGroup> written) {
    FileMetaData source = footer.metadata();
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(source.schema.get(0).deepCopy().setNum_children(columns.size()));
    columns.forEach(column -> column.elements().forEach(schema::add));
    return new FileMetaData(
            source.version,
            schema,
            written.stream().mapToLong(group -> group.num_rows).sum(),
            written)
        .setCreated_by(source.created_by)
        .setKey_value_metadata(footer.typeMetadata());
  }
}
