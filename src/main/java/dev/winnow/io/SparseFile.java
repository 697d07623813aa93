package dev.winnow.io;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.parquet.Excerpt;
import dev.winnow.parquet.FetchedBytes;
import dev.winnow.support.Disk;
import java.io.EOFException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A sparse local copy of a source file: fetched bytes lie at their own offsets, with holes between.
 */
public final class SparseFile implements FetchedBytes, Excerpt.Output, AutoCloseable {
  private static final int COPY_BYTES = 1 << 18;

  private final Path path;
  private final FileChannel channel;
  private Spans held = Spans.NONE;
  private long length;

  /** Starts an empty copy, or takes a file that is there as a whole one. */
  public SparseFile(Path path, long sourceSize) {
    this.path = path;
    this.length = sourceSize;
    if (Files.exists(path)) {
      channel = Disk.get(() -> FileChannel.open(path, READ, WRITE));
      held = Spans.of(new Span(0, sourceSize));
    } else {
      channel = Disk.get(() -> FileChannel.open(path, CREATE_NEW, SPARSE, READ, WRITE));
    }
  }

  public Path path() {
    return path;
  }

  public void write(long offset, ByteBuffer bytes) {
    Disk.writeFully(channel, bytes, offset);
  }

  void markFetched(Spans written) {
    held = held.union(written);
    length = held.isEmpty() ? length : Math.max(length, held.hull().end());
  }

  void forget(Spans bytes) {
    held = held.minus(bytes);
  }

  @Override
  public Spans held() {
    return held;
  }

  /** A hole would read as zeros, which could pass for data. */
  @Override
  public byte[] read(Span span) {
    if (!held.contains(span)) {
      throw new IllegalStateException("bytes that were never fetched: " + span);
    }
    ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(span.length()));
    Disk.run(
        () -> {
          while (bytes.hasRemaining()) {
            // Java keeps a native buffer as large as a thread's largest read.
            int count =
                channel.read(
                    bytes.slice().limit(Math.min(COPY_BYTES, bytes.remaining())),
                    span.start() + bytes.position());
            if (count < 0) {
              throw new EOFException(path + " was cut short");
            }
            bytes.position(bytes.position() + count);
          }
        });
    return bytes.array();
  }

  @Override
  public void startWith(byte[] magic) {
    write(0, ByteBuffer.wrap(magic));
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void append(byte[] bytes) {
    write(length, ByteBuffer.wrap(bytes));
    length += bytes.length;
  }

  /** They are a hole, and take no space. */
  @Override
  public void appendZeros(long count) {
    length += count;
  }

  @Override
  public void appendCopyOf(Span span) {
    for (long at = span.start(); at < span.end(); at += COPY_BYTES) {
      append(read(new Span(at, Math.min(span.end(), at + COPY_BYTES))));
    }
  }

  /** Leaves the file for DuckDB to read. */
  @Override
  public void close() {
    Disk.run(channel::close);
  }
}
