package dev.winnow.query;

import dev.winnow.csv.CsvFormat;
import dev.winnow.model.Column;
import dev.winnow.model.FileId;
import dev.winnow.model.FileTypes;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** Works out the types at which a query reads the source's columns. */
public final class SourceTypes {
  private final ParsedQuery query;
  private final List<String> partitionBy;

  public SourceTypes(ParsedQuery query, List<String> partitionBy) {
    this.query = query;
    this.partitionBy = partitionBy.stream().map(Column::fold).toList();
  }

  /** Whether the query reads the column, or the output is partitioned by it. */
  public boolean isUsed(String column) {
    return query.uses(column) || partitionBy.contains(Column.fold(column));
  }

  /**
   * Whether every file must give the column at one type. A folder's key always must, so that rows
   * are read again when a key appears or turns to text.
   */
  boolean isFixed(Column column) {
    return query.evaluates(column.name()) || (column.inFolders() && isUsed(column.name()));
  }

  /** Whether the query computes with the column, and leaves its type to the files. */
  public boolean decidesAnswer(String column) {
    return query.evaluates(column) && query.declaredType(column).isEmpty();
  }

  /** The columns whose types decide the query's answer. */
  public Schema deciding(Schema columns) {
    return columns.filter(column -> isFixed(column) && query.declaredType(column.name()).isEmpty());
  }

  /**
   * Joins a file's columns to those seen. A clash matters here only if that column decides the
   * answer.
   */
  public Schema merge(Schema seen, FileTypes file) {
    return seen.merge(
        file.columns(),
        (old, other) ->
            query
                .types
                .join(old, other, other.inFolders() ? TypeOrigin.INFERRED : file.origin())
                .orElseGet(() -> unlessItDecides(old, other, file.file())));
  }

  private Column unlessItDecides(Column old, Column other, FileId file) {
    if (decidesAnswer(old.name())) {
      throw Failures.data(
          "%s: column \"%s\" is %s in this file and %s in others, and no type holds both. Choose one, as in --types %s=VARCHAR."
              .formatted(file, old.name(), other.type(), old.type(), old.name()));
    }
    return old;
  }

  /** A CSV file's columns, of which the wanted ones are typed by its first rows. */
  public Schema ofCsv(CsvFormat csv, Path file, Predicate<String> wanted, long rows) {
    List<String> names =
        query.allText
            ? List.of()
            : csv.columns().filter(column -> wanted.test(column.name())).names();
    return csv.columns()
        .merge(csv.inferTypes(query.engine, file, names, rows), (text, typed) -> typed);
  }

  /** See {@link ColumnCheck}. */
  public void requireAlike(FileTypes file, FileTypes other) {
    try {
      ColumnCheck.requireAlike(query, file.columns(), other.columns());
    } catch (FileFailure failure) {
      throw failure.in(file.file());
    }
  }
}
