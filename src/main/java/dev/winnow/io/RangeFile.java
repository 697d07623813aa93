package dev.winnow.io;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.parquet.Excerpt;
import dev.winnow.parquet.Footer;
import dev.winnow.support.Disk;
import java.io.EOFException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * The fetched ranges of a source file, one after the other in a local file. At their own offsets
 * they would need a disk that has sparse files. Any thread may use it.
 */
public final class RangeFile implements Excerpt.Output, AutoCloseable {
  private static final int COPY_BYTES = 1 << 18;

  /** Some of the source's bytes, and where they start in the local file. */
  private record Extent(Span source, long start) {
    long positionOf(long offset) {
      return start + offset - source.start();
    }
  }

  private final Path path;
  private final FileChannel channel;
  private final NavigableMap<Long, Extent> extents = new TreeMap<>();
  private Spans placed = Spans.NONE;
  private volatile Spans held = Spans.NONE;
  private long length;

  private RangeFile(Path path, FileChannel channel) {
    this.path = path;
    this.channel = channel;
  }

  static RangeFile empty(Path path) {
    return new RangeFile(path, Disk.get(() -> FileChannel.open(path, CREATE_NEW, READ, WRITE)));
  }

  /** Takes over a file that is there as a whole copy. */
  static RangeFile whole(Path path) {
    var file = new RangeFile(path, Disk.get(() -> FileChannel.open(path, READ, WRITE)));
    file.place(Spans.of(new Span(0, Disk.size(path))));
    file.held = file.placed;
    return file;
  }

  public Path path() {
    return path;
  }

  /** Makes room for bytes that are about to be written. */
  synchronized void place(Spans spans) {
    for (Span span : spans.minus(placed).list()) {
      if (length == 0 && span.start() > 0) {
        append(Footer.magic());
      }
      Map.Entry<Long, Extent> before = extents.lowerEntry(span.start());
      Extent previous = before == null ? null : before.getValue();
      Extent extent =
          previous != null
                  && previous.source.end() == span.start()
                  && previous.positionOf(span.start()) == length
              ? new Extent(new Span(previous.source.start(), span.end()), previous.start)
              : new Extent(span, length);
      extents.put(extent.source.start(), extent);
      length += span.length();
    }
    placed = placed.union(spans);
  }

  /**
   * From here on bytes lie at their own offsets, so that it can become a copy of the whole source.
   * Those that lay elsewhere are no longer held.
   *
   * @param size zero if it is not known
   */
  synchronized void placeAll(long size) {
    held =
        held.intersect(
            Spans.of(
                extents.values().stream()
                    .filter(extent -> extent.start == extent.source.start())
                    .map(Extent::source)
                    .toList()));
    extents.clear();
    placed = Spans.of(new Span(0, Long.MAX_VALUE));
    extents.put(0L, new Extent(placed.hull(), 0));
    length = size;
    Disk.get(() -> channel.truncate(size));
  }

  /** The bytes must have been placed. */
  synchronized void write(long offset, ByteBuffer bytes) {
    for (long at = offset; bytes.hasRemaining(); ) {
      Extent extent = extentOf(at);
      int count = (int) Math.min(bytes.remaining(), extent.source.end() - at);
      Disk.writeFully(channel, bytes.slice().limit(count), extent.positionOf(at));
      length = Math.max(length, extent.positionOf(at + count));
      bytes.position(bytes.position() + count);
      at += count;
    }
  }

  private Extent extentOf(long offset) {
    if (!placed.contains(offset)) {
      throw new IllegalStateException("a byte that was never asked for: " + offset);
    }
    return Objects.requireNonNull(extents.floorEntry(offset)).getValue();
  }

  synchronized void markFetched(Spans written) {
    held = held.union(written);
  }

  synchronized void forget(Spans bytes) {
    held = held.minus(bytes);
  }

  /** Copies those of these bytes that another copy of the same source holds. */
  void copyFrom(RangeFile other, Spans wanted) {
    Spans shared = wanted.intersect(other.held());
    place(shared);
    shared
        .list()
        .forEach(span -> other.readInSteps(span, (at, bytes) -> write(at, ByteBuffer.wrap(bytes))));
    markFetched(shared);
  }

  private void readInSteps(Span span, BiConsumer<Long, byte[]> reader) {
    for (long at = span.start(); at < span.end(); at += COPY_BYTES) {
      reader.accept(at, read(new Span(at, Math.min(span.end(), at + COPY_BYTES))));
    }
  }

  @Override
  public Spans held() {
    return held;
  }

  @Override
  public synchronized byte[] read(Span span) {
    if (!held.contains(span)) {
      throw new IllegalStateException("bytes that were never fetched: " + span);
    }
    ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(span.length()));
    while (bytes.hasRemaining()) {
      long at = span.start() + bytes.position();
      Extent extent = extentOf(at);
      // Java keeps a native buffer as large as a thread's largest read.
      int most = (int) Math.min(Math.min(COPY_BYTES, bytes.remaining()), extent.source.end() - at);
      int count = Disk.get(() -> channel.read(bytes.slice().limit(most), extent.positionOf(at)));
      if (count < 0) {
        throw new UncheckedIOException(new EOFException(path + " was cut short"));
      }
      bytes.position(bytes.position() + count);
    }
    return bytes.array();
  }

  @Override
  public synchronized long length() {
    return length;
  }

  @Override
  public synchronized long locate(Span span) {
    Extent extent = extentOf(span.start());
    if (span.end() <= extent.source.end()) {
      return extent.positionOf(span.start());
    }
    appendCopyOf(span);
    return length - span.length();
  }

  @Override
  public synchronized void append(byte[] bytes) {
    Disk.writeFully(channel, ByteBuffer.wrap(bytes), length);
    length += bytes.length;
  }

  @Override
  public synchronized void appendZeros(long count) {
    length += count;
  }

  @Override
  public void appendCopyOf(Span span) {
    readInSteps(span, (at, bytes) -> append(bytes));
  }

  /** Leaves the file for DuckDB to read. */
  @Override
  public void close() {
    Disk.run(channel::close);
  }
}
