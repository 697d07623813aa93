package dev.winnow.pull;

import dev.winnow.model.Dates;
import dev.winnow.source.SourceFile;

/** A file to read, and the days whose rows to keep. */
record Job(SourceFile file, Dates dates) {}
