package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/** Reads a chunk's pages off its offset index, if that accounts for the whole chunk. */
final class IndexedPages implements PageFinder {
  private final Span index;
  private final Span chunk;
  private final long rowCount;
  private List<Page> pages = List.of();

  IndexedPages(Span index, Span chunk, long rowCount) {
    this.index = index;
    this.chunk = chunk;
    this.rowCount = rowCount;
  }

  @Override
  public List<Span> advance(FetchedBytes file) {
    if (!file.held().contains(index)) {
      return List.of(index);
    }
    var parsed = new OffsetIndex();
    if (Thrift.read(file.read(index), parsed).isPresent()) {
      pages = pagesOf(parsed.page_locations);
    }
    return List.of();
  }

  private List<Page> pagesOf(List<PageLocation> locations) {
    List<Page> found = new ArrayList<>();
    for (int i = 0; i < locations.size(); i++) {
      PageLocation page = locations.get(i);
      boolean isLast = i == locations.size() - 1;
      long end = isLast ? chunk.end() : locations.get(i + 1).offset;
      long endRow = isLast ? rowCount : locations.get(i + 1).first_row_index;
      if (page.offset < chunk.start()
          || page.compressed_page_size <= 0
          || end - page.offset != page.compressed_page_size
          || endRow <= page.first_row_index
          || (i == 0 && page.first_row_index != 0)) {
        return List.of();
      }
      found.add(new Page(new Span(page.offset, end), new Span(page.first_row_index, endRow)));
    }
    return found;
  }

  @Override
  public List<Page> pages() {
    return pages;
  }
}
