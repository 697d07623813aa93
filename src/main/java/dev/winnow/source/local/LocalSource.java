package dev.winnow.source.local;

import dev.winnow.options.Settings;
import dev.winnow.source.Catalog;
import dev.winnow.source.FilteredCatalog;
import dev.winnow.source.SourceProvider;
import dev.winnow.support.Disk;
import dev.winnow.table.LocalFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The files of {@code --files}. */
public final class LocalSource implements SourceProvider {
  @Override
  public boolean accepts(Settings.Input input) {
    return input.glob() != null;
  }

  @Override
  public Catalog open(Settings.Input input, Context context) {
    String glob = Objects.requireNonNull(input.glob());
    return new LocalCatalog(glob, () -> sourceFiles(glob, context));
  }

  private static List<Path> sourceFiles(String glob, Context context) {
    LocalFiles found = LocalFiles.find(glob);
    List<Path> files =
        context.use() == FilteredCatalog.Use.ROWS
            ? found.ofNoTableFormat().files()
            : found.withoutHidden();
    if (context.output().isPresent()) {
      Path out = context.output().get();
      files =
          LocalFiles.requireSome(
              files.stream().filter(file -> !Disk.get(file::toRealPath).startsWith(out)).toList(),
              glob + " outside --out");
    }
    if (files.stream()
        .anyMatch(file -> String.valueOf(Disk.parent(file).getFileName()).contains("="))) {
      context
          .messages()
          .notice(
              "--files takes no column from folder names such as city=Memphis. `winnow query` on"
                  + " their top folder does.");
    }
    return files;
  }
}
