package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** What to fetch of one column chunk: the pages that hold wanted rows, or else all of it. */
final class ChunkPlan {
  /** What most writers cut pages at; only used to guess whether locating pages will save bytes. */
  private static final long USUAL_PAGE_BYTES = 1 << 20;

  private static final long USUAL_PAGE_ROWS = 20_000;
  private static final int INDEX_BYTES_A_PAGE = 10;

  private final ColumnMetaData column;
  private final Span chunk;
  private final Leaf leaf;
  private final Optional<Span> offsetIndex;

  /**
   * The leaves of a list or a map would have to skip the same rows, and their pages do not line up.
   */
  private final boolean hasFiller;

  private BitSet wantedRows = new BitSet();
  private @Nullable PageFinder finder;

  /** Empty while the pages are sought, and whenever the chunk is taken whole. */
  private List<Page> wantedPages = List.of();

  private Span dictionary;
  private boolean needsDictionary;

  ChunkPlan(Footer footer, RowGroup group, Leaf leaf) {
    ColumnChunk chunk = Footer.chunk(group, leaf);
    this.leaf = leaf;
    this.offsetIndex = footer.offsetIndexOf(chunk);
    this.hasFiller =
        leaf.isPlain()
            && chunk.meta_data.num_values == group.num_rows
            && (leaf.isNullable() || LeafTypes.bitsOfZero(leaf.type()).isPresent());
    this.column = chunk.meta_data;
    this.chunk = footer.spanOf(chunk);
    this.dictionary = Span.sized(this.chunk.start(), 0);
  }

  /** Looks for the pages of these rows, if that should save more than it costs. */
  void narrowTo(BitSet rows, FetchedBytes file, long mergeGapBytes) {
    wantedRows = rows;
    long rowCount = column.num_values;
    if (!hasFiller || file.held().contains(chunk)) {
      return;
    } else if (offsetIndex.isPresent()) {
      Span index = offsetIndex.get();
      long pageCount = Math.max(1, index.length() / INDEX_BYTES_A_PAGE);
      if (file.held().contains(index) || likelySaving(pageCount) > mergeGapBytes) {
        finder = new IndexedPages(index, chunk, rowCount);
      }
    } else if (likelySaving(likelyPageCount()) > 4 * mergeGapBytes) {
      finder =
          new WalkedPages(
              chunk, column.data_page_offset, rowCount, rows.length() - 1, mergeGapBytes);
    }
  }

  private long likelyPageCount() {
    long stated = countDataPages(stats -> true);
    long bySize = column.total_uncompressed_size / USUAL_PAGE_BYTES;
    return stated > 0 ? stated : Math.max(1, Math.max(bySize, column.num_values / USUAL_PAGE_ROWS));
  }

  /** The bytes that would hold no wanted row, if the chunk had this many pages of one size. */
  private long likelySaving(long pageCount) {
    int pageRows = (int) ((column.num_values + pageCount - 1) / pageCount);
    long rowsTouched = 0;
    for (int row = wantedRows.nextSetBit(0); row >= 0; ) {
      rowsTouched += pageRows;
      row =
          wantedRows.nextSetBit(
              (int) Math.min(Integer.MAX_VALUE, (row / pageRows + 1L) * pageRows));
    }
    return (long)
        ((double) chunk.length() * (1 - (double) rowsTouched / (double) column.num_values));
  }

  /** The bytes that finding the pages needs next; none once they are found. */
  List<Span> seekPages(FetchedBytes file) {
    if (finder == null) {
      return List.of();
    }
    List<Span> needed = finder.advance(file);
    if (needed.isEmpty()) {
      choose(finder.pages());
      finder = null;
    }
    return needed;
  }

  private void choose(List<Page> pages) {
    List<Page> wanted = new ArrayList<>();
    int next = wantedRows.nextSetBit(0);
    for (Page page : pages) {
      next =
          next >= 0 && next < page.rows().start()
              ? wantedRows.nextSetBit((int) page.rows().start())
              : next;
      if (next >= 0 && next < page.rows().end()) {
        wanted.add(page);
      }
    }
    if (wanted.isEmpty()
        || wanted.stream().mapToLong(p -> p.rows().length()).sum() == column.num_values) {
      return;
    }
    wantedPages = wanted;
    dictionary = new Span(chunk.start(), pages.get(0).bytes().start());
    // Dictionary-encoded pages come first. If that guess is wrong, their headers put it right.
    needsDictionary =
        column.encoding_stats == null
            || pages.indexOf(wanted.get(0)) < countDataPages(ChunkPlan::usesDictionary);
  }

  private static boolean usesDictionary(PageEncodingStats stats) {
    return stats.encoding == Encoding.PLAIN_DICTIONARY || stats.encoding == Encoding.RLE_DICTIONARY;
  }

  private long countDataPages(Predicate<PageEncodingStats> which) {
    return column.encoding_stats == null
        ? 0
        : column.encoding_stats.stream()
            .filter(stats -> stats.page_type != PageType.DICTIONARY_PAGE && which.test(stats))
            .mapToLong(stats -> stats.count)
            .sum();
  }

  /** The bytes that the excerpt takes from this chunk, as far as is known. */
  List<Span> spans() {
    if (wantedPages.isEmpty()) {
      return List.of(chunk);
    }
    List<Span> spans = new ArrayList<>(needsDictionary ? List.of(dictionary) : List.of());
    wantedPages.forEach(page -> spans.add(page.bytes()));
    return spans;
  }

  /** Checks the fetched pages' own headers against the plan, and widens it where they disagree. */
  void verify(FetchedBytes file) {
    for (Page page : wantedPages) {
      PageSummary head =
          PageSummary.at(page.bytes().start(), page.bytes().end(), file).orElse(null);
      if (head == null
          || head.length() != page.bytes().length()
          || head.rows() != page.rows().length()) {
        wantedPages = List.of();
        return;
      }
      needsDictionary |= head.needsDictionary();
    }
  }

  /** Describes the chunk where it lies if it is whole; otherwise writes it anew, with fillers. */
  ColumnChunk write(ExcerptWriter out) {
    var written = ExcerptWriter.describe(column);
    if (wantedPages.isEmpty()) {
      return ExcerptWriter.place(
          written, chunk, Math.max(0, column.data_page_offset - chunk.start()));
    }
    long start = out.position();
    if (needsDictionary) {
      out.copy(dictionary);
    }
    long dictionaryLength = out.position() - start;
    long row = 0;
    for (Page page : wantedPages) {
      out.fill(leaf, page.rows().start() - row);
      out.copy(page.bytes());
      row = page.rows().end();
    }
    out.fill(leaf, column.num_values - row);
    return ExcerptWriter.place(written, new Span(start, out.position()), dictionaryLength);
  }
}
