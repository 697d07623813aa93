package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the pages of a chunk that has no offset index, by going from header to header.
 *
 * <p>One round trip a page would be too slow. But a column's pages are much alike in size, so each
 * round also asks for a small window wherever one of the next headers should be. Only the exact
 * chain of headers is ever followed: a wrong guess costs a round, never a row.
 */
final class WalkedPages implements PageFinder {
  private static final int FIRST_WINDOW = 4 * 1024;

  /** Guesses in one round; the first rounds make fewer, since they know little. */
  private static final int MAX_GUESSES = 64;

  /** Pages that the guess of the next one's size is based on. */
  private static final int RECENT = 16;

  private final Leaf leaf;
  private final Span chunk;
  private final long firstDataPage;
  private final long valueCount;
  private final boolean holdsOnlyIndices;
  private final long mergeGapBytes;
  private final List<Page> pages = new ArrayList<>();
  private long rowCount;
  private long lastWantedRow;
  private long position;
  private long row;
  private int headerLength;

  /**
   * Some writers give a list's count of values as that of its rows, so a page must show otherwise.
   */
  private boolean countsRows;

  private boolean countsValues;

  WalkedPages(Chunk chunk, long lastWantedRow, long mergeGapBytes) {
    this.leaf = chunk.leaf();
    this.chunk = chunk.bytes();
    this.firstDataPage = chunk.column().data_page_offset;
    this.valueCount = chunk.column().num_values;
    this.holdsOnlyIndices = chunk.completeDictionary().isPresent();
    this.rowCount = chunk.rows();
    // Only the next page shows that a list's row has ended.
    this.lastWantedRow =
        leaf.isRepeated() ? Math.min(rowCount - 1, lastWantedRow + 1) : lastWantedRow;
    this.countsRows = !leaf.isRepeated() || chunk.column().num_values == rowCount;
    this.mergeGapBytes = mergeGapBytes;
    this.position = this.chunk.start();
  }

  @Override
  public List<Span> advance(FetchedBytes file) {
    while (row <= lastWantedRow || (!countsRows && position < chunk.end())) {
      Optional<PageSummary> head = PageSummary.at(position, chunk.end(), file);
      if (head.isEmpty()) {
        long held = file.held().reachFrom(position) - position;
        boolean seenEnough = held >= Math.min(PageSummary.MAX_BYTES, chunk.end() - position);
        return seenEnough ? giveUp() : nextWindows(held);
      } else if (!step(head.get())) {
        return giveUp();
      }
    }
    return countsRows ? List.of() : giveUp();
  }

  private boolean step(PageSummary head) {
    boolean tellsRows = head.rowsOf(leaf).isPresent();
    if (pages.isEmpty() && !tellsRows) {
      countsValues = true;
      rowCount = valueCount;
      lastWantedRow = valueCount - 1;
    }
    long rows = tellsRows == countsValues ? -1 : head.rowsOf(leaf).orElse(head.values());
    boolean isDictionary = head.values() < 0 && position == chunk.start();
    if (head.length() > chunk.end() - position
        || rows > rowCount - row
        || (rows <= 0 && !isDictionary)) {
      return false;
    }
    if (!isDictionary) {
      pages.add(new Page(Span.sized(position, head.length()), Span.sized(row, rows)));
      row += rows;
      countsRows |= countsValues || rows < head.values();
      headerLength = Math.max(headerLength, head.headerLength());
    }
    position += head.length();
    return true;
  }

  private List<Span> giveUp() {
    pages.clear();
    return List.of();
  }

  private List<Span> nextWindows(long heldOfHeader) {
    long window =
        Math.max(2L * heldOfHeader, pages.isEmpty() ? FIRST_WINDOW : 2L * headerLength + 256);
    List<Span> windows = new ArrayList<>(List.of(clip(position, position + window)));
    if (pages.isEmpty()) {
      // Pages of dictionary indices are small, so this often reaches past the first of them.
      double share = (double) (lastWantedRow + 1) / (double) rowCount;
      long upToRow = (long) (share * (double) (chunk.end() - firstDataPage));
      long reach =
          holdsOnlyIndices && upToRow <= 8 * mergeGapBytes
              ? upToRow
              : Math.min(upToRow, 2 * mergeGapBytes);
      windows.add(clip(firstDataPage, firstDataPage + window + reach));
      return List.copyOf(windows);
    }
    List<Page> alike = recentPagesLikeTheLast();
    int known = alike.size();
    double size = alike.stream().mapToLong(page -> page.bytes().length()).average().orElseThrow();
    double rows = alike.stream().mapToLong(page -> page.rows().length()).average().orElseThrow();
    double bytesARow = (double) (chunk.end() - position) / (double) (rowCount - row);
    long pagesAhead = (long) ((double) Math.max(0, lastWantedRow - row) / rows);
    if (size / rows < bytesARow / 2) {
      // These hold dictionary indices, and tell nothing of the far larger pages to come.
      return List.of(clip(position, position + window + 4 * (position - firstDataPage)));
    } else if (size <= 2.0 * (double) mergeGapBytes) {
      // Reading straight through is cheaper than one request a header.
      return List.of(
          clip(
              position,
              position
                  + (long) (size + bytesARow * (double) Math.max(0, lastWantedRow - row))
                  + window));
    }
    double squares =
        alike.stream().mapToDouble(p -> Math.pow((double) p.bytes().length() - size, 2)).sum();
    double spread = Math.max(Math.sqrt(squares / known), size * 0.004 / known);
    for (int ahead = 1; ahead <= Math.min(pagesAhead, Math.min(MAX_GUESSES, 8L * known)); ahead++) {
      // The variance of the sizes adds up, and so does the error of their mean.
      long margin = (long) (3 * spread * Math.sqrt(ahead + (double) ahead * ahead / known));
      if (margin > size / 8) {
        break;
      }
      long expected = position + (long) (ahead * size);
      windows.add(clip(expected - margin, expected + margin + window));
    }
    return List.copyOf(windows);
  }

  /** Page sizes jump where a writer gives up its dictionary. */
  private List<Page> recentPagesLikeTheLast() {
    long last = pages.getLast().bytes().length();
    return pages.subList(Math.max(0, pages.size() - RECENT), pages.size()).stream()
        .filter(page -> Math.abs(page.bytes().length() - last) <= last / 4)
        .toList();
  }

  private Span clip(long start, long end) {
    long first = Math.max(position, Math.min(chunk.end(), start));
    return new Span(first, Math.max(first, Math.min(chunk.end(), end)));
  }

  /**
   * Whether the pages do not tell their rows. Then it finds them all, and numbers values instead.
   */
  boolean countsValues() {
    return countsValues;
  }

  @Override
  public List<Page> pages() {
    return pages;
  }
}
