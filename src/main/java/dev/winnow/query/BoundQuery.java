package dev.winnow.query;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Dates;
import dev.winnow.model.ListCoverage;
import dev.winnow.model.Messages;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.options.Settings.Sense;
import dev.winnow.support.Digest;
import dev.winnow.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A query together with the types that its columns are read at, so that every file gives the same
 * answer however the files are batched.
 */
public final class BoundQuery {
  public final ParsedQuery query;

  private final SourceTypes sourceTypes;
  private final Schema sampled;
  private final Schema known;
  private final List<String> partitionBy;
  private final Partitioning partitioning;
  private final @Nullable String datePartitionColumn;
  private final List<String> addedColumns;
  private final Schema rows;
  private final @Nullable Aggregation aggregation;
  private final Map<ValueList, SqlType> listedTypes = new HashMap<>();
  private final Schema output;
  private final @Nullable SqlType dateType;
  private final boolean testsStayApart;

  /**
   * Checks the query against the columns, and refuses it if it does not fit.
   *
   * @param sampled the source's columns, as far as they have been seen
   */
  public BoundQuery(
      ParsedQuery parsed, Schema sampled, List<String> partitionBy, Partitioning partitioning) {

    this.sampled = sampled;
    // A declared column that the query names may be one that only unsampled files have.
    this.known =
        sampled.merge(
            new Schema(parsed.declaredTypes())
                .filter(column ->
                    sampled.has(column.name())
                        || parsed.filterNames(column.name())
                        || parsed.select.names(column.name())),
            (own, declared) -> own.withType(declared.type()));
    this.query = parsed.resolvedIn(known);
    this.partitionBy = List.copyOf(partitionBy);
    this.sourceTypes = new SourceTypes(this.query, partitionBy);
    this.partitioning = partitioning;
    this.datePartitionColumn = partitioning.isByDate() ? partitioning.column() : null;
    var check = new QueryBinder(query, known);
    Schema selected = check.selected();
    Schema added =
        check.missingFrom(selected, query.isAggregated() ? aggregatedColumns() : partitionBy);
    this.addedColumns = added.names();
    this.rows = selected.merge(added, (own, same) -> own);
    this.aggregation =
        query.isAggregated()
            ? new Aggregation(query.engine, query.text.groupBy(), query.aggregates, rows)
            : null;
    this.output =
        aggregation != null
            ? aggregation.result()
            : rows.map(column -> column.withType(column.type().storable()));
    QueryBinder.checkPartitioning(output, partitionBy);
    query.lists.forEach(list ->
        listedTypes.put(
            list,
            query
                .testedBy(list)
                .map(check::typeOf)
                .orElseGet(() -> known.find(list.column()).orElseThrow().type())));
    this.dateType = check.filters();
    this.testsStayApart =
        query.filters().stream().mapToLong(Clause::columnsStarCount).sum() > 1
            || query.filters().stream().anyMatch(filter -> filter.has("OPERATOR_UNPACK"));
  }

  /** The source's columns that the groups and the aggregates may read. */
  private List<String> aggregatedColumns() {
    return Stream.concat(known.names().stream(), Stream.of(Partitioning.KEY_COLUMN))
        .filter(name -> query.aggregatedNames().contains(Column.fold(name)))
        .toList();
  }

  /** The selected and the added columns, at the types that SQL gives them. */
  public Schema rows() {
    return rows;
  }

  public void noteIfInterval(Column selected, Messages messages) {
    if (selected.type().equals(SqlType.Other.INTERVAL) && !query.isAggregated()) {
      messages.notice(
          "\"%s\" is an interval, which Polars, pandas and R cannot open, so it is written as text. For seconds, select epoch(...) of it."
              .formatted(selected.name()));
    }
  }

  public Optional<Aggregation> aggregation() {
    return Optional.ofNullable(aggregation);
  }

  /** The source's columns as sampled and widened, which the journal keeps. */
  public Schema sampled() {
    return sampled;
  }

  /** The same with what {@code --types} declares. */
  public Schema known() {
    return known;
  }

  /** The output's columns, if no file differs from the sample. */
  public Schema output() {
    return output;
  }

  public List<String> partitionBy() {
    return partitionBy;
  }

  /**
   * The source's columns that the partitioning or the aggregation needs, and the select list does
   * not give.
   */
  public List<String> addedColumns() {
    return addedColumns;
  }

