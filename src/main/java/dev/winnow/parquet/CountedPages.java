package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;

/**
 * Finds the pages of a list that has no offset index. A version 1 page does not tell its rows, but
 * it starts with its repetition levels. So only that much of each page is fetched, and DuckDB
 * counts the rows in it.
 */
final class CountedPages implements PageFinder {
  /** Bounds the memory for one chunk's levels. */
  private static final int MAX_LEVEL_BYTES = 16 << 20;

  /** Zstandard gives nothing of a block until it has all of it. */
  private static final int ZSTD_BLOCK_BYTES = 128 << 10;

  private static final int SLACK_BYTES = 1024;

  private final Chunk chunk;
  private final WalkedPages walk;
  private final NullCounter counter;
  private final Map<Page, byte[]> levels = new HashMap<>();
  private long levelBytes;
  private List<Page> pages = List.of();

  CountedPages(Chunk chunk, WalkedPages walk, NullCounter counter) {
    this.chunk = chunk;
    this.walk = walk;
    this.counter = counter;
  }

  @Override
  public List<Span> advance(FetchedBytes file) {
    List<Span> headers = walk.advance(file);
    if (walk.countsValues()
        && (!Codecs.knows(chunk.column().codec) || file.held().contains(chunk.bytes()))) {
      return List.of();
    } else if (!headers.isEmpty()) {
      return headers;
    } else if (!walk.countsValues()) {
      pages = walk.pages();
      return List.of();
    }
    List<Span> needed = new ArrayList<>();
    for (Page page : walk.pages()) {
      Span bytes = page.bytes();
      long held = Math.min(bytes.end(), file.held().reachFrom(bytes.start())) - bytes.start();
      long likely = Math.min(bytes.length(), likelyBytesOfLevels(page));
      if (levels.containsKey(page)
          || (held >= likely && readLevels(page, Span.sized(bytes.start(), held), file))) {
        continue;
      } else if (held == bytes.length()) {
        return List.of();
      }
      needed.add(
          Span.sized(bytes.start(), held < likely ? likely : Math.min(bytes.length(), 4 * held)));
    }
    if (needed.isEmpty() && !walk.pages().isEmpty()) {
      pages = countRows(walk.pages());
    }
    return List.copyOf(needed);
  }

  /** Levels take a few bytes a row where they form runs, and else a few bits a value. */
  private long likelyBytesOfLevels(Page page) {
    ColumnMetaData column = chunk.column();
    long values = page.rows().length();
    double rows = (double) values * (double) chunk.rows() / (double) column.num_values;
    double plain = Math.min(5 * rows, (double) values * chunk.leaf().repetition() / Byte.SIZE);
    double ratio = (double) column.total_compressed_size / (double) column.total_uncompressed_size;
    return SLACK_BYTES
        + (long)
            (column.codec == CompressionCodec.ZSTD
                ? 1.25 * Math.min(1, ratio) * (plain + ZSTD_BLOCK_BYTES)
                : 1.125 * plain);
  }

  /** False unless these first bytes of the page hold all its repetition levels. */
  private boolean readLevels(Page page, Span start, FetchedBytes file) {
    PageSummary head = PageSummary.at(start.start(), start.end(), file).orElse(null);
    if (head == null || head.header().data_page_header.repetition_level_encoding != Encoding.RLE) {
      return false;
    }
    long body = start.start() + head.headerLength();
    byte[] stored = file.read(new Span(body, Math.min(start.end(), body + MAX_LEVEL_BYTES)));
    try (InputStream plain = Codecs.open(chunk.column().codec, stored)) {
      int length =
          ByteBuffer.wrap(plain.readNBytes(Integer.BYTES)).order(ByteOrder.LITTLE_ENDIAN).getInt();
      byte[] runs = plain.readNBytes((int) Math.min(length, MAX_LEVEL_BYTES - levelBytes));
      if (runs.length == length) {
        levels.put(page, runs);
        levelBytes += length;
      }
      return runs.length == length;
    } catch (IOException | RuntimeException cutShort) {
      return false;
    }
  }

  /** Empty unless the rows add up to the row group's. */
  private List<Page> countRows(List<Page> byValues) {
    var file = new LevelsFile(chunk.leaf().repetition());
    SortedSet<Long> firstAndLast = new TreeSet<>();
    for (Page page : byValues) {
      file.addPage(Objects.requireNonNull(levels.remove(page)), (int) page.rows().length());
      firstAndLast.addAll(List.of(page.rows().start(), page.rows().end() - 1));
    }
    Map<Long, Long> starts = counter.countUpTo(file.finish(), firstAndLast);
    List<Page> byRows = new ArrayList<>();
    long row = 0;
    for (Page page : byValues) {
      Span values = page.rows();
      long atFirst = starts.getOrDefault(values.start(), 0L);
      long rows = atFirst + (values.length() > 1 ? starts.getOrDefault(values.end() - 1, 0L) : 0);
      byRows.add(new Page(page.bytes(), Span.sized(row, rows), atFirst == 0));
      row += rows;
    }
    return row == chunk.rows() && !byRows.get(0).continuesARow() ? byRows : List.of();
  }

  @Override
  public List<Page> pages() {
    return pages;
  }
}
