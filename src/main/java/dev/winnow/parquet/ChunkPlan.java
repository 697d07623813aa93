package dev.winnow.parquet;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What to fetch of one column chunk: the pages that hold wanted rows, or else all of it. */
final class ChunkPlan {
  /** What most writers cut pages at; only used to guess whether locating pages will save bytes. */
  private static final long USUAL_PAGE_BYTES = 1 << 20;

  private static final long USUAL_PAGE_ROWS = 20_000;
  private static final int INDEX_BYTES_A_PAGE = 10;

  /**
   * A chunk with cut pages is read once more, as a trial. That pays up to this many times the bytes
   * cut.
   */
  private static final int READ_OVER_CUT = 16;

  private final Chunk chunk;
  private final Span bytes;
  private BitSet wantedRows = new BitSet();
  private boolean mayCut;
  private @Nullable PageFinder finder;

  /** Empty while the pages are sought, and whenever the chunk is taken whole. */
  private List<Page> wantedPages = List.of();

  private PageCuts cuts = PageCuts.NONE;

  private long wantedValues;
  private Span dictionary;
  private boolean needsDictionary;

  ChunkPlan(Chunk chunk) {
    this.chunk = chunk;
    this.bytes = chunk.bytes();
    this.dictionary = Span.sized(bytes.start(), 0);
  }

  /** Looks for the pages of these rows, if that should save more than it costs. */
  void narrowTo(BitSet rows, FetchedBytes file, Skipping skipping) {
    wantedRows = rows;
    long mergeGapBytes = skipping.mergeGapBytes();
    mayCut = skipping.cutsPages() && PagePrefix.suits(chunk);
    Optional<Span> index = chunk.offsetIndex();
    if (!hasFiller() || file.held().contains(bytes)) {
      return;
    } else if (index.isPresent()) {
      long pageCount = Math.max(1, index.get().length() / INDEX_BYTES_A_PAGE);
      if (file.held().contains(index.get()) || likelySaving(pageCount) > mergeGapBytes) {
        finder = new IndexedPages(chunk);
      }
    } else if (likelySaving(likelyPageCount()) > 4 * mergeGapBytes) {
      var walk = new WalkedPages(chunk, rows.length() - 1, mergeGapBytes);
      finder = chunk.leaf().isRepeated() ? new CountedPages(chunk, walk, skipping.counter()) : walk;
    }
  }

  private boolean hasFiller() {
    Leaf leaf = chunk.leaf();
    // Empty bytes are no geometry.
    boolean mayBeGeometry =
        leaf.type().converted_type != ConvertedType.UTF8
            && leaf.type().type == Type.BYTE_ARRAY
            && !chunk.footer().typeMetadata().isEmpty();
    return !leaf.isInVariant()
        && (leaf.isRepeated() || chunk.column().num_values == chunk.rows())
        && (leaf.isNullable() || (LeafTypes.bitsOfZero(leaf.type()).isPresent() && !mayBeGeometry));
  }

  private long likelyPageCount() {
    long stated = chunk.countDataPages(encoding -> true);
    long bySize = chunk.column().total_uncompressed_size / USUAL_PAGE_BYTES;
    return stated > 0 ? stated : Math.max(1, Math.max(bySize, chunk.rows() / USUAL_PAGE_ROWS));
  }

  /** The bytes that would hold no wanted row, if the chunk had this many pages of one size. */
  private long likelySaving(long pageCount) {
    int pageRows = (int) ((chunk.rows() + pageCount - 1) / pageCount);
    long rowsTouched =
        RowSelection.blocksOf(wantedRows, pageRows)
            .map(first ->
                mayCut ? PageCuts.rowsKept(Span.sized(first, pageRows), wantedRows) : pageRows)
            .sum();
    return (long) ((double) bytes.length() * (1 - (double) rowsTouched / (double) chunk.rows()));
  }

  /** The bytes that finding the pages needs next; none once they are found. */
  List<Span> seekPages(FetchedBytes file) {
    if (finder == null) {
      return List.of();
    }
    List<Span> needed = finder.advance(file);
    if (needed.isEmpty()) {
      choose(finder.pages(), file);
      finder = null;
    }
    return needed;
  }

