package dev.winnow.scan;

import dev.winnow.model.FileTypes;
import dev.winnow.model.FolderValues;
import dev.winnow.model.TypeOrigin;
import dev.winnow.query.SourceTypes;
import dev.winnow.source.FileSamples;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Finds the source's columns and their types in the first and the last of its files. */
public final class SchemaSampler {
  /** A later row that does not fit costs at most a second reading, never a wrong value. */
  private static final int SAMPLED_CSV_ROWS = 10_000;

  /** How far to look from each end for a file that is not broken. */
  private static final int CANDIDATES = 3;

  private final Tasks tasks;
  private final SourceTypes types;
  private final Predicate<String> isUsed;

  /** Only the CSV columns that {@code isUsed} accepts are given a type. */
  public SchemaSampler(Tasks tasks, SourceTypes types, Predicate<String> isUsed) {
    this.tasks = tasks;
    this.types = types;
    this.isUsed = isUsed;
  }

  /** One or two files' columns, with those of their folders. */
  public List<FileTypes> sample(List<SourceFile> files, Function<SourceFile, FileContent> open) {
    List<FileTypes> ends = new ArrayList<>();
    for (FileTypes end : ownColumnsOfEnds(files, open)) {
      FolderValues folders =
          files.stream()
              .filter(file -> file.id().equals(end.file()))
              .findFirst()
              .orElseThrow()
              .folders();
      ends.add(new FileTypes(end.file(), folders.after(end.columns()), end.origin()));
    }
    types.requireAlike(ends.getLast(), ends.get(0));
    types.requireAlike(ends.get(0), ends.getLast());
    return ends;
  }

  private List<FileTypes> ownColumnsOfEnds(
      List<SourceFile> files, Function<SourceFile, FileContent> open) {
    List<SourceFile> sorted = FileSamples.sorted(files);

    List<FileFailure> failures = Collections.synchronizedList(new ArrayList<>());
    List<FileTypes> ends =
        tasks
            .map(
                files.size() == 1 ? List.of(sorted) : List.of(sorted, sorted.reversed()),
                2,
                candidates -> firstReadable(candidates, open, failures))
            .stream()
            .flatMap(Optional::stream)
            .distinct()
            .toList();
    if (ends.isEmpty()) {
      throw failures.isEmpty()
          ? Failures.data("the files are empty, without even a header: " + sorted.get(0))
          : failures.get(0);
    }
    FileTypes last = ends.getLast();
    if (last.columns().isUnrelatedTo(ends.get(0).columns())
        && ends.stream().anyMatch(end -> end.origin() == TypeOrigin.INFERRED)) {
      // Probably a part without a header, or a note, which its own reading will report.
      return List.of(last.origin() == TypeOrigin.INFERRED ? ends.get(0) : last);
    }

    return ends;
  }

  /** Goes on past blank files for as long as it takes, but not past many that fail. */
  private Optional<FileTypes> firstReadable(
      List<SourceFile> files, Function<SourceFile, FileContent> open, List<FileFailure> failures) {
    int failed = 0;
    for (int i = 0; i < files.size() && failed < CANDIDATES; i++) {
      SourceFile file = files.get(i);
      try {
        FileContent content = open.apply(file);
        if (content instanceof FileContent.Parquet parquet) {
          return Optional.of(new FileTypes(file.id(), parquet.columns(), TypeOrigin.STORED));
        } else if (content instanceof FileContent.Csv csv) {
          return Optional.of(
              new FileTypes(
                  file.id(),
                  types.ofCsv(csv.format(), csv.file(), isUsed, SAMPLED_CSV_ROWS),
                  TypeOrigin.INFERRED));
        }
      } catch (FileFailure failure) {
        failures.add(failure.in(file));
        failed++;
      }
    }
    return Optional.empty();
  }
}
