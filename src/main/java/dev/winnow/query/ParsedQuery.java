package dev.winnow.query;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.types.TextRules;
import dev.winnow.types.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which rows and columns the user asked for, parsed and checked before any file is seen. */
public final class ParsedQuery {
  /** The SQL of a request, as it was typed. */
  public record Text(
      String select,
      @Nullable String where,
      @Nullable String dateColumn,
      List<String> groupBy,
      @Nullable String aggregate) {}

  /**
   * How the source is read.
   *
   * @param types the types that the user declared, by column
   * @param tables the side tables, by folded name
   */
  public record Reading(
      Map<String, String> types, boolean allText, TextRules rules, Map<String, Schema> tables) {}

  public final Engine engine;
  public final Text text;
  final Clause select;
  final @Nullable Clause where;
  final @Nullable Clause date;
  final @Nullable Clause aggregates;
  public final List<ValueList> lists;
  final @Nullable AreaFilter area;
  public final boolean allText;
  public final TextRules textRules;
  public final Types types;
  private final Reading reading;
  private final Schema declared;

  /** For the lists that test an expression, and not a column. */
  private final Map<ValueList, Clause> listed = new LinkedHashMap<>();

  // These are null until the source's columns are known.
  final @Nullable Position position;
  final @Nullable Clause inArea;
  final @Nullable AliasFilter aliasFilter;

  public ParsedQuery(
      Engine engine, Text text, Reading reading, List<ValueList> lists, @Nullable AreaFilter area) {
    Set<String> tables = reading.tables().keySet();
    this.engine = engine;
    this.text = text;
    this.reading = reading;
    this.allText = reading.allText();
    this.textRules = reading.rules();
    this.lists = List.copyOf(lists);
    this.area = area;
    this.position = null;
    this.inArea = null;
    this.aliasFilter = null;
    Clause typed = Clause.selectList(engine, SqlParser.trim(text.select()), tables);
    this.where = expression("--where", text.where());
    this.date = expression("--date-column", text.dateColumn());
    this.aggregates =
        text.aggregate() == null
            ? null
            : Clause.aggregates(engine, SqlParser.trim(text.aggregate()), tables);
    this.select = isAggregated() ? typed.feeding(aggregatedNames(), true) : typed;
    this.types = new Types(engine);
    this.declared = types.declared(reading.types());
    for (ValueList list : lists) {
      try {
        expressionOf(list).ifPresent(clause -> listed.put(list, clause));
      } catch (Failure perhapsAName) {
        // A column's name may look like an expression, so this counts only once the columns are
        // known.
      }
    }
    Stream.concat(Stream.of(select, aggregates).filter(Objects::nonNull), filters().stream())
        .forEach(
            clause -> Subqueries.requireOwnColumns(clause.tree, clause.option, reading.tables()));
    if (isAggregated()
        && (select.has("COLLATE") || (aggregates != null && aggregates.has("COLLATE")))) {
      throw Failures.request(
          "COLLATE cannot be merged exactly from the results of single files. Use lower(...) in its"
              + " place.");
    }
  }

  private ParsedQuery(ParsedQuery query, Schema source) {
    this.engine = query.engine;
    this.text = query.text;
    this.reading = query.reading;
    this.allText = query.allText;
    this.textRules = query.textRules;
    this.lists = query.lists;
    this.date = query.date;
    this.aggregates = query.aggregates;
    this.types = query.types;
    this.declared = query.declared;
    this.area = query.area;
    this.position = area == null ? null : area.positionIn(source);
    this.inArea =
        area == null || position == null ? null : expression("--geometry", area.sqlOf(position));
    this.aliasFilter =
        query.where == null ? null : AliasFilter.of(query.where, query.select, source).orElse(null);
    this.where = aliasFilter == null ? query.where : aliasFilter.early();
    Set<String> usedLater = aggregatedNames();
    Optional.ofNullable(aliasFilter)
        .ifPresent(filter -> usedLater.addAll(filter.late().possibleColumns()));
    this.select =
        aliasFilter == null ? query.select : query.select.feeding(usedLater, isAggregated());
    for (ValueList list : lists) {
      if (!source.has(list.column())) {
        Optional.ofNullable(query.listed.get(list))
            .or(() -> expressionOf(list))
            .ifPresent(clause -> listed.put(list, clause));
      }
    }
  }

