package dev.winnow.query;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Condition;
import dev.winnow.model.Covering;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Nested;
import dev.winnow.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a query needs of files with these columns: which of them, a condition that metadata can
 * check, and terms that can run early.
 */
public final class Pushdown {
  /** A part of the filter, and its SQL if it can run by itself. */
  private record Term(List<Integer> columns, Supplier<Optional<String>> sql) {}

  private final BoundQuery bound;
  private final Schema file;
  private final Dates dates;
  private final List<Integer> filterColumns;
  private final List<Integer> outputColumns;
  private final List<Integer> neededColumns;
  private final Map<Integer, Set<List<String>>> neededFields = new HashMap<>();
  private final boolean addsToOutput;
  private final List<Clause> conjuncts;
  private final Map<List<Integer>, List<Term>> terms;
  private final Map<List<Integer>, Optional<String>> termSql = new ConcurrentHashMap<>();
  private final Map<Dates, Condition> conditions = new ConcurrentHashMap<>();

  /** {@code dates} are the days that the files' rows are trimmed to. */
  public Pushdown(BoundQuery bound, Schema file, Dates dates) {
    this.bound = bound;
    this.file = file;
    this.dates = dates;
    this.filterColumns = positions(name -> bound.filtersOn(name, dates));
    this.outputColumns = positions(bound::outputs);
    this.neededColumns = positions(name -> bound.outputs(name) || bound.filtersOn(name, dates));
    neededColumns.forEach(this::findNeededFields);
    this.addsToOutput =
        outputColumns.stream()
            .map(file::get)
            .anyMatch(column ->
                !typeIn(bound.sampled(), column.name()).equals(Optional.of(column.type())));
    List<String> names = file.names().stream().map(bound::spellingOf).toList();
    this.conjuncts =
        Stream.of(bound.query.where, bound.query.inArea)
            .filter(Objects::nonNull)
            .flatMap(filter -> Conjuncts.of(filter, names).stream().map(filter::part))
            .toList();
    this.terms =
        terms().stream()
            .filter(term -> !term.columns().isEmpty())
            .collect(Collectors.groupingBy(Term::columns, LinkedHashMap::new, Collectors.toList()));
  }

  public Dates dates() {
    return dates;
  }

  /** The positions of the columns that the filter needs. */
  public List<Integer> filterColumns() {
    return filterColumns;
  }

  /** The positions of the columns that are needed of the rows that passed the filter. */
  public List<Integer> outputColumns() {
    return outputColumns;
  }

  public List<Integer> neededColumns() {
    return neededColumns;
  }

  private List<Integer> positions(Predicate<String> wanted) {
    return IntStream.range(0, file.size())
        .filter(i -> wanted.test(file.get(i).name()))
        .boxed()
        .toList();
  }

  /**
   * For each nested column that needs no cast and of which only some fields are read, by position:
   * the paths to those.
   */
  public Map<Integer, Set<List<String>>> neededFields() {
    return neededFields;
  }

  private void findNeededFields(int position) {
    String name = bound.spellingOf(file.get(position).name());
    Set<List<String>> paths = new HashSet<>(bound.query.select.fieldsOf(name));
    bound.query.filters().forEach(filter -> paths.addAll(filter.fieldsOf(name)));
    if (file.get(position).type() instanceof Nested
        && isReadAsStored(name)
        && !bound.query.isListed(name)
        && !paths.isEmpty()
        && !paths.contains(List.of())) {
      neededFields.put(position, paths);
    }
  }

  /** Whether the files have an output column that the sample lacks, or has at another type. */
  public boolean addsToOutput() {
    return addsToOutput;
  }

  /** {@code --date-column} is left out, since no row may go before its date has been checked. */
  private List<Term> terms() {
    List<Term> all = new ArrayList<>();
    for (Clause part : conjuncts) {
      if (!part.usesUnnamedColumns()) {
        all.add(new Term(positions(part::reads), () -> bound.repeatableSqlOf(part.tree)));
      }
    }
    for (ValueList list : bound.query.lists) {
      all.add(
          new Term(
              positions(name -> bound.query.tests(list, name)),
              () ->
                  Optional.of(bound.predicateOf(list))
                      .filter(sql -> bound.isRepeatable(bound.query.valueOf(list)))));
    }
    String dateColumn = bound.datePartitionColumn();
    if (!dates.isAll() && bound.query.date == null && dateColumn != null) {
      file.find(dateColumn)
          .ifPresent(column ->
              all.add(
                  new Term(
                      List.of(file.indexOf(dateColumn)),
                      () ->
                          Optional.of(
                              DateFilter.predicate(Sql.name(dateColumn), column.type(), dates)))));
    }
    return all;
  }

  /** For each group of the filter's terms that read the same columns, those columns. */
  public Set<List<Integer>> termColumns() {
    return terms.keySet();
  }

  /** SQL that every matching row passes, on just these columns; empty if there is none. */
  public Optional<String> termsOn(List<Integer> columns) {
    return termSql.computeIfAbsent(
        columns,
        first ->
            terms.getOrDefault(columns, List.of()).stream()
                .flatMap(term -> term.sql().get().stream())
                .reduce((one, other) -> one + " AND " + other));
  }

  /**
   * What a row must meet to be read. It may require less than the filter does.
   *
   * @param expected from {@link BoundQuery#expectedDays}: a row outside these days is read too, so
   *     that it stops the pull
   * @param coveringOf finds the boxes that this file keeps for a geometry column
   */
  public Condition condition(Dates expected, Function<String, Optional<Covering>> coveringOf) {
    Condition common = conditions.computeIfAbsent(expected, this::conditionFor);
    AreaFilter area = bound.query.area;
    if (area == null || !(bound.query.position instanceof Position.Shape shape)) {
      return common;
    }
    return file.find(shape.column().name())
        .map(Column::name)
        .flatMap(coveringOf)
        .<Condition>map(covering ->
            new Condition.All(
                List.of(
                    common,
                    area.conditionOn(
                        covering, new PredicateExtractor(file, this::isReadAsStored)))))
        .orElse(common);
  }

  private Condition conditionFor(Dates expected) {
    ParsedQuery query = bound.query;
    var extractor = new PredicateExtractor(file, this::isReadAsStored);
    List<Condition> parts =
        new ArrayList<>(
            List.of(extractor.ofAll(conjuncts.stream().map(part -> part.tree).toList())));
    query.lists.forEach(list -> parts.add(list.condition(bound.typeOf(list), extractor)));
    String dateColumn =
        query.date == null
            ? bound.datePartitionColumn()
            : PredicateExtractor.nameOf(query.date.tree);
    if (!dates.isAll() && dateColumn != null) {
      parts.add(
          DateFilter.condition(dateColumn, dates.union(Dates.ALL.minus(expected)), extractor));
    }
    return new Condition.All(parts);
  }

  private boolean isReadAsStored(String name) {
    return typeIn(file, name)
        .map(Types::comparisonFamilyOf)
        .equals(typeIn(bound.known(), name).map(Types::comparisonFamilyOf));
  }

  private static Optional<SqlType> typeIn(Schema schema, String name) {
    return schema.find(name).map(Column::type);
  }
}
