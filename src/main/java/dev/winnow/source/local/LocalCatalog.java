package dev.winnow.source.local;

import dev.winnow.model.ByteSource;
import dev.winnow.model.ByteSource.Sink;
import dev.winnow.model.FileId;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.source.FilteredCatalog;
import dev.winnow.source.PathCatalog;
import dev.winnow.source.SourceFile;
import dev.winnow.source.SourceProvider;
import dev.winnow.support.Disk;
import dev.winnow.support.Failure;
import dev.winnow.support.FileFailure;
import dev.winnow.table.LocalFiles;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** Files on a local disk, read through the same seam as remote ones. */
final class LocalCatalog extends PathCatalog {
  private static final String IDENTITY = "the files ";

  private final String glob;
  private final Path root;
  private final boolean isOneFile;

  LocalCatalog(String glob, SourceProvider.Context context) {
    super(context);
    this.glob = glob;
    this.isOneFile = new File(glob).isFile();
    this.root = LocalFiles.rootOf(glob);
  }

  @Override
  public String identity() {
    return IDENTITY + LocalFiles.absolute(glob);
  }

  /** Format 1 stored the glob as it was typed, so only the files' paths tell its working folder. */
  @Override
  public boolean hasIdentity(String stored, List<FileId> held) {
    return stored.equals(identity())
        || (stored.equals(IDENTITY + glob)
            && held.stream().allMatch(file -> Path.of(file.name()).startsWith(root)));
  }

  /** A file that the user has named is data whatever its name. */
  @Override
  public String pathOf(FileId file) {
    return isOneFile ? "data" : Disk.relative(root, Path.of(file.name()));
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  protected String keyedPathOf(FileId file) {
    return pathOf(file);
  }

  @Override
  protected Found find(UnaryOperator<List<String>> keep) {
    LocalFiles found = LocalFiles.find(glob, keep);
    List<SourceFile> files =
        (context.use() == FilteredCatalog.Use.ROWS
                ? found.ofNoTableFormat().files()
                : found.withoutHidden())
            .stream()
                .filter(file ->
                    context
                        .output()
                        .filter(out -> Disk.get(file::toRealPath).startsWith(out))
                        .isEmpty())
                .map(this::describe)
                .toList();
    return held -> files;
  }

  @Override
  protected Failure nothingFound() {
    return LocalFiles.noMatch(
        glob
            + (context
                    .output()
                    .filter(out -> out.startsWith(Disk.resolved(root)) && Files.exists(out))
                    .isPresent()
                ? " outside --out"
                : ""));
  }

  private SourceFile describe(Path file) {
    String name = file.toString();
    var id = new FileId(null, name, Disk.size(file), Disk.get(() -> versionOf(file)));
    return new SourceFile(id, SourceFile.extensionOf(name), () -> new LocalFile(file, id));
  }

  private static String versionOf(Path file) throws IOException {
    return Files.getLastModifiedTime(file).toString();
  }

  private record LocalFile(Path file, FileId id) implements ByteSource {
    @Override
    public Spans read(List<Span> spans, long priority, Sink sink) {
      Disk.run(() -> {
        try (FileChannel channel = FileChannel.open(file)) {
          for (Span span : spans) {
            copy(channel, span, sink);
          }
          if (channel.size() != id.size() || !versionOf(file).equals(id.version())) {
            throw changed();
          }
        } catch (NoSuchFileException gone) {
          throw changed();
        }
      });
      return Spans.of(spans);
    }

    private static void copy(FileChannel channel, Span span, Sink sink) throws IOException {
      ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(span.length(), 1 << 18));
      for (long at = span.start(); at < span.end(); at += buffer.limit()) {
        buffer.clear().limit((int) Math.min(buffer.capacity(), span.end() - at));
        if (channel.read(buffer, at) < 0) {
          throw changed();
        }
        sink.write(at, buffer.flip());
      }
    }

    private static FileFailure changed() {
      return new FileFailure(FileFailure.Kind.CHANGED, "it changed while it was read");
    }

    @Override
    public long size() {
      return id.size();
    }

    @Override
    public String location() {
      return file.toString();
    }
  }
}
