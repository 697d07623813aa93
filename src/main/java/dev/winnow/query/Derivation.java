package dev.winnow.query;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.types.Casts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * How a query's rows follow from those that an earlier one gave of the same file. Each column is
 * held already, is computed from held ones, or is <i>further</i>: it must be read, and is then
 * paired with the held rows by their order.
 */
public final class Derivation {
  private final BoundQuery before;
  private final BoundQuery now;
  private final List<OutputItem> held;
  private final List<OutputItem> wanted;

  /** Whether the select lists can only be compared as wholes. */
  private final boolean isOpaque;

  /**
   * The position of each held column that is a source column as the query now reads it, by folded
   * name.
   */
  private final Map<String, Integer> copies = new HashMap<>();

  private final Set<Integer> used = new TreeSet<>();
  private final List<String> outputs = new ArrayList<>();
  private final List<String> further = new ArrayList<>();
  private final List<String> moreTerms = new ArrayList<>();
  private final List<String> moreLateTerms = new ArrayList<>();
  private final Optional<String> obstacle;

  public Derivation(BoundQuery before, BoundQuery now) {
    this.before = before;
    this.now = now;
    Optional<List<OutputItem>> old =
        OutputItem.allOf(before)
            .filter(items -> before.query.aliasFilter == null && !before.query.isAggregated());
    Optional<List<OutputItem>> current = OutputItem.allOf(now);
    this.isOpaque = old.isEmpty() || current.isEmpty();
    this.held = isOpaque ? OutputItem.byPosition(before) : old.get();
    this.wanted = isOpaque ? OutputItem.byPosition(now) : current.get();
    for (int i = 0; i < held.size(); i++) {
      SqlType type = held.get(i).column().type().storable();
      int position = i;
      held.get(i)
          .origin()
          .filter(name -> !before.query.isAggregated())
          .flatMap(now.known()::find)
          .filter(column -> column.type().equals(type))
          .ifPresent(column -> copies.put(Column.fold(column.name()), position));
    }
    this.obstacle = compare().or(this::deriveFilter).or(this::deriveColumns);
  }

  /** Why the rows do not provably follow, as the end of a sentence. */
  public Optional<String> obstacle() {
    return obstacle;
  }

  private Optional<String> compare() {
    ParsedQuery old = before.query;
    ParsedQuery query = now.query;
    if (Expressions.areVolatile(
        query.engine,
        Stream.concat(
                Stream.of(
                    query.select,
                    query.aggregates,
                    query.aliasFilter == null ? null : query.aliasFilter.late()),
                query.filters().stream())
            .filter(Objects::nonNull)
            .toList())) {
      return Optional.of("its SQL may give another answer each time");
    } else if (before
        .known()
        .filter(column -> old.uses(column.name()) && query.uses(column.name()))
        .columns()
        .stream()
        .anyMatch(column -> !now.known().find(column.name()).equals(Optional.of(column)))) {
      return Optional.of("the source's columns now have other types");
    } else if (isOpaque
        && !(Expressions.allAgree(query.select.tree, old.select.tree)
            && query.select.aliases().equals(old.select.aliases())
            && namesOfSelected(now).equals(namesOfSelected(before)))) {
      return Optional.of("the select list has changed, and cannot be compared column by column");
    } else if (takesUnseenColumns()
        && !((old.select.hasStar() || old.select.evaluatesAll())
            && now.known().names().equals(before.known().names()))) {
      return Optional.of("* may stand for columns that the folder lacks");
    } else if (old.isAggregated()
        && !(query.aggregatedNames().equals(old.aggregatedNames())
            && query.text.groupBy().stream()
                .map(Column::fold)
                .toList()
                .equals(old.text.groupBy().stream().map(Column::fold).toList())
            && (query.aggregates == null
                ? old.aggregates == null
                : old.aggregates != null
                    && Expressions.allAgree(query.aggregates.tree, old.aggregates.tree)))) {
      return Optional.of("the folder holds only its own aggregates");
    }
    return Optional.empty();
  }

  private static List<String> namesOfSelected(BoundQuery bound) {
    return bound.rows().names().subList(0, bound.rows().size() - bound.addedColumns().size());
  }

  /** Whether a file with a column that the sample lacks would add it to the output. */
  public boolean takesUnseenColumns() {
    return now.query.select.hasStar() || now.query.select.evaluatesAll();
  }

