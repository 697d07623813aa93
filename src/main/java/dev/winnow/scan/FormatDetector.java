package dev.winnow.scan;

import dev.winnow.csv.CsvFile;
import dev.winnow.csv.TextFiles;
import dev.winnow.csv.Unpacker;
import dev.winnow.io.CostModel;
import dev.winnow.io.Fetcher;
import dev.winnow.io.LocalCopy;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.parquet.Footer;
import dev.winnow.relation.SchemaCache;
import dev.winnow.support.FileFailure;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Fetches enough of a file to tell its format and columns: a Parquet file's footer, or a CSV file.
 */
final class FormatDetector {
  private static final int PEEK_BYTES = 512 * 1024;

  /** In a larger file, a probe may save much of what the columns would cost. */
  private static final long LARGEST_TAKEN_WHOLE = 1 << 20;

  private static final int FIRST_BYTES = 32 * 1024;

  private final Fetcher fetcher;
  private final CpuLimiter cpu;
  private final SchemaCache schemas;
  private final TextFiles textFiles;
  private final long enoughRows;

  /** {@code enoughRows} lets a text file be read only as far as that many rows. */
  FormatDetector(
      Fetcher fetcher, CpuLimiter cpu, SchemaCache schemas, TextFiles textFiles, long enoughRows) {
    this.fetcher = fetcher;
    this.cpu = cpu;
    this.schemas = schemas;
    this.textFiles = textFiles;
    this.enoughRows = enoughRows;
  }

  /**
   * Fetches a Parquet file's tail or another's first bytes, which also opens connections and
   * follows the link. It never waits for space.
   */
  boolean prefetch(LocalCopy copy, FormatHint hint) {
    return copy.file().held().isEmpty()
        && copy.size() > 0
        && !fetcher.hints().rangesIgnored()
        && !fetcher.isCapped()
        && copy.tryFetch(
            Spans.of(
                hint == FormatHint.PARQUET
                    ? tailOf(copy)
                    : new Span(0, Math.min(copy.size(), FIRST_BYTES))));
  }

  FileContent detect(LocalCopy copy, FormatHint hint) {
    if (hint == FormatHint.UNREADABLE) {
      throw FileFailure.damaged(
          "it is neither Parquet nor CSV. Leave it out with --exclude; `winnow download` saves such"
              + " files as they are");
    }
    if (fetcher.isCapped()) {
      copy.reserve(copy.size());
    }
    if (copy.size() > 0
        && (hint == FormatHint.PARQUET || (hint == FormatHint.UNKNOWN && startsAsParquet(copy)))) {
      return isStoredPacked(copy) ? readWhole(copy, FormatHint.PARQUET) : readFooter(copy);
    }
    Optional<FileContent.Csv> start = firstRows(copy, hint, enoughRows);
    start.ifPresent(csv -> copy.replaceWith(csv.file()));
    return start.isPresent() ? start.get() : readWhole(copy, hint);
  }

  private FileContent readWhole(LocalCopy copy, FormatHint hint) {
    copy.reserve(copy.size() + unpackedBytes(copy, hint));
    copy.fetchWhole();
    while (!cpu.run(() -> tryToUnpack(copy, hint))) {
      copy.reserve(unpackedBytes(copy, hint));
    }
    Path plain = copy.file().path();
    return hint == FormatHint.PARQUET || TextFiles.isParquet(plain)
        ? readFooter(copy)
        : textContentOf(copy);
  }

  private long unpackedBytes(LocalCopy copy, FormatHint hint) {
    return hint == FormatHint.PACKED ? fetcher.hints().unpackedBytes(copy.size()) : 0;
  }

  /** False if it needs more space: other files have meanwhile turned out to unpack further. */
  private boolean tryToUnpack(LocalCopy copy, FormatHint hint) {
    if (hint == FormatHint.PACKED && !copy.tryToReserve(unpackedBytes(copy, hint))) {
      return false;
    }
    long packed = copy.size();
    copy.replaceWith(textFiles.plain(copy.file().path()));
    if (hint == FormatHint.PACKED) {
      fetcher.hints().recordUnpacked(packed, copy.size());
    }
    return true;
  }