  /** Rows that were read under another signature may have got another answer. */
  public String signature() {
    return signature(query::computesWith);
  }

  /** The signature as format 1 computed it, which took all integer and decimal types for alike. */
  public String format1Signature() {
    return signature(column -> false);
  }

  private String signature(Predicate<String> needsExactType) {
    List<String> lines = new ArrayList<>();
    for (Column column : known.filter(sourceTypes::isFixed).columns()) {
      String type =
          needsExactType.test(column.name())
              ? column.type().toString()
              : Types.comparisonFamilyOf(column.type());
      lines.add(Column.fold(column.name()) + " " + type);
    }
    return Digest.of(String.join("\n", lines));
  }

  public @Nullable String datePartitionColumn() {
    return datePartitionColumn;
  }

  /**
   * The days on which {@code --date-column} may fall in a partition: its own, and one to each side
   * for another time zone. A row on any other day shows that the partitions that were not listed
   * may hold rows of the range too.
   */
  public Dates expectedDays(@Nullable String partitionKey) {
    return query.date == null ? Dates.ALL : partitioning.datesOf(partitionKey).widenedByADay();
  }

  /** The source column that an output column copies with the type that each file gives it. */
  public Optional<String> originOf(String outputColumn) {
    Optional<String> origin =
        addedColumns.contains(outputColumn)
            ? Optional.of(outputColumn)
            : query.select.originOf(outputColumn);
    return origin.filter(name -> !isFixed(name) && !isPartitionKey(name));
  }

  /** Whether the column is cast to the query's type before the user's SQL sees it. */
  boolean isFixed(String column) {
    return known.find(column).map(sourceTypes::isFixed).orElseGet(() -> query.evaluates(column));
  }

  /** The output columns whose types {@code --types} settles when they are published. */
  public Schema declaredOutput(Schema columns) {
    List<Column> declared = new ArrayList<>();
    for (Column column : columns.columns()) {
      originOf(column.name())
          .flatMap(query::declaredType)
          .ifPresent(type -> declared.add(column.withType(type)));
    }
    return new Schema(declared);
  }

  /** Whether {@code --types} names the output column, or the one that it copies. */
  public boolean isDeclared(String outputColumn) {
    return query.declaredType(query.select.originOf(outputColumn).orElse(outputColumn)).isPresent();
  }

  boolean isPartitionKey(String name) {
    return Column.fold(name).equals(Partitioning.KEY_COLUMN) && !known.has(Partitioning.KEY_COLUMN);
  }

  public SourceTypes sourceTypes() {
    return sourceTypes;
  }

  public boolean trimsDatesOf(Schema file) {
    return query.date != null
        || (datePartitionColumn != null
            && file.has(datePartitionColumn)
            && known
                .find(datePartitionColumn)
                .filter(column -> DateFilter.canFilter(column.type()))
                .isPresent());
  }

  public boolean hasFilter(Dates dates) {
    return query.filtersRows() || !dates.isAll();
  }

  /**
   * Whether the filter can be run by itself, on some columns, to tell the matching rows' numbers.
   */
  public boolean canProbe() {
    return !query.filterUsesUnnamedColumns();
  }

  /** Whether each file needs a statement of its own. */
  public boolean usesUnnamedColumns() {
    return query.usesUnnamedColumns();
  }

  /** The source's columns that it reads of files that are trimmed to these dates. */
  public List<String> columnsRead(Dates dates) {
    return sampled
        .filter(column -> outputs(column.name()) || filtersOn(column.name(), dates))
        .names();
  }

  /** The columns that {@code --where}, the lists and the area look at. */
  public List<String> filteredColumns() {
    return known.filter(column -> filtersOn(column.name(), Dates.ALL)).names();
  }

  boolean filtersOn(String column, Dates dates) {
    return (query.where != null && query.where.reads(spellingOf(column)))
        || query.isListed(column)
        || (query.inArea != null && query.inArea.reads(column))
        || (!dates.isAll()
            && (query.date != null
                ? query.date.reads(spellingOf(column))
                : isDatePartitionColumn(column)));
  }

  /** The name as the user's SQL sees it, whatever its case in a file. */
  String spellingOf(String column) {
    return known.find(column).map(Column::name).orElse(column);
  }

