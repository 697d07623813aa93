package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.util.List;

/** Finds a chunk's data pages. It says which bytes it needs, and the caller fetches them. */
interface PageFinder {
  /** Goes as far as the held bytes allow, and returns those to fetch next; none once it is done. */
  List<Span> advance(FetchedBytes file);

  /** The first pages, at least up to the last wanted row; empty if they could not be found. */
  List<Page> pages();
}