  private Optional<String> deriveFilter() {
    ParsedQuery query = now.query;
    List<JsonNode> oldTerms = termsOf(before.query);
    boolean isWrapped =
        query.where != null
            && before.query.where != null
            && query.aliasFilter == null
            && before.query.aliasFilter == null
            && Expressions.agree(query.where.tree, before.query.where.tree);
    List<JsonNode> terms = isWrapped ? List.of() : termsOf(query);
    if (!isWrapped
        && !oldTerms.stream()
            .allMatch(old -> terms.stream().anyMatch(term -> Expressions.agree(term, old)))) {
      return Optional.of("the filter lets other rows through");
    }
    Predicate<JsonNode> isNew =
        term ->
            terms.contains(term)
                && oldTerms.stream().noneMatch(old -> Expressions.agree(term, old));
    boolean isHeld = true;
    for (JsonNode term :
        query.where == null
            ? List.<JsonNode>of()
            : Conjuncts.split(query.where.tree).filter(isNew).toList()) {
      isHeld &= takeColumnsOf(query.select.part(term));
      moreTerms.add(SqlParser.printed(query.engine, "--where", term));
    }
    for (ValueList list :
        query.lists.stream().filter(each -> !before.query.lists.contains(each)).toList()) {
      isHeld &=
          takeColumnsOf(
              query
                  .testedBy(list)
                  .orElseGet(() -> query.select.part(SqlParser.columnNamed(list.column()))));
      moreTerms.add(now.predicateOf(list));
    }
    if (query.inArea != null && before.query.inArea == null) {
      isHeld &= takeColumnsOf(query.inArea);
      moreTerms.add(now.inOrder(moreTerms, "(" + query.inArea.sql + ")"));
    }
    if (query.aliasFilter != null) {
      Conjuncts.split(query.aliasFilter.late().tree)
          .filter(isNew)
          .forEach(term -> moreLateTerms.add(SqlParser.printed(query.engine, "--where", term)));
      isHeld &= moreLateTerms.isEmpty() || query.aliasFilter.carried().isEmpty();
    }
    return isHeld && !(before.query.isAggregated() && filtersFurther())
        ? Optional.empty()
        : Optional.of("the filter reads a column that the folder lacks");
  }

  private boolean filtersFurther() {
    return !moreTerms.isEmpty() || !moreLateTerms.isEmpty();
  }

  private static List<JsonNode> termsOf(ParsedQuery query) {
    return Stream.of(query.where, query.aliasFilter == null ? null : query.aliasFilter.late())
        .filter(Objects::nonNull)
        .flatMap(filter -> Conjuncts.split(filter.tree))
        .toList();
  }

  /** False if the folder lacks a column that the expression reads. */
  private boolean takeColumnsOf(Clause expression) {
    List<String> names = expression.possibleColumns().stream().filter(now.known()::has).toList();
    if (expression.evaluatesAll() || !copies.keySet().containsAll(names)) {
      return false;
    }
    names.stream().map(copies::get).forEach(used::add);
    return true;
  }

  private Optional<String> deriveColumns() {
    if (before.query.isAggregated()) {
      return Optional.empty();
    }
    for (OutputItem item : wanted) {
      int position =
          IntStream.range(0, held.size())
              .filter(i -> Expressions.agree(item.expression(), held.get(i).expression()))
              .findFirst()
              .orElse(-1);
      if (position < 0 && !isPlain(now, item)) {
        return Optional.of("\"" + item.column().name() + "\" may change the number of rows");
      } else if (!isNeeded(item)) {
        outputs.add(Sql.cast("NULL", item.column().type()));
      } else if (position >= 0
          && (!isComputedWith(item)
              || item.column().type().equals(item.column().type().storable()))) {
        used.add(position);
        outputs.add("h" + position);
      } else if (isOpaque && item.origin().isEmpty()) {
        return Optional.of("the folder holds \"" + item.column().name() + "\" at another type");
      } else {
        String sql = SqlParser.printed(now.query.engine, "--select", item.expression());
        boolean isHeld = takeColumnsOf(now.query.select.part(item.expression()));
        outputs.add(isHeld ? sql : "f" + further.size());
        further.addAll(isHeld ? List.of() : List.of(sql));
      }
    }
    if (held.stream()
        .anyMatch(old ->
            wanted.stream()
                    .noneMatch(item -> Expressions.agree(item.expression(), old.expression()))
                && !isPlain(before, old))) {
      return Optional.of("a column that is left out may have changed the number of rows");
    }
    return further.isEmpty() ? Optional.empty() : obstacleToPairing();
  }

  /** Whether it gives one value for each row, by the row alone. */
  private boolean isPlain(BoundQuery bound, OutputItem item) {
    return item.origin().isPresent()
        || (!isOpaque
            && bound.repeatableSqlOf(SqlParser.withoutAlias(item.expression())).isPresent());
  }

  private boolean isNeeded(OutputItem item) {
    return !now.query.isAggregated() || isComputedWith(item);
  }

  private boolean isComputedWith(OutputItem item) {
    String name = Column.fold(item.column().name());
    return now.query.aggregatedNames().contains(name)
        || (!moreLateTerms.isEmpty()
            && Objects.requireNonNull(now.query.aliasFilter).late().names(name));
  }

