package dev.winnow.scan;

import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.source.SourceFile;

/** The unit of work: a file to read, and the days whose rows to keep. */
public record Split(SourceFile file, Dates dates) {
  public FileId id() {
    return file.id();
  }
}
