package dev.winnow.scan;

import dev.winnow.model.Dates;
import dev.winnow.source.SourceFile;

/** A file to read, and the days whose rows to keep. */
public record Split(SourceFile file, Dates dates) {}
