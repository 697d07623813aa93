package dev.winnow.query;

import dev.winnow.ListMatch;
import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Condition;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.support.Digest;
import dev.winnow.support.Failures;
import dev.winnow.types.Types;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query together with the types that its columns are read at, so that every file gives the same
 * answer however the files are batched. It tells which columns of a file to fetch.
 */
public final class BoundQuery {
  public static final String PARTITION_KEY = "partition_key";

  public final ParsedQuery query;
  public final Types types;
  private final Schema sampled;
  private final Schema known;
  private final List<String> partitionBy;
  private final @Nullable String datePartitionColumn;
  private final List<String> addedColumns;
  private final Schema output;
  private final @Nullable String dateType;

  /**
   * Checks the query against the columns, and refuses it if it does not fit.
   *
   * @param sampled the source's columns, as far as they have been seen
   * @param datePartitionColumn the column by whose date the source is partitioned
   */
  public BoundQuery(
      ParsedQuery query,
      Schema sampled,
      List<String> partitionBy,
      @Nullable String datePartitionColumn) {
    this.query = query;
    this.types = new Types(query.engine);
    this.sampled = sampled;
    this.known =
        sampled.map(
            column -> column.withType(query.declaredType(column.name()).orElse(column.type())));
    this.partitionBy = List.copyOf(partitionBy);
    this.datePartitionColumn = datePartitionColumn;
    var check = new QueryBinder(query, known);
    Schema selected = check.selected();
    this.addedColumns = check.missingFrom(selected, partitionBy);
    this.output = check.withPartitionColumns(selected, partitionBy);
    this.dateType = check.filters();
  }

  /** The source's columns as sampled and widened, which the journal keeps. */
  public Schema sampled() {
    return sampled;
  }

  Schema known() {
    return known;
  }

  /** The output's columns, if no file differs from the sample. */
  public Schema output() {
    return output;
  }

  public List<String> partitionBy() {
    return partitionBy;
  }

  /** The partition columns that the select list does not give. */
  public List<String> addedColumns() {
    return addedColumns;
  }

  /** Rows that were read under another signature may have got another answer. */
  public String signature() {
    List<String> families = new ArrayList<>();
    for (Column column : known.columns()) {
      if (query.evaluates(column.name())) {
        families.add(Column.fold(column.name()) + " " + Types.familyOf(column.type()));
      }
    }
    return Digest.of(String.join("\n", families));
  }

