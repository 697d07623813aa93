package dev.winnow.io;

import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.parquet.Excerpt;
import dev.winnow.parquet.FetchedBytes;
import dev.winnow.parquet.Footer;
import dev.winnow.parquet.RowSelection;
import dev.winnow.support.Disk;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A whole Parquet file on a local disk. */
public record LocalParquet(Path path) implements FetchedBytes {
  @Override
  public Spans held() {
    return Spans.of(new Span(0, Disk.size(path)));
  }

  @Override
  public byte[] read(Span span) {
    return Disk.read(path, span.start(), (int) span.length());
  }

  public Footer footer() {
    return new Footer(this, Footer.locate(this, Disk.size(path)));
  }

  /** Writes all its rows and columns under an excerpt's footer. */
  public void copyAsExcerpt(Footer footer, Path copy) {
    Disk.run(() -> {
      try (OutputStream out = Files.newOutputStream(copy)) {
        Files.copy(path, out);
      }
    });
    try (var excerpt = RangeFile.whole(copy)) {
      new Excerpt(RowSelection.all(footer), footer.allColumns()).write(excerpt);
    }
  }

  /** {@code bytes} run to the end of the file. */
  public void replaceFooter(byte[] bytes) {
    long start = Footer.locate(this, Disk.size(path)).start();
    Disk.run(() -> {
      try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
        Disk.writeFully(channel.truncate(start), ByteBuffer.wrap(bytes), start);
      }
    });
  }
}