  /**
   * A term of the filter as SQL. Empty if it might answer otherwise a second time, which is when
   * TRY refuses it.
   */
  Optional<String> repeatableSqlOf(JsonNode term) {
    return SqlParser.textOf(query.engine, term)
        .map(sql -> "(" + sql + ")")
        .filter(this::isRepeatable);
  }

  /** Also false for an unnest or a subquery. */
  boolean isRepeatable(String expression) {
    return new QueryBinder(query, known).binds("TRY(" + expression + ")");
  }

  private boolean isDatePartitionColumn(String column) {
    return datePartitionColumn != null
        && Column.fold(datePartitionColumn).equals(Column.fold(column));
  }

  boolean outputs(String column) {
    return query.select.reads(spellingOf(column))
        || query.isListed(column)
        || addedColumns.stream().anyMatch(added -> Column.fold(added).equals(Column.fold(column)));
  }

  /**
   * The tests that a row must pass, given the columns as the statement sees them.
   *
   * @param expected null to leave out the check of {@link #expectedDays}
   */
  List<String> predicates(Schema seen, Dates dates, DateFilter.@Nullable Bounds expected) {
    List<String> tests = new ArrayList<>();
    if (!dates.isAll() && query.date != null && dateType != null) {
      String value = "(" + Sql.userSql(query.date.sql) + ")";
      tests.add(
          expected == null
              ? DateFilter.predicate(value, dateType, dates)
              : DateFilter.checkedPredicate(value, dateType, dates, expected));
    } else if (!dates.isAll() && datePartitionColumn != null) {
      SqlType type = seen.find(datePartitionColumn).orElseThrow().type();
      tests.add(DateFilter.predicate(Sql.name(datePartitionColumn), type, dates));
    }
    if (query.where != null) {
      tests.add("(" + Sql.userSql(query.where.sql) + ")");
    }
    query.lists.forEach(list -> tests.add(predicateOf(list)));
    if (query.inArea == null) {
      return List.copyOf(tests);
    }
    // The area comes last, so that the filter can keep a bad geometry from it.
    return List.of(inOrder(tests, "(" + query.inArea.sql + ")"));
  }

  /**
   * All the tests, in one expression, within which DuckDB keeps their order. It refuses one with
   * two {@code COLUMNS(...)}, or with {@code *COLUMNS(...)} beside most operators, so those stay
   * apart.
   */
  String inOrder(List<String> tests, String last) {
    if (tests.isEmpty()) {
      return last;
    }
    String first = String.join(" AND ", tests);
    return testsStayApart
        ? first + " AND " + last
        : "CASE WHEN " + first + " THEN " + last + " END";
  }

  SqlType typeOf(ValueList list) {
    return Objects.requireNonNull(listedTypes.get(list));
  }

  String predicateOf(ValueList list) {
    return list.predicate(query.valueOf(list), typeOf(list));
  }

  /** Lists of numbers for a column of text. */
  public List<ValueList> listsThatMayLackZeros() {
    return query.lists.stream()
        .filter(list -> typeOf(list) == Plain.VARCHAR && list.mayLackZeros())
        .toList();
  }

  public List<ValueList> includedLists() {
    return query.lists.stream().filter(list -> list.sense() == Sense.IN).toList();
  }

  /** How many of each {@code --in} list's values were in the rows that this run staged. */
  public List<ListCoverage> listMatches() {
    return includedLists().stream().map(list -> list.matches(typeOf(list))).toList();
  }

  /** The query as the user would write it, for files that are trimmed to these dates. */
  public String sql(Dates dates) {
    List<String> tests = predicates(known, dates, null);
    String added = addedColumns.isEmpty() ? "" : ", " + Sql.join(addedColumns, Sql::name);
    String where = tests.isEmpty() ? "" : " WHERE " + String.join(" AND ", tests);
    AliasFilter aliases = query.aliasFilter;
    String sql =
        "SELECT "
            + (aliases == null ? "" : aliases.carriedList())
            + query.select.sql
            + added
            + " FROM data"
            + where;
    sql = aliases == null ? sql : aliases.applyTo(sql);
    if (aggregation != null) {
      List<String> list = new ArrayList<>(query.text.groupBy().stream().map(Sql::name).toList());
      Optional.ofNullable(query.aggregates).ifPresent(clause -> list.add(clause.sql));
      sql = "SELECT " + String.join(", ", list) + " FROM (" + sql + ") data GROUP BY ALL";
    }
    return sql.replace("(\n", "(").replace("\n)", ")");
  }
}
