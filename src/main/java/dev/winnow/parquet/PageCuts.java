package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The pages of one chunk that are cut short, by the span of the whole page. */
record PageCuts(Map<Span, PagePrefix> prefixes) {
  static final PageCuts NONE = new PageCuts(Map.of());

  /**
   * Writers add to a dictionary as they go, so the first rows need no more entries than they are.
   * DuckDB refuses an index past a dictionary's end.
   *
   * @param rowsWithDictionary how many of the chunk's first rows are stored as indices
   */
  static PageCuts of(
      Span dictionary,
      long rowsWithDictionary,
      List<Page> pages,
      BitSet wantedRows,
      FetchedBytes file) {
    Map<Span, PagePrefix> prefixes = new HashMap<>();
    long entries = rowsKept(new Span(0, rowsWithDictionary), wantedRows);
    PageSummary.at(dictionary.start(), dictionary.end(), file)
        .filter(head ->
            entries > 0
                && head.length() == dictionary.length()
                && head.header().isSetDictionary_page_header())
        .map(head ->
            prefixOf(dictionary, head.header().dictionary_page_header.num_values, entries, file))
        .filter(prefix -> prefix.saving() > 0)
        .ifPresent(prefix -> prefixes.put(dictionary, prefix));
    for (Page page : pages) {
      PagePrefix prefix =
          prefixOf(page.bytes(), page.rows().length(), rowsKept(page.rows(), wantedRows), file);
      // A later row's index could lie past the end of the cut dictionary.
      if (prefix.saving() > 0 || prefixes.containsKey(dictionary)) {
        prefixes.put(page.bytes(), prefix);
      }
    }
    return new PageCuts(prefixes);
  }

  /** How many of these rows there are up to the last one that is wanted. */
  static long rowsKept(Span rows, BitSet wanted) {
    return wanted.previousSetBit((int) Math.min(Integer.MAX_VALUE, rows.end() - 1))
        + 1
        - rows.start();
  }

  private static PagePrefix prefixOf(Span page, long values, long kept, FetchedBytes file) {
    return file.held().contains(page)
        ? new PagePrefix(page, Math.min(kept, values), page)
        : PagePrefix.of(page, values, Math.min(kept, values));
  }

  Optional<PagePrefix> prefixOf(Span page) {
    return Optional.ofNullable(prefixes.get(page));
  }

  long saving() {
    return prefixes.values().stream().mapToLong(PagePrefix::saving).sum();
  }

  boolean suitTheirHeaders(FetchedBytes file) {
    return prefixes.values().stream().allMatch(prefix -> prefix.suitsItsHeader(file));
  }
}
