package dev.winnow.app;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.winnow.model.ByteSource;
import dev.winnow.model.FileId;
import dev.winnow.options.Settings;
import dev.winnow.source.Catalog;
import dev.winnow.source.FileSamples;
import dev.winnow.source.Selection;
import dev.winnow.source.SourceFile;
import dev.winnow.support.FileFailure;
import dev.winnow.sync.Scope;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of {@code files}. Its components are the fields of {@code --json}. */
public record ListedFile(
    @Nullable String partitionKey,
    String fileName,
    long fileSizeBytes,
    String modifiedAt,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String link) {
  static List<ListedFile> allIn(Catalog catalog, Settings.Range range, boolean withLinks) {
    Selection selection = new Scope(catalog.partitioning(), range).selection();
    List<ListedFile> rows = new ArrayList<>();
    for (SourceFile file :
        FileSamples.sorted(catalog.list(selection, List.of(), Catalog.Listener.NONE))) {
      FileId id = file.id();
      ByteSource source = open(file);
      rows.add(
          new ListedFile(
              id.key(),
              id.name(),
              id.size(),
              id.hasVersion() ? id.version() : "",
              withLinks ? source.location() : null));
    }
    return rows;
  }

  private static ByteSource open(SourceFile file) {
    try {
      return file.bytes().get();
    } catch (FileFailure failure) {
      throw failure.in(file);
    }
  }
}