  /** The start of a large text file, if that holds more than this many rows. */
  Optional<FileContent.Csv> firstRows(LocalCopy copy, FormatHint hint, long count) {
    boolean isText = hint == FormatHint.TEXT || hint == FormatHint.PACKED;
    if (count > PEEK_BYTES / 100 || copy.size() < 2 * PEEK_BYTES || !isText) {
      return Optional.empty();
    }
    var start = new Span(0, PEEK_BYTES);
    copy.fetch(Spans.of(start));
    return textFiles.firstRows(copy.file().read(start), count).map(FileContent.Csv::of);
  }

  private FileContent textContentOf(LocalCopy copy) {
    Optional<CsvFile> csv = textFiles.open(copy.file().path(), name -> false);
    csv.ifPresent(opened -> copy.replaceWith(opened.path()));
    return csv.<FileContent>map(FileContent.Csv::of).orElse(new FileContent.Blank());
  }

  /**
   * As with {@code Content-Encoding: gzip}. Its first bytes are fetched only if it does not end as
   * Parquet does.
   */
  private boolean isStoredPacked(LocalCopy copy) {
    fetchTail(copy);
    if (Footer.isMagic(copy.file().read(new Span(Math.max(0, copy.size() - 4), copy.size())))) {
      return false;
    }
    return Unpacker.isPacked(firstBytes(copy));
  }

  private void fetchTail(LocalCopy copy) {
    if (!copy.file().held().contains(new Span(Math.max(0, copy.size() - 8), copy.size()))) {
      copy.fetch(Spans.of(tailOf(copy)));
    }
  }

  private static boolean startsAsParquet(LocalCopy copy) {
    return Footer.isMagic(firstBytes(copy));
  }

  private static byte[] firstBytes(LocalCopy copy) {
    var magic = new Span(0, Math.min(4, copy.size()));
    copy.fetch(Spans.of(magic));
    return copy.file().read(magic);
  }

  /** A file that is cheaper to take whole than by its tail and then its columns is taken whole. */
  private Span tailOf(LocalCopy copy) {
    long size = copy.size();
    var tail = new Span(Math.max(0, size - fetcher.hints().tailBytes(size)), size);
    CostModel costs = fetcher.costs();
    long columns = costs.costOf(fetcher.hints().likelyNeeded(size), Spans.of(tail));
    // The threshold varies by file, so that near the break-even point both ways are in use. With
    // one threshold, all files would swing between exhausting the link and exhausting the
    // connections.
    double wholeFileBias = 0.4 + 0.1 * (double) (copy.fileNumber() * 3 % 8);
    boolean whole =
        size <= LARGEST_TAKEN_WHOLE
            && (double) size
                <= (double) tail.length()
                    + Math.max(
                        (double) costs.mergeGapBytes() / 2, wholeFileBias * (double) columns);
    return whole ? new Span(0, size) : tail;
  }

  private FileContent readFooter(LocalCopy copy) {
    fetchTail(copy);
    Span location = Footer.locate(copy.file(), copy.size());
    copy.reserveFooter(location.length());
    copy.reserve(location.length());
    copy.fetch(Spans.of(location));
    return cpu.run(() -> parseFooter(copy, location));
  }

  private FileContent parseFooter(LocalCopy copy, Span location) {
    var footer = new Footer(copy.file(), location);
    // Page indexes lie just before the footer; short ones are worth taking along.
    long indexBytes = location.start() - footer.indexStart();
    fetcher
        .hints()
        .recordTail(
            copy.size()
                - location.start()
                + (indexBytes <= fetcher.costs().mergeGapBytes() / 4 ? indexBytes : 0));
    return new FileContent.Parquet(footer, schemas.schemaOf(footer));
  }
}
