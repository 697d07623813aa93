package dev.winnow.relation;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.winnow.io.LocalParquet;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.parquet.Footer;
import dev.winnow.parquet.JoinedFile;
import dev.winnow.support.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** Copies the row groups of some Parquet files into one, undecoded. */
public final class RowGroupJoiner {
  private final List<Path> files;
  private final List<Footer> footers;
  private final JoinedFile joined;

  /** {@code columns} are the positions of the columns to keep. */
  public RowGroupJoiner(List<Path> files, List<Integer> columns) {
    this.files = files;
    this.footers = files.stream().map(file -> new LocalParquet(file).footer()).toList();
    this.joined = new JoinedFile(footers, columns);
  }

  /** Whether the files store those columns in the same way. */
  public boolean isPossible() {
    return joined.isPossible();
  }

  /**
   * Returns how many rows it wrote. {@code schema} is that of the kept columns, with their new
   * names.
   */
  public long write(Schema schema, Path target) {
    if (!isPossible()) {
      throw new IllegalStateException("files that store their columns differently");
    }
    Disk.run(() -> {
      try (FileChannel out = FileChannel.open(target, CREATE_NEW, WRITE)) {
        Disk.writeFully(out, ByteBuffer.wrap(Footer.magic()), 0);
        for (int i = 0; i < files.size(); i++) {
          append(files.get(i), joined.spansOf(i), out);
        }
        Disk.writeFully(out, ByteBuffer.wrap(joined.footer(schema.names())), out.size());
      }
    });
    RelationWriter.unwrapGeometry(schema, target);
    return footers.stream().mapToLong(Footer::rowCount).sum();
  }

  private static void append(Path file, List<Span> spans, FileChannel out) throws IOException {
    out.position(out.size());
    try (FileChannel in = FileChannel.open(file)) {
      for (int i = 0; i < spans.size(); i++) {
        long at = spans.get(i).start();
        while (i + 1 < spans.size() && spans.get(i + 1).start() == spans.get(i).end()) {
          i++;
        }
        while (at < spans.get(i).end()) {
          long count = in.transferTo(at, spans.get(i).end() - at, out);
          if (count <= 0) {
            throw new IOException(file + " was cut short");
          }
          at += count;
        }
      }
    }
  }
}
