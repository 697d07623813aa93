package dev.winnow.pull;

import java.util.Optional;
import dev.winnow.parquet.CostModel;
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
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One source file on its way in: its local copy, and the scratch space that it holds. */
final class Transfer implements ByteSource.Sink, AutoCloseable {
  /** A parsed footer takes several times its length in the heap, which is dearer than disk. */
  private static final int FOOTER_WEIGHT = 128;

  /** Bounds how many tiny files wait to be staged. */
  private static final long LEAST_SHARE = 1 << 20;

  private static final int USUAL_GZIP_RATIO = 5;
  private static final int PEEK_BYTES = 512 * 1024;

  /** In a larger file, a probe may save much of what the columns would cost. */
  private static final long LARGEST_TAKEN_WHOLE = 1 << 20;

  private final Workshop shop;
  private final SourceFile file;
  private final ByteSource source;
  private final long rank;
  private final Budget.Share share;
  private Mirror mirror;
  private long size;
  private long baseShare = LEAST_SHARE;
  private @Nullable Content content;
  private @Nullable RuntimeException failure;

  Transfer(Workshop shop, SourceFile file, long rank) {
    this.shop = shop;
    this.file = file;
    this.source = file.bytes().get();
    this.rank = rank;
    this.share = shop.budget.new Share();
    this.size = file.size();
    this.mirror = new Mirror(shop.session.newScratchFile(), size);
  }

  SourceFile file() {
    return file;
  }

  ByteSource source() {
    return source;
  }

  Mirror mirror() {
    return mirror;
  }

  boolean isWhole() {
    return mirror.held().contains(new Span(0, size));
  }

  /** Fetches a Parquet file's tail while the plan is being made. It never waits for space. */
  synchronized void start() {
    if (content == null
        && failure == null
        && isNamedParquet()
        && size > 0
        && !shop.habits.rangesIgnored()
        && !shop.isCapped()) {
      try {
        tryFetch(Spans.of(tail()));
      } catch (RuntimeException e) {
        failure = e;
      }
    }
  }

