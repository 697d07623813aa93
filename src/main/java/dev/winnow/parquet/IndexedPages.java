package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/**
 * Reads a chunk's pages off its offset index, if that accounts for the whole chunk. Such pages
 * start at rows.
 */
final class IndexedPages implements PageFinder {
  private final Chunk chunk;
  private List<Page> pages = List.of();

  IndexedPages(Chunk chunk) {
    this.chunk = chunk;
  }

  @Override
  public List<Span> advance(FetchedBytes file) {
    Span index = chunk.offsetIndex().orElseThrow();
    if (!file.held().contains(index)) {
      return List.of(index);
    }
    pages = read(chunk, file);
    return List.of();
  }

  /** The index must be held. Empty if it does not fit the chunk. */
  static List<Page> read(Chunk chunk, FetchedBytes file) {
    var index = new OffsetIndex();
    List<PageLocation> locations =
        Thrift.read(file.read(chunk.offsetIndex().orElseThrow()), index).isPresent()
            ? index.page_locations
            : List.of();
    Span bytes = chunk.bytes();
    List<Page> found = new ArrayList<>();
    for (int i = 0; i < locations.size(); i++) {
      PageLocation page = locations.get(i);
      boolean isLast = i == locations.size() - 1;
      long end = isLast ? bytes.end() : locations.get(i + 1).offset;
      long endRow = isLast ? chunk.rows() : locations.get(i + 1).first_row_index;
      if (page.offset < bytes.start()
          || page.compressed_page_size <= 0
          || end - page.offset != page.compressed_page_size
          || endRow <= page.first_row_index
          || (i == 0 && page.first_row_index != 0)) {
        return List.of();
      }
      found.add(new Page(new Span(page.offset, end), new Span(page.first_row_index, endRow)));
    }
    return List.copyOf(found);
  }

  @Override
  public List<Page> pages() {
    return pages;
  }
}
