package dev.winnow.source;

import dev.winnow.model.FileId;
import dev.winnow.support.PathNames;
import java.util.List;
import java.util.OptionalLong;

/** A source without partitions whose files are all known at once. */
public abstract class FixedCatalog implements Catalog {
  /** Looks at the files as they are now. */
  protected abstract List<SourceFile> files(List<FileId> held);

  @Override
  public Page firstPage(Selection selection) {
    return pageOf(files(List.of()));
  }

  @Override
  public List<SourceFile> list(Selection selection, List<FileId> held, Listener listener) {
    List<SourceFile> files = files(held);
    listener.listed(files, true);
    return files;
  }

  @Override
  public String fileNameOf(FileId file) {
    return PathNames.unescape(
        file.name().replaceFirst("#\\p{XDigit}+$", "").replaceFirst(".*[/\\\\]", ""));
  }

  public static Page pageOf(List<SourceFile> files) {
    return new Page(files, files.size(), OptionalLong.of(SourceFile.sizeOf(files)));
  }
}
