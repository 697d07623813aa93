package dev.winnow.query;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Dates;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Temporal;
import dev.winnow.types.Casts;
import dev.winnow.types.TextReading;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL that runs a query over one batch of files. */
public final class BatchSql {
  public static final String SOURCE = "__winnow_source";
  public static final String ROW = "__winnow_row";

  /** Of {@link #select}: the file's number, its partition key, and the row's number. */
  public static final int LEADING_COLUMNS = 3;

  private static final String NUMBERED_ROWS = "file_row_number AS " + ROW + ", ";

  private final BoundQuery bound;
  private final Batch batch;

  /**
   * A lone file needs no column for its number, so a query with {@code COLUMNS(...)} sees no extra
   * column.
   */
  private final boolean numbered;

  public BatchSql(BoundQuery bound, Batch batch) {
    this.bound = bound;
    this.batch = batch;
    this.numbered = batch.locations().size() > 1;
  }

  /** For each file, its matching rows as the 32-bit words of a bit set. */
  public String probe() {
    Predicate<String> wanted = this::isInFilter;
    String rows = filtered(wanted, NUMBERED_ROWS);
    return "SELECT %s, %s >> 5, bit_or(CAST(1 AS UBIGINT) << CAST(%<s & 31 AS UBIGINT)) FROM %s GROUP BY 1, 2"
        .formatted(numbered ? SOURCE : "CAST(0 AS INTEGER)", ROW, rows);
  }

  /**
   * The rows that pass, as: the {@link #LEADING_COLUMNS}, the value for each {@code --in} list, the
   * added columns, then the user's select list. Only their positions count.
   */
  public String select() {
    AliasFilter aliases = bound.query.aliasFilter;
    return aliases == null
        ? selectCarrying("")
        : aliases.applyTo(selectCarrying(aliases.carriedList()));
  }

  /** The same columns under their true names, which a subquery changes where two are alike. */
  public String columns() {
    return selectCarrying("");
  }

  private String selectCarrying(String carried) {
    List<String> leading =
        new ArrayList<>(
            List.of(
                source() + " AS " + SOURCE + "_number",
                key(),
                (numbersRows() ? ROW : "0") + " AS " + ROW + "_number"));
    bound
        .includedLists()
        .forEach(list ->
            leading.add(bound.query.valueOf(list) + " AS " + SOURCE + "_list" + leading.size()));
    bound.addedColumns().forEach(name -> leading.add(Sql.name(name)));
    Predicate<String> wanted =
        name -> bound.outputs(name) || bound.query.select.names(name) || isInFilter(name);
    return "SELECT %s, %s%sFROM %s"
        .formatted(
            String.join(", ", leading),
            carried,
            Sql.userSql(bound.query.select.sql),
            filtered(wanted, numbersRows() ? NUMBERED_ROWS : ""));
  }

  /** Whether DuckDB may plan a join, after which it no longer keeps the order of the rows. */
  public boolean mayReorder() {
    boolean filters = !batch.shape().excerpts().filter().equals(Batch.Filter.PASSED);
    return (filters && !bound.query.lists.isEmpty())
        || Stream.concat(
                Stream.of(bound.query.select),
                filters ? bound.query.filters().stream() : Stream.empty())
            .anyMatch(clause -> clause.has(Clause.JOINS));
  }

  /** Whether {@link #select} gives each row's number in its file. */
  public boolean numbersRows() {
    return batch.shape().csv() == null && !bound.usesUnnamedColumns();
  }

  private boolean isInFilter(String name) {
    return bound.filtersOn(name, batch.shape().dates()) || bound.query.filterNames(name);
  }

  private String source() {
    return numbered ? SOURCE : "0";
  }

  /** An alias and not a column, so that it can be named and yet is not part of {@code *}. */
  private String key() {
    String name =
        bound.isPartitionKey(Partitioning.KEY_COLUMN) ? Partitioning.KEY_COLUMN : SOURCE + "_key";
    return (usesKey() ? Sql.perFile(batch.keys(), source()) : "''") + " AS " + name;
  }

  private boolean usesKey() {
    return bound.isPartitionKey(Partitioning.KEY_COLUMN)
        && (bound.query.filtersOn(Partitioning.KEY_COLUMN)
            || bound.outputs(Partitioning.KEY_COLUMN));
  }

  /** The filter has a level of its own, so that it sees no alias of the select list. */
  private String filtered(Predicate<String> wanted, String hidden) {
    Schema seen = seenColumns(wanted);
    Schema stored = batch.columns();
    Predicate<String> isDeclared = name -> bound.query.declaredType(name).isPresent();
    List<String> columns = new ArrayList<>();
    seen.columns()
        .forEach(c ->
            columns.add(
                Casts.conform(
                        c,
                        stored,
                        batch::valueOf,
                        isDeclared,
                        TextReading.by(batch.shape().textRules()))
                    + " AS "
                    + Sql.name(c.name())));
    if (numbered || columns.isEmpty()) {
      columns.add("CAST(file_index AS INTEGER) AS " + SOURCE);
    }
    String typed =
        "(SELECT %s%s FROM %s) data".formatted(hidden, String.join(", ", columns), batch.scan());
    List<String> tests = tests(seen);
    if (tests.isEmpty()) {
      return typed;
    }
    // Above the marks DuckDB would try the terms in another order, and a cast before its guard.
    String test =
        batch.shape().excerpts().marked()
            ? bound.inOrder(tests, "true")
            : String.join(" AND ", tests);

    return usesKey()
        ? "(SELECT * EXCLUDE (%s) FROM (SELECT %s, * FROM %s WHERE %s)) data"
            .formatted(Partitioning.KEY_COLUMN, key(), typed, test)
        : "(SELECT * FROM %s WHERE %s) data".formatted(typed, test);
  }

  private List<String> tests(Schema seen) {
    Batch.Filter filter = batch.shape().excerpts().filter();
    if (filter instanceof Batch.Filter.Terms terms) {
      return List.of(terms.sql());
    }
    return filter.equals(Batch.Filter.PASSED)
        ? List.of()
        : bound.predicates(seen, batch.shape().dates(), expectedDays());
  }

  /** Evaluated columns at the query's types, the others at the file's, and missing ones as null. */
  private Schema seenColumns(Predicate<String> wanted) {
    return bound
        .known()
        .merge(
            batch.columns(),
            (known, own) ->
                bound.isFixed(known.name())
                        && !batch.shape().excerpts().projected().contains(own.name())
                    ? known
                    : known.withType(own.type()))
        .filter(column -> wanted.test(column.name()));
  }

  private DateFilter.@Nullable Bounds expectedDays() {
    List<Dates> days = batch.keys().stream().map(bound::expectedDays).toList();
    return days.stream().allMatch(Dates::isAll)
        ? null
        : new DateFilter.Bounds(perFile(days, Dates::first), perFile(days, Dates::last));
  }

  private String perFile(List<Dates> days, Function<Dates, LocalDate> end) {
    List<@Nullable LocalDate> ends = new ArrayList<>();
    days.forEach(each -> ends.add(each.isAll() ? null : end.apply(each)));
    return Sql.cast(Sql.perFile(ends, source()), Temporal.DATE);
  }

  public int fileCount() {
    return batch.locations().size();
  }
}
