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

/**
 * The fetched parts of one source file, and the scratch space that they hold. One thread at a time
 * uses it.
 */
public final class LocalCopy implements ByteSource.Sink, AutoCloseable {
  /** Bounds how many tiny files wait to be staged. */
  private static final long LEAST_SHARE = 1 << 20;

  private final Fetcher fetcher;
  private final ByteSource source;
  private final long priority;
  private final ScratchBudget.Share share;
  private SparseFile file;
  private long size;
  private boolean unpacked;
  private long overhead = LEAST_SHARE;

  LocalCopy(
      Fetcher fetcher, ByteSource source, long priority, Path path, ScratchBudget.Share share) {
    this.fetcher = fetcher;
    this.source = source;
    this.priority = priority;
    this.share = share;
    this.size = Math.max(0, source.size());
    this.file = new SparseFile(path, size);
  }

  public ByteSource source() {
    return source;
  }

  public SparseFile file() {
    return file;
  }

  public long priority() {
    return priority;
  }

  /** Zero while it is not known. */
  public long size() {
    return size;
  }

  public boolean isWhole() {
    return file.held().contains(new Span(0, size));
  }

  /** Counts memory that the file takes, such as its parsed footer, against its share. */
  public void addOverhead(long bytes) {
    overhead += bytes;
    reserve(0);
  }

  /** Waits until there is scratch space for this many bytes beyond those that are held. */
  public void reserve(long bytes) {
    share.growTo(overhead + file.held().size() + bytes);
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
    if (source.size() == FileId.UNKNOWN_SIZE && file.held().isEmpty()) {
      file.markFetched(source.read(List.of(new Span(0, 1)), priority, this));
      size = file.length();
    }
    Spans all = Spans.of(new Span(0, size));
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
      file = new SparseFile(decoded, size);
    }
    share.resize(LEAST_SHARE + size);
  }

  @Override
  public void write(long offset, ByteBuffer bytes) {
    fetcher.requireNotAborted();
    file.write(offset, bytes);
  }

  @Override
  public boolean acceptsWholeFile() {
    return share.tryGrowTo(size);
  }

  /** Gives back what was reserved and not needed, and leaves the file for DuckDB. */
  public void finish() {
    file.close();
    share.resize(LEAST_SHARE + file.held().size());
  }

  /** Stops counting the space that it holds, until it next reserves some. */
  public void releaseShare() {
    share.resize(0);
  }

  @Override
  public void close() {
    try {
      file.close();
      Disk.delete(file.path());
    } catch (UncheckedIOException deletedWithTheScratchFolder) {
      // Failed clean-up never fails a pull.
    } finally {
      releaseShare();
    }
  }
}
