package dev.winnow.io;

import dev.winnow.model.ByteSource;
import dev.winnow.model.FileId;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.support.Disk;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * The fetched parts of one source file, and the scratch space that they hold. One thread at a time
 * uses it.
 */
public final class LocalCopy implements ByteSource.Sink, AutoCloseable {
  /** A priority is a file's number, and below it that of a split. */
  static final int SPLIT_BITS = 20;

  /** Bounds how many tiny files wait to be staged. */
  private static final long LEAST_SHARE = 1 << 20;

  private final Fetcher fetcher;
  private final ByteSource source;
  private final long priority;
  private final Budget.Share share;
  private final Budget.Share footerShare;
  private final AtomicLong received = new AtomicLong();
  private volatile long expected = Long.MAX_VALUE;
  private RangeFile file;
  private long size;
  private boolean unpacked;

  LocalCopy(
      Fetcher fetcher,
      ByteSource source,
      long priority,
      Path path,
      Budget.Share share,
      Budget.Share footerShare) {
    this.fetcher = fetcher;
    this.source = source;
    this.priority = priority;
    this.share = share;
    this.footerShare = footerShare;
    this.size = Math.max(0, source.size());
    this.file = RangeFile.empty(path);
  }

  public ByteSource source() {
    return source;
  }

  public RangeFile file() {
    return file;
  }

  public long fileNumber() {
    return priority >> SPLIT_BITS;
  }

  public long priorityOfSplit(int number) {
    return priority + Math.min(number, (1 << SPLIT_BITS) - 1);
  }

  /** Whether a further copy could fetch ranges of its own. */
  public boolean canBeSplit() {
    return !unpacked && !fetcher.hints().rangesIgnored() && source.size() != FileId.UNKNOWN_SIZE;
  }

  /** Another, empty copy of the same version of the file. Any thread may call it. */
  public LocalCopy copyForSplit(int number) {
    return fetcher.copyAt(source, priorityOfSplit(number));
  }

  /** Takes those of these bytes that another copy holds. */
  public void takeFrom(LocalCopy other, Supplier<Spans> wanted) {
    if (!other.equals(this)) {
      file.copyFrom(other.file, wanted.get());
    }
  }

  /** Zero while it is not known. */
  public long size() {
    return size;
  }

  public boolean isWhole() {
    return file.held().contains(new Span(0, size));
  }

  /** These are all the bytes that it will need, or at most. */
  public void expect(Spans wanted) {
    expected = received.get() + wanted.minus(file.held()).size();
  }

  /** How much of what it expects has arrived, from zero to one. Any thread may call it. */
  public double progress() {
    return Math.min(1, (double) received.get() / (double) Math.max(1, expected));
  }

  /**
   * Waits until there is memory for a footer, which counts until the copy is finished or closed.
   */
  public void reserveFooter(long bytes) {
    // Whoever has the memory may be waiting for space.
    long space = share.size();
    releaseShare();
    footerShare.growTo(bytes);
    share.growTo(space);
  }

  /** Waits until there is scratch space for this many bytes beyond those that it has. */
  public void reserve(long bytes) {
    share.growTo(LEAST_SHARE + file.length() + bytes);
  }

  /** The same without waiting; false if there is none. */
  public boolean tryToReserve(long bytes) {
    return share.tryGrowTo(LEAST_SHARE + file.length() + bytes);
  }

  /** Fetches the whole file instead if the server ignores ranges. */
  public void fetch(Spans wanted) {
    if (!wanted.minus(file.held()).isEmpty()
        && (fetcher.hints().rangesIgnored() || !tryFetch(wanted))) {
      reserve(size);
      fetchWhole();
    }
  }

  public void fetchWhole() {
    if (!unpacked) {
      file.placeAll(size);
    }
    if (source.size() == FileId.UNKNOWN_SIZE && file.held().isEmpty()) {
      file.markFetched(source.read(List.of(new Span(0, 1)), priority, this));
      size = file.length();
    }
    Spans all = Spans.of(new Span(0, size));
    expect(all);
    while (!isWhole()) {
      // Asking for all at once also suits a server that does honour ranges after all.
      boolean atOnce = fetcher.hints().rangesIgnored();
      file.markFetched(
          source.read(
              atOnce ? all.list() : fetcher.costs().requests(all, file.held()), priority, this));
    }
  }

  /**
   * Never waits for space. False if the server sent the whole file instead, and there was no room
   * for it.
   */
  public boolean tryFetch(Spans wanted) {
    fetcher.requireNotAborted();
    List<Span> requests = fetcher.costs().requests(wanted, file.held());
    if (!requests.isEmpty()) {
      file.place(Spans.of(requests));
      Spans written = source.read(requests, priority, this);
      file.markFetched(written);
      if (!written.equals(Spans.of(requests))) {
        fetcher.hints().recordRangeIgnored();
      }
    }
    return wanted.minus(file.held()).isEmpty();
  }

  /**
   * Has these bytes fetched again. False if the copy was unpacked, so that they are not the
   * source's.
   */
  public boolean forget(Spans bytes) {
    if (!unpacked) {
      file.forget(bytes);
    }
    return !unpacked;
  }

  /** Takes the unpacked or transcoded form of the whole file in its place. */
  public void replaceWith(Path decoded) {
    if (!decoded.equals(file.path())) {
      file.close();
      Disk.delete(file.path());
      unpacked = true;
      size = Disk.size(decoded);
      file = RangeFile.whole(decoded);
    }
    share.resize(LEAST_SHARE + size);
  }

  @Override
  public void write(long offset, ByteBuffer bytes) {
    fetcher.requireNotAborted();
    received.addAndGet(bytes.remaining());
    file.write(offset, bytes);
  }

  @Override
  public boolean acceptsWholeFile() {
    boolean accepts = share.tryGrowTo(size);
    if (accepts) {
      file.placeAll(size);
    }
    return accepts;
  }

  /** Gives back what was reserved and not needed, and leaves the file for DuckDB. */
  public void finish() {
    fetcher.finished(this);
    file.close();
    expected = received.get();
    footerShare.resize(0);
    share.resize(LEAST_SHARE + file.length());
  }

  /** Stops counting the space that it holds, until it next reserves some. */
  public void releaseShare() {
    share.resize(0);
  }

  /** The same for its footer. */
  public void releaseFooter() {
    footerShare.resize(0);
  }

  @Override
  public void close() {
    fetcher.finished(this);
    try {
      file.close();
      Disk.delete(file.path());
    } catch (UncheckedIOException deletedWithTheScratchFolder) {
      // Failed clean-up never fails a pull.
    } finally {
      releaseShare();
      releaseFooter();
    }
  }
}