  /** The source column that an output column copies with the type that each file gives it. */
  public Optional<String> originOf(String outputColumn) {
    Optional<String> origin =
        addedColumns.contains(outputColumn)
            ? Optional.of(outputColumn)
            : query.select.originOf(outputColumn);
    return origin.filter(name -> !query.evaluates(name) && !isPartitionKey(name));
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

  boolean isPartitionKey(String name) {
    return Column.fold(name).equals(PARTITION_KEY) && !known.has(PARTITION_KEY);
  }

  /** The sampled columns, widened to hold this file's; empty if they do already. */
  public Optional<Schema> widenedFor(Schema file, TypeOrigin typeOrigin) {
    Schema relevant =
        file.filter(
            column ->
                query.evaluates(column.name()) && query.declaredType(column.name()).isEmpty());
    Schema widened = merge(query, sampled, relevant, typeOrigin);
    return widened.equals(sampled) ? Optional.empty() : Optional.of(widened);
  }

  /** Joins two files' columns. A clash matters here only if the query evaluates that column. */
  public static Schema merge(ParsedQuery query, Schema seen, Schema file, TypeOrigin typeOrigin) {
    var types = new Types(query.engine);
    return seen.merge(
        file,
        (old, other) -> {
          Optional<Column> joined = types.join(old, other, typeOrigin);
          if (!query.evaluates(old.name()) || query.declaredType(old.name()).isPresent()) {
            return joined.orElse(old);
          }
          return joined.orElseThrow(
              () ->
                  Failures.data(
                      "column \"%s\" is %s in this file and %s in others, and no type holds both. Choose one, as in --types %s=VARCHAR."
                          .formatted(old.name(), other.type(), old.type(), old.name())));
        });
  }

  /** Whether any rows can be trimmed to a range of dates. */
  public boolean trimsDates() {
    return trimsDatesOf(known);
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
    return query.where != null || !query.lists.isEmpty() || !dates.isAll();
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

  /** The columns that {@code --where} and the lists look at. */
  public List<String> filteredColumns() {
    return known.filter(column -> filtersOn(column.name(), Dates.ALL)).names();
  }

  /** Whether the file has nothing to add to the output's columns or their types. */
  public boolean knowsOutputOf(Schema file) {
    return file.columns().stream()
        .allMatch(
            c ->
                !outputs(c.name())
                    || sampled
                        .find(c.name())
                        .map(Column::type)
                        .filter(c.type()::equals)
                        .isPresent());
  }

  /** The types that all rows of a CSV file give the columns whose types matter to the query. */
  public Schema evaluatedTypesOf(CsvFormat csv, Path file) {
    return query.typesOf(csv, file, query::evaluates, Long.MAX_VALUE);
  }

  /** The same, for only those columns that no file has had before. */
  public Schema newColumnsOf(CsvFormat csv, Path file) {
    Predicate<String> isNew = name -> query.evaluates(name) && !known.has(name);
    return query
        .typesOf(csv, file, isNew, Long.MAX_VALUE)
        .filter(column -> isNew.test(column.name()));
  }

  boolean filtersOn(String column, Dates dates) {
    return (query.where != null && query.where.evaluates(column))
        || query.isListed(column)
        || (!dates.isAll()
            && (query.date != null ? query.date.evaluates(column) : isDatePartitionColumn(column)));
  }

  private boolean isDatePartitionColumn(String column) {
    return datePartitionColumn != null
        && Column.fold(datePartitionColumn).equals(Column.fold(column));
  }

  boolean outputs(String column) {
    return query.select.reads(column)
        || query.isListed(column)
        || addedColumns.stream().anyMatch(added -> Column.fold(added).equals(Column.fold(column)));
  }

  /** The positions of the file's columns that the filter needs. */
  public List<Integer> filterColumns(Schema file, Dates dates) {
    return positions(file, name -> filtersOn(name, dates));
  }

  /** The positions of the file's columns that are needed of the rows that passed the filter. */
  public List<Integer> outputColumns(Schema file) {
    return positions(file, this::outputs);
  }

  public List<Integer> neededColumns(Schema file, Dates dates) {
    return positions(file, name -> outputs(name) || filtersOn(name, dates));
  }

  private static List<Integer> positions(Schema file, Predicate<String> wanted) {
    return IntStream.range(0, file.size())
        .filter(i -> wanted.test(file.get(i).name()))
        .boxed()
        .toList();
  }

  /** What the filter requires of a row of this file, as far as statistics can check it. */
  public Condition condition(Schema file, Dates dates) {
    var extractor = new PredicateExtractor(file, name -> isReadAsStored(file, name));
    List<Condition> parts = new ArrayList<>();
    if (query.where != null) {
      parts.add(extractor.of(query.where.tree));
    }
    query.lists.forEach(list -> parts.add(list.condition(typeOf(list.column()), extractor)));
    String dateColumn =
        query.date == null ? datePartitionColumn : PredicateExtractor.nameOf(query.date.tree);
    if (!dates.isAll() && dateColumn != null) {
      parts.add(DateFilter.condition(dateColumn, dates, extractor));
    }
    return new Condition.All(parts);
  }

  private boolean isReadAsStored(Schema file, String name) {
    return file.find(name)
        .map(Column::type)
        .map(Types::familyOf)
        .equals(known.find(name).map(Column::type).map(Types::familyOf));
  }

  /** The tests that a row must pass, given the columns as the statement sees them. */
  List<String> predicates(Schema seen, Dates dates) {
    List<String> tests = new ArrayList<>();
    if (!dates.isAll() && query.date != null && dateType != null) {
      tests.add(DateFilter.predicate("(" + Sql.userSql(query.date.sql) + ")", dateType, dates));
    } else if (!dates.isAll() && datePartitionColumn != null) {
      String type = seen.find(datePartitionColumn).orElseThrow().type();
      tests.add(DateFilter.predicate(Sql.name(datePartitionColumn), type, dates));
    }
    if (query.where != null) {
      tests.add("(" + Sql.userSql(query.where.sql) + ")");
    }
    query.lists.forEach(list -> tests.add(list.predicate(typeOf(list.column()))));
    return tests;
  }

  private String typeOf(String column) {
    return known.find(column).map(Column::type).orElse(Types.TEXT);
  }

  public List<ValueList> includedLists() {
    return query.lists.stream().filter(list -> list.sense() == ValueList.Sense.IN).toList();
  }

  /** How many of each {@code --in} list's values were in the rows that this session staged. */
  public List<ListMatch> listMatches() {
    return includedLists().stream().map(list -> list.matches(typeOf(list.column()))).toList();
  }

  /** The query as the user would write it, for files that are trimmed to these dates. */
  public String sql(Dates dates) {
    List<String> tests = predicates(known, dates);
    String added = addedColumns.isEmpty() ? "" : ", " + Sql.join(addedColumns, Sql::name);
    String where = tests.isEmpty() ? "" : " WHERE " + String.join(" AND ", tests);
    return ("SELECT " + query.select.sql + added + " FROM data" + where)
        .replace("(\n", "(")
        .replace("\n)", ")");
  }
}
