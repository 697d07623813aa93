package dev.winnow.testing;

import dev.winnow.model.ByteSource;
import dev.winnow.model.FileId;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.source.SourceFile;
import dev.winnow.support.FileFailure;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A source file whose bytes are in memory, and which counts those that are read. */
public final class MemoryFile implements ByteSource {
  public final AtomicLong bytesRead = new AtomicLong();
  public volatile boolean unreachable;
  private final FileId id;
  private final byte[] bytes;

  public MemoryFile(String key, String name, String version, byte[] bytes) {
    this.id = new FileId(key, name, bytes.length, version);
    this.bytes = bytes;
  }

  public SourceFile listed() {
    return new SourceFile(id, SourceFile.extensionOf(id.name()), () -> this);
  }

  @Override
  public Spans read(List<Span> spans, long priority, Sink sink) {
    if (unreachable) {
      throw new FileFailure(FileFailure.Kind.UNREACHABLE, "unreachable on purpose");
    }
    for (Span span : spans) {
      bytesRead.addAndGet(span.length());
      sink.write(span.start(), ByteBuffer.wrap(bytes, (int) span.start(), (int) span.length()));
    }
    return Spans.of(spans);
  }

  @Override
  public long size() {
    return bytes.length;
  }

  @Override
  public String location() {
    return id.name();
  }
}
