package dev.winnow.app;

import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Dates;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.ParsedQuery;
import dev.winnow.query.ValueList;
import dev.winnow.relation.Relation;
import dev.winnow.scan.Scanner;
import dev.winnow.scan.Split;
import dev.winnow.source.Catalog;
import dev.winnow.source.FileSamples;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Failure;
import dev.winnow.support.FileFailure;
import java.util.List;
import java.util.Optional;

/**
 * Stops a pull whose list has lost its leading zeros, as in a spreadsheet, before the bulk of the
 * data moves.
 */
final class LostZeros {
  private static final int FILES = 3;
  private static final Scanner.Limit ROWS = new Scanner.Limit(100_000, 2_000);

  private final Components parts;
  private final Catalog catalog;
  private final Scanner scanner;
  private final ScratchSpace scratch;

  LostZeros(Components parts, Catalog catalog, Scanner scanner, ScratchSpace scratch) {
    this.parts = parts;
    this.catalog = catalog;
    this.scanner = scanner;
    this.scratch = scratch;
  }

  /** Reads a sample only for a list of numbers and a column of text. */
  void requireNone(BoundQuery query, List<SourceFile> files) {
    for (ValueList list : files.isEmpty() ? List.<ValueList>of() : query.listsThatMayLackZeros()) {
      sampleOf(query.query, list, files).ifPresent(list::requireItsZeros);
    }
  }

  private Optional<Relation> sampleOf(ParsedQuery query, ValueList list, List<SourceFile> files) {
    try {
      return Optional.of(
          Preview.of(parts, catalog, scanner, scratch, query.selecting(query.valueOf(list)), ROWS)
              .rowsOf(
                  FileSamples.spread(files, SourceFile::id, FILES).stream()
                      .map(file -> new Split(file, Dates.ALL))
                      .toList()));
    } catch (Failure | FileFailure e) {
      // The pull itself reports what is wrong with a file.
      parts.notes.detail("no sample of " + list.column() + ": " + e.getMessage());
      return Optional.empty();
    }
  }
}
