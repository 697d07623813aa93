package dev.winnow.parquet;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a file that may still match. They are numbered through the row groups that have any,
 * as in an excerpt.
 */
public final class RowSelection {
  /** A page has seldom fewer rows. */
  private static final int BLOCK_ROWS = 1024;

  /** {@code marks} is null for all of the row group. */
  record Group(LazyRowGroup source, @Nullable BitSet marks) {
    BitSet marksOrAll() {
      return marks != null ? marks : bitsOf(source.allRows());
    }
  }

  private final Footer footer;
  private final List<Group> groups;

  private RowSelection(Footer footer, List<Group> groups) {
    this.footer = footer;
    this.groups = groups;
  }

  public static RowSelection all(Footer footer) {
    return new RowSelection(
        footer, footer.rowGroups().stream().map(group -> new Group(group, null)).toList());
  }

  static RowSelection of(Footer footer, Map<LazyRowGroup, Spans> rowsByGroup) {
    List<Group> groups = new ArrayList<>();
    rowsByGroup.forEach((group, rows) ->
        groups.add(new Group(group, rows.size() == group.rows ? null : bitsOf(rows))));
    return new RowSelection(footer, groups);
  }

  private static BitSet bitsOf(Spans rows) {
    Thrift.require(rows.hull().end() < Integer.MAX_VALUE, "a row group has over two billion rows");
    var bits = new BitSet();
    rows.list().forEach(span -> bits.set((int) span.start(), (int) span.end()));
    return bits;
  }

  public Footer footer() {
    return footer;
  }

  List<Group> groups() {
    return groups;
  }

  /** Of its row groups, whether selected or not. */
  public long rowCount() {
    return groups.stream().mapToLong(group -> group.source.rows).sum();
  }

  /** Only these of its rows, of which it must have fewer than 2^31. */
  public RowSelection narrowedTo(BitSet rows) {
    List<Group> narrowed = new ArrayList<>();
    int firstRow = 0;
    for (Group group : groups) {
      int endRow = Math.toIntExact(firstRow + group.source.rows);
      BitSet marks = rows.get(firstRow, endRow);
      if (group.marks != null) {
        marks.and(group.marks);
      }
      firstRow = endRow;
      if (!marks.isEmpty()) {
        narrowed.add(new Group(group.source, marks));
      }
    }
    return new RowSelection(footer, narrowed);
  }

  /** Its first selected rows. */
  public RowSelection first(long count) {
    List<Group> first = new ArrayList<>();
    long left = count;
    for (int i = 0; i < groups.size() && left > 0; i++) {
      var marks = new BitSet();
      groups.get(i).marksOrAll().stream().limit(left).forEach(marks::set);
      left -= marks.cardinality();
      first.add(new Group(groups.get(i).source, marks));
    }
    return new RowSelection(footer, first);
  }

  /** How many blocks of neighbouring rows hold a selected one: a measure of the pages to fetch. */
  public long blockCount() {
    long blocks = 0;
    for (Group group : groups) {
      blocks += blocksOf(group.marksOrAll(), BLOCK_ROWS).count();
    }
    return blocks;
  }

  /** The first rows of the blocks that hold one of these. */
  static LongStream blocksOf(BitSet rows, int blockRows) {
    return LongStream.iterate(
            rows.nextSetBit(0),
            row -> row >= 0,
            row ->
                rows.nextSetBit(
                    (int) Math.min(Integer.MAX_VALUE, (row / blockRows + 1) * blockRows)))
        .map(row -> row - row % blockRows);
  }

  /** The whole chunks of these columns. */
  public Spans chunkBytes(List<Integer> columns) {
    return Spans.of(chunks(columns).map(Chunk::bytes).toList());
  }

  public Spans offsetIndexes(List<Integer> columns) {
    return Spans.of(chunks(columns).flatMap(chunk -> chunk.offsetIndex().stream()).toList());
  }

  private Stream<Chunk> chunks(List<Integer> columns) {
    return groups.stream().flatMap(group -> footer.chunks(group.source, columns).stream());
  }

  /**
   * Cuts it between row groups, wherever the chunks of these columns have come to so many bytes.
   *
   * @param chunkOverhead what each chunk counts for beyond its length
   * @return at least one part, each under the ordinals of the row groups that it answers for;
   *     together they are all the file's
   */
  public Map<Span, RowSelection> cut(List<Integer> columns, long bytes, long chunkOverhead) {
    Map<Span, RowSelection> parts = new LinkedHashMap<>();
    int first = 0;
    long firstOrdinal = 0;
    long size = 0;
    for (int i = 0; i < groups.size(); i++) {
      LazyRowGroup group = groups.get(i).source;
      long own =
          footer.chunks(group, columns).stream()
              .mapToLong(chunk -> chunk.bytes().length() + chunkOverhead)
              .sum();
      if (i > first && (size + own / 2 > bytes)) {
        parts.put(
            new Span(firstOrdinal, group.ordinal),
            new RowSelection(footer, groups.subList(first, i)));
        first = i;
        firstOrdinal = group.ordinal;
        size = 0;
      }
      size += own;
      if (!parts.isEmpty()) {
        group.release();
      }
    }
    parts.put(
        new Span(firstOrdinal, footer.rowGroupCount()),
        new RowSelection(footer, groups.subList(first, groups.size())));
    return parts;
  }

  /** For when its rows have been fetched; see {@link LazyRowGroup#release}. */
  public void release() {
    groups.forEach(group -> group.source.release());
  }
}
