package dev.winnow.scan;

import dev.winnow.csv.TextFiles;
import dev.winnow.io.CostModel;
import dev.winnow.io.ScratchBudget;
import dev.winnow.io.SparseFile;
import dev.winnow.model.ByteSource;
import dev.winnow.model.FileId;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.parquet.Footer;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One source file on its way in: its local copy, and the scratch space that it holds. */
public final class Transfer implements ByteSource.Sink, AutoCloseable {
  /** A parsed footer takes several times its length in the heap, which is dearer than disk. */
  private static final int FOOTER_WEIGHT = 128;

  /** Bounds how many tiny files wait to be staged. */
  private static final long LEAST_SHARE = 1 << 20;

  private static final int USUAL_GZIP_RATIO = 5;
  private static final int PEEK_BYTES = 512 * 1024;

  /** In a larger file, a probe may save much of what the columns would cost. */
  private static final long LARGEST_TAKEN_WHOLE = 1 << 20;

  private static final int SAMPLED_ROWS = 100;
  private static final int FIRST_BYTES = 32 * 1024;

  private final Workshop shop;
  private final SourceFile file;
  private final FormatHint named;
  private final ByteSource source;
  private final long priority;
  private final ScratchBudget.Share share;
  private SparseFile sparseFile;
  private long size;
  private long baseShare = LEAST_SHARE;
  private @Nullable FileContent content;
  private @Nullable RuntimeException failure;

  Transfer(Workshop shop, SourceFile file, long priority) {
    this.shop = shop;
    this.file = file;
    this.named = FormatHint.of(file.extension());
    this.source = file.bytes().get();
    this.priority = priority;
    this.share = shop.budget.new Share();
    this.size = file.size();
    this.sparseFile = new SparseFile(shop.session.newScratchFile(), size);
  }

  SourceFile file() {
    return file;
  }

  ByteSource source() {
    return source;
  }

  SparseFile sparseFile() {
    return sparseFile;
  }

  /** What DuckDB reads. */
  synchronized Path localFile() {
    return content instanceof FileContent.Csv csv ? csv.file() : sparseFile.path();
  }

  boolean isWhole() {
    return sparseFile.held().contains(new Span(0, size));
  }

  /**
   * While the plan is being made, fetches a Parquet file's tail or another's first bytes, which
   * also opens connections and follows the link. It never waits for space.
   */
  synchronized void start() {
    if (failure == null
        && sparseFile.held().isEmpty()
        && size > 0
        && !shop.hints.rangesIgnored()
        && !shop.isCapped()) {
      remembering(
          () ->
              tryFetch(
                  Spans.of(
                      named == FormatHint.PARQUET
                          ? tail()
                          : new Span(0, Math.min(size, FIRST_BYTES)))));
    }
  }

  /** Enough of the file to tell its columns. What is fetched for it is not fetched again. */
  synchronized FileContent sample() {
    return content != null
        ? content
        : remembering(() -> firstRows(SAMPLED_ROWS)).orElseGet(this::open);
  }

  /** Finds out what the file is. */
  public synchronized FileContent open() {
    if (content == null) {
      content = remembering(this::identify);
    }
    return content;
  }