  /** The same, with each name taken for what it is among these columns of the source. */
  ParsedQuery resolvedIn(Schema source) {
    return new ParsedQuery(this, source);
  }

  /** Another query that reads the source as this one does. */
  public ParsedQuery with(Text other, List<ValueList> otherLists, boolean hasArea) {
    return new ParsedQuery(engine, other, reading, otherLists, hasArea ? area : null);
  }

  /** Some columns of all rows of the dates. */
  public ParsedQuery selecting(String list) {
    return with(new Text(list, null, text.dateColumn(), List.of(), null), List.of(), false);
  }

  private @Nullable Clause expression(String option, @Nullable String sql) {
    if (sql != null && sql.isBlank()) {
      throw Failures.request(option + " is empty. Give it an expression, or leave it out.");
    }
    return sql == null
        ? null
        : Clause.expression(engine, option, SqlParser.trim(sql), reading.tables().keySet());
  }

  private Optional<Clause> expressionOf(ValueList list) {
    return list.column().matches("[\\w ]+")
        ? Optional.empty()
        : Optional.ofNullable(expression(list.option(), list.column()));
  }

  /** Empty if the list tests a column. */
  Optional<Clause> testedBy(ValueList list) {
    return Optional.ofNullable(listed.get(list));
  }

  /** SQL for what the list tests. */
  public String valueOf(ValueList list) {
    return testedBy(list)
        .map(clause -> "(" + Sql.userSql(clause.sql) + ")")
        .orElse(Sql.name(list.column()));
  }

  public boolean isAggregated() {
    return aggregates != null || !text.groupBy().isEmpty();
  }

  /** The folded names that the groups and the aggregates may read. */
  Set<String> aggregatedNames() {
    Set<String> names = new HashSet<>(aggregates == null ? Set.of() : aggregates.possibleColumns());
    text.groupBy().forEach(name -> names.add(Column.fold(name)));
    return names;
  }

  /** Whether anything but the dates leaves out rows of the source. */
  public boolean filtersRows() {
    return where != null || !lists.isEmpty() || area != null;
  }

  /**
   * Whether rows that pass the filter on the source may still be left out after the select list.
   */
  public boolean mayFilterAliases() {
    return where != null && !Collections.disjoint(where.possibleColumns(), select.aliases());
  }

  public List<Column> declaredTypes() {
    return declared.columns();
  }

  public Optional<SqlType> declaredType(String column) {
    return declared.find(column).map(Column::type);
  }

  List<Clause> filters() {
    List<Clause> filters = new ArrayList<>();
    Optional.ofNullable(where).ifPresent(filters::add);
    Optional.ofNullable(date).ifPresent(filters::add);
    Optional.ofNullable(inArea).ifPresent(filters::add);
    filters.addAll(listed.values());
    return filters;
  }

  /** Whether {@code --where}, a list, the area or {@code --date-column} looks at the column. */
  boolean filtersOn(String column) {
    return filters().stream().anyMatch(filter -> filter.evaluates(column)) || isListed(column);
  }

  /** The same, by its name and not through {@code COLUMNS(...)}. */
  boolean filterNames(String column) {
    return filters().stream().anyMatch(filter -> filter.names(column)) || isListed(column);
  }

  /** Whether a list tests the column, or an expression of it. */
  boolean isListed(String column) {
    return lists.stream().anyMatch(list -> tests(list, column));
  }

  boolean tests(ValueList list, String column) {
    return Column.fold(list.column()).equals(Column.fold(column))
        || testedBy(list).filter(clause -> clause.reads(column)).isPresent();
  }

  /** Whether the answer depends on the column's type, which must then be the same in every file. */
  boolean evaluates(String column) {
    return filtersOn(column) || select.evaluates(column);
  }

  /** Whether it does more with the column than to compare it with constants. */
  boolean computesWith(String column) {
    return select.computesWith(column)
        || filters().stream().anyMatch(filter -> filter.computesWith(column));
  }

  public boolean uses(String column) {
    return filtersOn(column)
        || select.reads(column)
        || (area != null && inArea == null && area.mayRead(column));
  }

  /** Whether a column that winnow added for its own use could be seen by the user's SQL. */
  public boolean usesUnnamedColumns() {
    return select.usesUnnamedColumns() || filterUsesUnnamedColumns();
  }

  boolean filterUsesUnnamedColumns() {
    return filters().stream().anyMatch(Clause::usesUnnamedColumns);
  }
}
