package dev.winnow.parquet;

import dev.winnow.model.Condition;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnIndex;

/** Rules out pages by their statistics in the page index. */
final class ColumnIndexes implements Evidence {
  /**
   * An offset index this short has one page or two tiny ones, which add nothing to their chunk's
   * statistics.
   */
  private static final int ONE_PAGE_BYTES = 17;

  @Override
  public boolean bearsOn(Chunk chunk, Condition.Test test) {
    return chunk.columnIndex().isPresent()
        && chunk.rows() < Integer.MAX_VALUE
        && chunk
            .offsetIndex()
            .filter(index -> index.length() > ONE_PAGE_BYTES || !StatisticsTrust.areBounds(chunk))
            .isPresent();
  }

  @Override
  public List<Span> bytesFor(Chunk chunk, Condition.Test test, FetchedBytes file) {
    return List.of(chunk.columnIndex().orElseThrow(), chunk.offsetIndex().orElseThrow());
  }

  @Override
  public Function<Condition.Test, Spans> read(Chunk chunk, FetchedBytes file) {
    List<Page> pages = IndexedPages.read(chunk, file);
    var index = new ColumnIndex();
    boolean fits =
        Thrift.read(file.read(chunk.columnIndex().orElseThrow()), index).isPresent()
            && !pages.isEmpty()
            && Stream.of(index.null_pages, index.min_values, index.max_values, index.null_counts)
                .allMatch(list -> list == null || list.size() == pages.size());
    return test ->
        fits
            ? Spans.of(
                IntStream.range(0, pages.size())
                    .filter(i -> mightPass(chunk, index, i, pages.get(i).rows().length(), test))
                    .mapToObj(i -> pages.get(i).rows())
                    .toList())
            : chunk.allRows();
  }

  private static boolean mightPass(
      Chunk chunk, ColumnIndex index, int page, long rows, Condition.Test test) {
    long nulls = index.null_counts == null ? -1 : index.null_counts.get(page);
    if (!(test instanceof Condition.Within within)) {
      return nulls != 0 || index.null_pages.get(page) || !StatisticsTrust.countsEveryNull(chunk);
    } else if (index.null_pages.get(page)) {
      // Some writers also flag a page whose bounds they have left out, as for one of NaN.
      return chunk.leaf().isRepeated() || nulls != rows;
    }
    byte[] min = bytesOf(index.min_values.get(page));
    byte[] max = bytesOf(index.max_values.get(page));
    return !StatisticsTrust.areBounds(chunk, min, max)
        || Bounds.overlap(chunk.leaf().type(), min, max, within);
  }

  private static byte[] bytesOf(ByteBuffer value) {
    var bytes = new byte[value.remaining()];
    value.get(value.position(), bytes);
    return bytes;
  }
}
