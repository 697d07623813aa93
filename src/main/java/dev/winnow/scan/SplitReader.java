package dev.winnow.scan;

import dev.winnow.io.LocalCopy;
import dev.winnow.model.Column;
import dev.winnow.model.Dates;
import dev.winnow.model.FolderValues;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.parquet.ColumnTraits;
import dev.winnow.query.Batch;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.ColumnCheck;
import dev.winnow.query.SourceTypes;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.types.WholeNumbers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Checks a file against the query's types, and fetches what the query needs of it. */
final class SplitReader {
  private final BoundQuery query;
  private final ParquetReader parquetReader;
  private final Outcomes outcomes;
  private final Messages messages;
  private final MissingColumns missing;
  private final Set<Schema> alike = ConcurrentHashMap.newKeySet();

  SplitReader(BoundQuery query, ParquetReader parquetReader, Outcomes outcomes, Messages messages) {
    this.query = query;
    this.parquetReader = parquetReader;
    this.outcomes = outcomes;
    this.messages = messages;
    this.missing = new MissingColumns(query);
  }

  /** None if the file needs wider types, which has then been reported. */
  List<ParquetReader.Planned> plan(Split split, OpenFile file) {
    FileContent content = file.content();
    LocalCopy copy = file.copy();
    if (content instanceof FileContent.Parquet parquet) {
      requireExactDecimals(parquet);
      return fits(split, checked(split, parquet.columns()), TypeOrigin.STORED)
          ? parquetReader.plan(split, copy, parquet, trimmedDays(split, parquet.columns()))
          : List.of();
    }
    Optional<FetchedSplit> fetched =
        content instanceof FileContent.Csv csv
            ? readCsv(split, copy, csv)
            : Optional.of(FetchedSplit.withoutRows(split, copy, split.dates()));
    return fetched.map(whole -> new ParquetReader.Planned(split, same -> whole)).stream().toList();
  }

  /**
   * The values of known columns are checked as they are staged, so only new columns are typed here.
   */
  private Optional<FetchedSplit> readCsv(Split split, LocalCopy copy, FileContent.Csv csv) {
    Schema columns = csv.format().columns();
    Schema sampled = query.sampled().filter(column -> !column.inFolders());
    csv.format().requireHeaderLike(sampled);
    Schema keys = checked(split, columns).filter(Column::inFolders);
    if (!query.query.allText) {
      csv.format()
          .explainText(
              sampled.filter(column ->
                  query.query.uses(column.name())
                      && query.query.declaredType(column.name()).isEmpty()),
              messages);
    }
    SourceTypes types = query.sourceTypes();
    Predicate<String> isNew = name -> types.decidesAnswer(name) && !query.sampled().has(name);
    Schema added =
        types
            .ofCsv(csv.format(), csv.file(), isNew, Long.MAX_VALUE)
            .filter(column -> isNew.test(column.name()));
    if (!fits(split, added.merge(keys, (own, key) -> own), TypeOrigin.INFERRED)) {
      return Optional.empty();
    }
    var shape = Batch.Shape.whole(columns, csv.format(), trimmedDays(split, columns));
    return Optional.of(
        FetchedSplit.of(split, copy, shape, FetchedSplit.Place.LOCAL_COPY, Disk.size(csv.file())));
  }

  /** Returns the file's own columns together with its folders'. */
  private Schema checked(Split split, Schema own) {
    FolderValues folders = split.file().folders();
    for (String key : folders.reliedOn()) {
      if (own.has(key)) {
        throw FileFailure.damaged(
            "it has a column \"%s\" of its own, which other files take from their folders' names, so the folders that were ruled out may hold matching rows. Pull such files apart from the others"
                .formatted(key));
      }
    }
    Schema columns = folders.after(own);
    if (!alike.contains(columns)) {
      ColumnCheck.requireAlike(query.query, columns, query.sampled());
      alike.add(columns);
    }
    missing.count(columns);
    return columns;
  }

  private void requireExactDecimals(FileContent.Parquet parquet) {
    for (int i = 0; i < parquet.columns().size(); i++) {
      Column column = parquet.columns().get(i);
      if (ColumnTraits.hasWideDecimal(parquet.footer(), i) && query.query.uses(column.name())) {
        WholeNumbers.refusalOfWideDecimal(column, query.query.declaredType(column.name()))
            .ifPresent(reason -> {
              throw Failures.data(reason);
            });
      }
    }
  }

  /** For the end of a scan. */
  void noteMissingColumns() {
    missing.note().ifPresent(messages::notice);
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