  /** The sample and the file's own reader share one failure, and so one round of retries. */
  private <T> T remembering(Supplier<T> step) {
    if (failure != null) {
      throw failure;
    }
    try {
      return step.get();
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  private FileContent identify() {
    if (named == FormatHint.UNREADABLE) {
      throw FileFailure.damaged(
          "it is neither Parquet nor CSV. `winnow download` saves such files as they are");
    }
    if (shop.isCapped()) {
      reserve(size);
    }
    if (size > 0
        && (named == FormatHint.PARQUET || (named == FormatHint.UNKNOWN && startsAsParquet()))) {
      return readFooter();
    }
    Optional<FileContent> start = firstRows(shop.enoughRows);
    if (start.isPresent()) {
      return start.get();
    }
    reserve(named == FormatHint.PACKED ? size * (1 + USUAL_GZIP_RATIO) : size);
    fetchWhole();
    replaceWith(shop.compute(() -> shop.textFiles.plain(sparseFile.path())));
    share.resize(LEAST_SHARE + size);
    if (named == FormatHint.PARQUET || TextFiles.isParquet(sparseFile.path())) {
      return readFooter();
    }
    return textContentOf(sparseFile.path());
  }

  /** The start of a large text file, if that holds more than this many rows. */
  private Optional<FileContent> firstRows(long count) {
    boolean isText = named == FormatHint.TEXT || named == FormatHint.PACKED;
    if (count > PEEK_BYTES / 100 || size < 2 * PEEK_BYTES || !isText) {
      return Optional.empty();
    }
    var start = new Span(0, PEEK_BYTES);
    fetch(Spans.of(start));
    return shop.textFiles
        .firstRows(sparseFile.read(start), count)
        .map(shop.textFiles::plain)
        .map(this::textContentOf);
  }

  private FileContent textContentOf(Path plain) {
    return shop.textFiles
        .formatOf(plain)
        .<FileContent>map(format -> new FileContent.Csv(plain, format.requireHeader()))
        .orElse(new FileContent.Blank());
  }

  private boolean startsAsParquet() {
    var magic = new Span(0, Math.min(4, size));
    fetch(Spans.of(magic));
    return Footer.isMagic(sparseFile.read(magic));
  }

  private void replaceWith(Path plain) {
    if (!plain.equals(sparseFile.path())) {
      sparseFile.close();
      Disk.delete(sparseFile.path());
      size = Disk.size(plain);
      sparseFile = new SparseFile(plain, size);
    }
  }

  /** A file that is cheaper to take whole than by its tail and then its columns is taken whole. */
  private Span tail() {
    var tail = new Span(Math.max(0, size - shop.hints.tailBytes()), size);
    CostModel costs = shop.costs();
    long columns = costs.costOf(shop.hints.likelyNeeded(size), Spans.of(tail));
    // Near the break-even point files go both ways, which uses the link and the connections alike.
    // If all went one way, they would swing from exhausting the one to exhausting the other.
    double wholeFileBias = 0.4 + 0.1 * (double) (priority * 3 % 8);
    boolean whole =
        size <= LARGEST_TAKEN_WHOLE
            && (double) size
                <= (double) tail.length()
                    + Math.max(
                        (double) costs.mergeGapBytes() / 2, wholeFileBias * (double) columns);
    return whole ? new Span(0, size) : tail;
  }

  private FileContent readFooter() {
    if (!sparseFile.held().contains(size - 1)) {
      fetch(Spans.of(tail()));
    }
    Span location = Footer.locate(sparseFile, size);
    baseShare += location.length() * FOOTER_WEIGHT;
    reserve(0);
    fetch(Spans.of(location));
    return shop.compute(() -> parseFooter(location));
  }

  private FileContent parseFooter(Span location) {
    var footer = new Footer(sparseFile, location);
    // Offset indexes lie just before the footer; short ones are worth taking along.
    long indexBytes = location.start() - footer.indexStart();
    shop.hints.recordTail(
        size
            - location.start()
            + (indexBytes <= shop.costs().mergeGapBytes() / 4 ? indexBytes : 0));
    return new FileContent.Parquet(footer, shop.schemaOf(footer));
  }

  /** Waits until there is scratch space for this many bytes beyond those that are held. */
  void reserve(long bytes) {
    share.growTo(baseShare + sparseFile.held().size() + bytes);
  }

  /** Gives back what was reserved and not needed, and leaves the local copy for DuckDB. */
  void finish() {
    sparseFile.close();
    share.resize(LEAST_SHARE + sparseFile.held().size());
  }

  void fetch(Spans wanted) {
    if (!wanted.minus(sparseFile.held()).isEmpty()
        && (shop.hints.rangesIgnored() || !tryFetch(wanted))) {
      reserve(size);
      fetchWhole();
    }
  }

  private void fetchWhole() {
    if (file.id().size() == FileId.UNKNOWN_SIZE && sparseFile.held().isEmpty()) {
      sparseFile.markFetched(source.read(List.of(new Span(0, 1)), priority, this));
      size = sparseFile.length();
    }
    Spans all = Spans.of(new Span(0, size));
    while (!isWhole()) {
      // Asking for all at once also suits a server that does honour ranges after all.
      boolean atOnce = shop.hints.rangesIgnored();
      sparseFile.markFetched(
          source.read(
              atOnce ? all.list() : shop.costs().requests(all, sparseFile.held()), priority, this));
    }
  }

  /** False if the server sent the whole file instead, and there was no room for it. */
  private boolean tryFetch(Spans wanted) {
    shop.requireWanted();
    List<Span> requests = shop.costs().requests(wanted, sparseFile.held());
    if (!requests.isEmpty()) {
      Spans written = source.read(requests, priority, this);
      sparseFile.markFetched(written);
      if (!written.equals(Spans.of(requests))) {
        shop.hints.recordRangeIgnored();
      }
    }
    return wanted.minus(sparseFile.held()).isEmpty();
  }

  @Override
  public void write(long offset, ByteBuffer bytes) {
    shop.requireWanted();
    sparseFile.write(offset, bytes);
  }

  @Override
  public boolean acceptsWholeFile() {
    return share.tryGrowTo(size);
  }

  /** Stops counting the space that it holds, until it next reserves some. */
  void setAside() {
    share.resize(0);
  }

  /** Never fails: whatever stays is deleted with the scratch folder. */
  @Override
  public void close() {
    try {
      sparseFile.close();
      Disk.delete(sparseFile.path());
    } catch (UncheckedIOException e) {
      shop.session.detail("could not delete a scratch file: " + e.getMessage());
    } finally {
      share.resize(0);
    }
  }
}