  private void choose(List<Page> pages, FetchedBytes file) {
    List<Page> wanted = new ArrayList<>();
    int next = wantedRows.nextSetBit(0);
    for (Page page : pages) {
      next =
          next >= 0 && next < page.firstRow() ? wantedRows.nextSetBit((int) page.firstRow()) : next;
      if (next >= 0 && next < page.rows().end()) {
        wanted.add(page);
      }
    }
    if (wanted.isEmpty()) {
      return;
    }
    wantedPages = wanted;
    dictionary = new Span(bytes.start(), pages.get(0).bytes().start());
    // Dictionary-encoded pages come first. If that guess is wrong, their headers put it right.
    long indexPages =
        chunk.column().encoding_stats == null
            ? pages.size()
            : chunk.countDataPages(Chunk::holdsIndices);
    needsDictionary = pages.indexOf(wanted.get(0)) < indexPages;
    if (mayCut) {
      List<Page> withIndices =
          pages.subList(0, (int) Math.max(0, Math.min(indexPages, pages.size())));
      cuts = PageCuts.of(dictionary, rowsIn(withIndices), wanted, wantedRows, file);
      if (bytesCut() * READ_OVER_CUT < Spans.of(spans()).size()) {
        takePagesWhole();
      }
    }
    if (bytesCut() == 0 && wanted.size() == pages.size() && rowsIn(wanted) == chunk.rows()) {
      takeWhole();
    }
  }

  long bytesCut() {
    return cuts.saving();
  }

  void takePagesWhole() {
    cuts = PageCuts.NONE;
  }

  private static long rowsIn(List<Page> pages) {
    return pages.stream().mapToLong(page -> page.rows().length()).sum();
  }

  boolean skipsPages() {
    return !wantedPages.isEmpty();
  }

  void takeWhole() {
    wantedPages = List.of();
    takePagesWhole();
  }

  /** The bytes that the excerpt takes from this chunk, as far as is known. */
  List<Span> spans() {
    if (!skipsPages()) {
      return List.of(bytes);
    }
    List<Span> spans = new ArrayList<>(needsDictionary ? List.of(dictionary) : List.of());
    wantedPages.forEach(page -> spans.add(page.bytes()));
    spans.replaceAll(page -> cuts.prefixOf(page).map(PagePrefix::bytes).orElse(page));
    return List.copyOf(spans);
  }

  /** Checks the fetched pages' own headers against the plan, and widens it where they disagree. */
  void verify(FetchedBytes file) {
    if (!cuts.suitTheirHeaders(file)) {
      takePagesWhole();
    }
    wantedValues = 0;
    for (Page page : wantedPages) {
      PageSummary head =
          PageSummary.at(page.bytes().start(), page.bytes().end(), file).orElse(null);
      long rows = page.rows().length();
      if (head == null
          || head.length() != page.bytes().length()
          || head.values() < rows
          || head.rowsOf(chunk.leaf()).orElse(rows) != rows) {
        takeWhole();
        return;
      }
      wantedValues += head.values();
      needsDictionary |= head.needsDictionary();
    }
  }

  /** Describes the chunk where it lies if it is whole; otherwise writes it anew, with fillers. */
  ColumnChunk write(ExcerptWriter out) {
    ColumnMetaData written = ExcerptWriter.describe(chunk.column());
    if (!skipsPages()) {
      return ExcerptWriter.place(
          written, out.locate(bytes), Math.max(0, chunk.column().data_page_offset - bytes.start()));
    }
    long start = out.position();
    if (needsDictionary) {
      write(dictionary, out);
    }
    long dictionaryLength = out.position() - start;
    long row = 0;
    for (Page page : wantedPages) {
      out.fill(chunk.leaf(), page.rows().start() - row);
      write(page.bytes(), out);
      row =
          page.rows().start()
              + cuts.prefixOf(page.bytes()).map(PagePrefix::values).orElse(page.rows().length());
    }
    out.fill(chunk.leaf(), chunk.rows() - row);
    written.setNum_values(wantedValues + chunk.rows() - rowsIn(wantedPages));
    return ExcerptWriter.place(written, new Span(start, out.position()), dictionaryLength);
  }

  private void write(Span page, ExcerptWriter out) {
    cuts.prefixOf(page)
        .ifPresentOrElse(prefix -> out.copy(prefix, chunk.column().codec), () -> out.copy(page));
  }
}