  /** Finds out what the file is. The sample and the file's own reader share one outcome. */
  synchronized Content open() {
    if (failure != null) {
      throw failure;
    }
    try {
      content = content == null ? identify() : content;
      return content;
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  private Content identify() {
    String extension = extension();
    if (extension.matches(
        ".*\\.(zip|7z|tar|tgz|zst|bz2|xz|(geo|nd)?jsonl?|xml|html?|md|pdf|xlsx?|docx?)(\\.gz)?")) {
      throw FileFailure.damaged(
          "it is neither Parquet nor CSV. `winnow download` saves such files as they are");
    }
    if (shop.isCapped()) {
      reserve(size);
    }
    if (size > 0
        && (isNamedParquet()
            || (!extension.matches(".*\\.([ctp]sv|txt|gz)") && startsAsParquet()))) {
      return readFooter();
    }
    if (!takeFirstRows()) {
      reserve(extension.endsWith(".gz") ? size * (1 + USUAL_GZIP_RATIO) : size);
      fetchWhole();
    }
    replaceWith(shop.compute(() -> shop.textFiles.plain(mirror.path())));
    share.resize(LEAST_SHARE + size);
    if (isNamedParquet() || TextFiles.isParquet(mirror.path())) {
      return readFooter();
    }
    Path plain = mirror.path();
    return shop.textFiles
        .formatOf(plain)
        .<Content>map(format -> new Content.Csv(plain, format))
        .orElse(new Content.Blank());
  }

  /** For a preview: whether the start of a text file holds enough rows, and now stands for it. */
  private boolean takeFirstRows() {
    if (shop.enoughRows > PEEK_BYTES / 100 || size < 2 * PEEK_BYTES) {
      return false;
    }
    var start = new Span(0, PEEK_BYTES);
    fetch(Spans.of(start));
    Optional<Path> rows = shop.textFiles.firstRows(mirror.read(start), shop.enoughRows);
    rows.ifPresent(this::replaceWith);
    return rows.isPresent();
  }

  private String extension() {
    return "." + file.extension().toLowerCase(Locale.ROOT);
  }

  private boolean isNamedParquet() {
    return extension().matches(".*\\.(parquet|parq|pq)");
  }

  private boolean startsAsParquet() {
    var magic = new Span(0, Math.min(4, size));
    fetch(Spans.of(magic));
    return Footer.isMagic(mirror.read(magic));
  }

  private void replaceWith(Path plain) {
    if (!plain.equals(mirror.path())) {
      mirror.close();
      Disk.delete(mirror.path());
      size = Disk.size(plain);
      mirror = new Mirror(plain, size);
    }
  }

  /** A file that is cheaper to take whole than by its tail and then its columns is taken whole. */
  private Span tail() {
    var tail = new Span(Math.max(0, size - shop.habits.tailBytes()), size);
    CostModel costs = shop.costs();
    long columns = Math.max(costs.requestBytes(), costs.costOf(shop.habits.likelyNeeded(size), Spans.of(tail)));
    boolean whole = size <= LARGEST_TAKEN_WHOLE && size <= tail.length() + columns;
    return whole ? new Span(0, size) : tail;
  }

  private Content readFooter() {
    if (mirror.held().isEmpty() || !mirror.held().contains(size - 1)) {
      fetch(Spans.of(tail()));
    }
    Span location = Footer.locate(mirror, size);
    baseShare += location.length() * FOOTER_WEIGHT;
    reserve(0);
    fetch(Spans.of(location));
    return shop.compute(() -> parseFooter(location));
  }

  private Content parseFooter(Span location) {
    var footer = new Footer(mirror, location);
    // Offset indexes lie just before the footer; short ones are worth taking along.
    long indexBytes = location.start() - footer.indexStart();
    shop.habits.sawTail(
        size - location.start() + (indexBytes <= shop.costs().requestBytes() / 4 ? indexBytes : 0));
    return new Content.Parquet(footer, shop.schemaOf(footer));
  }

  /** Waits until there is scratch space for this many bytes beyond those that are held. */
  void reserve(long bytes) {
    share.growTo(baseShare + mirror.held().size() + bytes);
  }

  /** Gives back what was reserved and not needed, and leaves the local copy for DuckDB. */
  void finish() {
    mirror.close();
    share.resize(LEAST_SHARE + mirror.held().size());
  }

  void fetch(Spans wanted) {
    if (!wanted.minus(mirror.held()).isEmpty()
        && (shop.habits.rangesIgnored() || !tryFetch(wanted))) {
      reserve(size);
      fetchWhole();
    }
  }

  private void fetchWhole() {
    if (file.id().size() == FileId.UNKNOWN_SIZE && mirror.held().isEmpty()) {
      mirror.nowHolds(source.read(List.of(new Span(0, 1)), rank, this));
      size = mirror.length();
    }
    Spans all = Spans.of(new Span(0, size));
    while (!isWhole()) {
      // Asking for all at once also suits a server that does honour ranges after all.
      boolean atOnce = shop.habits.rangesIgnored();
      mirror.nowHolds(
          source.read(atOnce ? all.list() : shop.costs().requests(all, mirror.held()), rank, this));
    }
  }

  /** False if the server sent the whole file instead, and there was no room for it. */
  private boolean tryFetch(Spans wanted) {
    shop.requireWanted();
    List<Span> requests = shop.costs().requests(wanted, mirror.held());
    if (!requests.isEmpty()) {
      Spans written = source.read(requests, rank, this);
      mirror.nowHolds(written);
      if (!written.equals(Spans.of(requests))) {
        shop.habits.sawRangeIgnored();
      }
    }
    return wanted.minus(mirror.held()).isEmpty();
  }

  @Override
  public void write(long offset, ByteBuffer bytes) {
    shop.requireWanted();
    mirror.write(offset, bytes);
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
      mirror.close();
      Disk.delete(mirror.path());
    } catch (UncheckedIOException e) {
      shop.session.detail("could not delete a scratch file: " + e.getMessage());
    } finally {
      share.resize(0);
    }
  }
}
