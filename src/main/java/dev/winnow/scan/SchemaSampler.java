package dev.winnow.scan;

import dev.winnow.WinnowException;
import dev.winnow.app.Session;
import dev.winnow.model.Column;
import dev.winnow.model.FileId;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.ParsedQuery;
import dev.winnow.query.SourceTypes;
import dev.winnow.source.SourceFile;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Fixes the columns' types from a sample of the files, and checks the query against them. */
public final class SchemaSampler {
  /** A later row that does not fit costs at most a second reading, never a wrong value. */
  private static final int SAMPLED_CSV_ROWS = 10_000;

  /** How far to look from each end for a file that is not broken or blank. */
  private static final int CANDIDATES = 3;

  private record Sample(SourceFile file, Schema columns, TypeOrigin typeOrigin) {}

  private final Session session;
  private final ParsedQuery query;
  private final List<String> partitionBy;

  public SchemaSampler(Session session, ParsedQuery query, List<String> partitionBy) {
    this.session = session;
    this.query = query;
    this.partitionBy = partitionBy;
  }

  public BoundQuery planFor(Schema sampled) {
    return new BoundQuery(query, sampled, partitionBy, session.catalog().partitioning());
  }

  /** Looks at the first and the last of the files. */
  public Schema sample(List<SourceFile> files, Function<SourceFile, Transfer> transfers) {
    List<SourceFile> sorted = new ArrayList<>(files);
    sorted.sort(Comparator.comparing(SourceFile::id, FileId.ORDER));
    List<SourceFile> backwards = new ArrayList<>(sorted);
    Collections.reverse(backwards);
    List<FileFailure> failures = Collections.synchronizedList(new ArrayList<>());
    List<Optional<Sample>> ends =
        session
            .tasks()
            .map(
                files.size() == 1 ? List.of(sorted) : List.of(sorted, backwards),
                2,
                candidates -> firstReadable(candidates, transfers, failures));
    Schema merged = Schema.EMPTY;
    for (Sample sample : ends.stream().flatMap(Optional::stream).toList()) {
      if (merged.size() > 0
          && sample.typeOrigin() == TypeOrigin.INFERRED
          && sample.columns().names().stream().noneMatch(merged::has)) {
        // Probably a part without a header, which its own reading will report.
        continue;
      }
      try {
        merged = new SourceTypes(query).merge(merged, sample.columns(), sample.typeOrigin());
      } catch (WinnowException clash) {
        throw Failures.in(sample.file(), clash);
      }
    }
    if (merged.size() == 0) {
      throw failures.isEmpty()
          ? Failures.data("the files are empty, without even a header: " + sorted.get(0))
          : failures.get(0);
    }
    return merged;
  }

  /** Goes on past blank files for as long as it takes, but not past many that fail. */
  private Optional<Sample> firstReadable(
      List<SourceFile> files,
      Function<SourceFile, Transfer> transfers,
      List<FileFailure> failures) {
    int failed = 0;
    for (int i = 0; i < files.size() && failed < CANDIDATES; i++) {
      SourceFile file = files.get(i);
      try {
        FileContent content = transfers.apply(file).sample();
        if (content instanceof FileContent.Parquet parquet) {
          return Optional.of(new Sample(file, parquet.columns(), TypeOrigin.STORED));
        } else if (content instanceof FileContent.Csv csv) {
          return Optional.of(
              new Sample(
                  file,
                  new SourceTypes(query)
                      .ofCsv(csv.format(), csv.file(), this::isUsed, SAMPLED_CSV_ROWS),
                  TypeOrigin.INFERRED));
        }
      } catch (FileFailure failure) {
        failures.add(failure.in(file));
        failed++;
      }
    }
    return Optional.empty();
  }

  private boolean isUsed(String column) {
    String dated = session.catalog().partitioning().column();
    return query.uses(column)
        || column.equalsIgnoreCase(dated)
        || partitionBy.stream().map(Column::fold).anyMatch(Column.fold(column)::equals);
  }
}
