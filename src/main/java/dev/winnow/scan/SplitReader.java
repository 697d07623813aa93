package dev.winnow.scan;

import dev.winnow.model.Dates;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.query.Batch;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.SourceTypes;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import java.util.Optional;
import java.util.function.Predicate;

/** Checks a file against the query's types, and fetches what the query needs of it. */
final class SplitReader {
  private final BoundQuery query;
  private final ParquetReader parquetReader;
  private final Outcomes outcomes;
  private final Messages messages;

  SplitReader(BoundQuery query, ParquetReader parquetReader, Outcomes outcomes, Messages messages) {
    this.query = query;
    this.parquetReader = parquetReader;
    this.outcomes = outcomes;
    this.messages = messages;
  }

  /** Empty if the file needs wider types, which has then been reported. */
  Optional<FetchedSplit> read(Split split, OpenFile file) {
    FileContent content = file.content();
    if (content instanceof FileContent.Parquet parquet) {
      return fits(split, parquet.columns(), TypeOrigin.STORED)
          ? Optional.of(
              parquetReader.read(split, file, parquet, trimmedDays(split, parquet.columns())))
          : Optional.empty();
    } else if (content instanceof FileContent.Csv csv) {
      return readCsv(split, file, csv);
    }
    return Optional.of(FetchedSplit.withoutRows(split, file, split.dates()));
  }

  /**
   * The values of known columns are checked as they are staged, so only new columns are typed here.
   */
  private Optional<FetchedSplit> readCsv(Split split, OpenFile file, FileContent.Csv csv) {
    Schema columns = csv.format().columns();
    if (columns.names().stream().noneMatch(query.sampled()::has)) {
      throw FileFailure.damaged(
          "its first row names none of the other files' columns, so it has no header or holds other"
              + " data");
    }
    SourceTypes types = query.sourceTypes();
    Predicate<String> isNew = name -> types.decidesAnswer(name) && !query.sampled().has(name);
    Schema added =
        types
            .ofCsv(csv.format(), csv.file(), isNew, Long.MAX_VALUE)
            .filter(column -> isNew.test(column.name()));
    if (!fits(split, added, TypeOrigin.INFERRED)) {
      return Optional.empty();
    }
    var shape =
        new Batch.Shape(columns, csv.format(), Batch.Form.WHOLE, trimmedDays(split, columns));
    return Optional.of(
        FetchedSplit.of(split, file, shape, FetchedSplit.Place.LOCAL_COPY, Disk.size(csv.file())));
  }

  private boolean fits(Split split, Schema columns, TypeOrigin origin) {
    var wider = ScanResult.NeedsWiderTypes.of(query, split.id(), columns, origin);
    wider.ifPresent(outcomes::needsWiderTypes);
    return wider.isEmpty();
  }

  private Dates trimmedDays(Split split, Schema columns) {
    if (split.dates().isAll() || query.trimsDatesOf(columns)) {
      return split.dates();
    }
    messages.notice(
        "partition %s reaches beyond the dates asked for, and is kept whole: its files have no date column \"%s\" to trim it by. --date-column can name one."
            .formatted(split.id().key(), query.datePartitionColumn()));
    return Dates.ALL;
  }
}