  private Optional<String> obstacleToPairing() {
    if (filtersFurther() || now.query.isAggregated()) {
      return Optional.of(
          "it needs a further column and also "
              + (filtersFurther() ? "other rows" : "other groups"));
    } else if (isOpaque
        || !held.stream().allMatch(item -> isPlain(before, item))
        || !termsOf(before.query).stream()
            .allMatch(term -> before.repeatableSqlOf(term).isPresent())) {
      return Optional.of(
          "a further column cannot be paired with rows from an unnest or a subquery");
    }
    boolean savesAColumn =
        used.stream()
            .map(held::get)
            .flatMap(item -> before.query.select.part(item.expression()).possibleColumns().stream())
            .anyMatch(name -> now.known().has(name) && !now.query.filtersOn(name));
    used.addAll(heldKeys());
    return savesAColumn ? Optional.empty() : Optional.of("none of the folder's columns is needed");
  }

  /** The positions of the held columns that the folder is partitioned by. */
  public List<Integer> heldKeys() {
    return before.partitionBy().stream().map(before.output()::indexOf).toList();
  }

  /** The earlier query's output columns that it reads. */
  public Schema usedColumns() {
    return new Schema(used.stream().map(before.output()::get).toList());
  }

  /**
   * The query that reads the further columns, and after them the {@link #heldKeys}; empty if there
   * are none.
   */
  public Optional<ParsedQuery> furtherQuery() {
    if (further.isEmpty()) {
      return Optional.empty();
    }
    List<String> list = new ArrayList<>(further);
    heldKeys()
        .forEach(key ->
            list.add(SqlParser.printed(now.query.engine, "--select", held.get(key).expression())));
    ParsedQuery.Text text = now.query.text;
    return Optional.of(
        now.query.with(
            new ParsedQuery.Text(
                Sql.numbered(
                    list.size(), i -> list.get(i) + " AS " + BatchSql.ROW + "_further" + i),
                text.where(),
                text.dateColumn(),
                List.of(),
                null),
            now.query.lists,
            true));
  }

  public int furtherCount() {
    return further.size();
  }

  /** Whether each source's rows stay in their order within each partition, if they were. */
  public boolean keepsOrder() {
    List<JsonNode> keys =
        now.partitionBy().stream()
            .map(name -> wanted.get(Math.max(0, now.rows().indexOf(name))).expression())
            .toList();
    return !now.query.isAggregated()
        && !isOpaque
        && !now.query.select.has(Clause.JOINS)
        && (!filtersFurther()
            || (now.query.lists.size() == before.query.lists.size()
                && now.query.filters().stream().noneMatch(filter -> filter.has(Clause.JOINS))
                && moreLateTerms.isEmpty()))
        && heldKeys().stream()
            .allMatch(key ->
                keys.stream()
                    .anyMatch(same -> Expressions.agree(same, held.get(key).expression())));
  }

  /**
   * The rows as a staged file has them.
   *
   * @param rows a relation with the held columns {@code h0}, {@code h1} and so on, the further ones
   *     {@code f0} and so on, and {@code source}
   * @param partitionKey SQL over that for each row's source's key
   */
  public String stagedRowsOf(String rows, String partitionKey) {
    List<String> columns = new ArrayList<>(List.of("source AS " + BatchSql.SOURCE));
    used.forEach(position -> columns.add("h" + position + " AS " + BatchSql.ROW + "h" + position));
    IntStream.range(0, further.size())
        .forEach(i -> columns.add("f" + i + " AS " + BatchSql.ROW + "f" + i));
    copies.forEach((name, position) ->
        columns.addAll(
            used.contains(position)
                ? List.of("h" + position + " AS " + Sql.name(name))
                : List.of()));
    if (now.isPartitionKey(Partitioning.KEY_COLUMN)) {
      columns.add(partitionKey + " AS " + Partitioning.KEY_COLUMN);
    }
    String list =
        Sql.numbered(
            outputs.size(),
            i ->
                outputs.get(i).replaceFirst("^[hf]\\d+$", BatchSql.ROW + "$0")
                    + " AS "
                    + Sql.name(wanted.get(i).column().name()));
    String selected =
        "(SELECT * FROM (SELECT %s, %s FROM (SELECT * FROM (SELECT %s FROM %s) data WHERE %s) data) data WHERE %s)"
            .formatted(
                BatchSql.SOURCE,
                list,
                String.join(", ", columns),
                rows,
                allOf(moreTerms),
                allOf(moreLateTerms));
    return now.aggregation()
        .map(aggregation -> aggregation.stagedPartialsOf(selected))
        .orElseGet(() ->
            "SELECT %s, %s AS source FROM %s"
                .formatted(
                    Sql.numbered(
                        outputs.size(),
                        i ->
                            Casts.storable(
                                    Sql.name(wanted.get(i).column().name()),
                                    wanted.get(i).column().type(),
                                    now.output().get(i))
                                + " AS c"
                                + i),
                    BatchSql.SOURCE,
                    selected));
  }

  private static String allOf(List<String> terms) {
    return terms.isEmpty() ? "true" : String.join(" AND ", terms);
  }
}
