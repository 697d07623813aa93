package dev.winnow.query;

import dev.winnow.model.Column;
import dev.winnow.model.Condition;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Nested;
import dev.winnow.types.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What a query needs of a file: which columns, and a condition that its statistics can check. */
public final class Pushdown {
  private final BoundQuery bound;
  private final Schema file;
  private final Dates dates;

  /** {@code dates} are the days that the file's rows are trimmed to. */
  public Pushdown(BoundQuery bound, Schema file, Dates dates) {
    this.bound = bound;
    this.file = file;
    this.dates = dates;
  }

  /** The positions of the columns that the filter needs. */
  public List<Integer> filterColumns() {
    return positions(name -> bound.filtersOn(name, dates));
  }

  /** The positions of the columns that are needed of the rows that passed the filter. */
  public List<Integer> outputColumns() {
    return positions(bound::outputs);
  }

  public List<Integer> neededColumns() {
    return positions(name -> bound.outputs(name) || bound.filtersOn(name, dates));
  }

  private List<Integer> positions(Predicate<String> wanted) {
    return IntStream.range(0, file.size())
        .filter(i -> wanted.test(file.get(i).name()))
        .boxed()
        .toList();
  }

  /**
   * For each struct that needs no cast and of which only some fields are read, by position: the
   * paths to those.
   */
  public Map<Integer, Set<List<String>>> neededFields() {
    Map<Integer, Set<List<String>>> byColumn = new HashMap<>();
    for (int position : neededColumns()) {
      String name = file.get(position).name();
      Set<List<String>> paths = new HashSet<>(bound.query.select.fieldsOf(name));
      bound.query.filters().forEach(filter -> paths.addAll(filter.fieldsOf(name)));
      if (file.get(position).type() instanceof Nested
          && isReadAsStored(name)
          && !bound.query.isListed(name)
          && !paths.isEmpty()
          && !paths.contains(List.of())) {
        byColumn.put(position, paths);
      }
    }
    return byColumn;
  }

  /** Whether the file has an output column that the sample lacks, or has at another type. */
  public boolean addsToOutput() {
    return file.columns().stream()
        .filter(column -> bound.outputs(column.name()))
        .anyMatch(
            column -> !typeIn(bound.sampled(), column.name()).equals(Optional.of(column.type())));
  }

  /**
   * What a row must meet to be read. It may require less than the filter does.
   *
   * @param expected from {@link BoundQuery#expectedDays}: a row outside these days is read too, so
   *     that it stops the pull
   */
  public Condition condition(Dates expected) {
    ParsedQuery query = bound.query;
    var extractor = new PredicateExtractor(file, this::isReadAsStored);
    List<Condition> parts = new ArrayList<>();
    if (query.where != null) {
      parts.add(extractor.of(query.where.tree));
    }
    query.lists.forEach(list -> parts.add(list.condition(bound.typeOf(list.column()), extractor)));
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
