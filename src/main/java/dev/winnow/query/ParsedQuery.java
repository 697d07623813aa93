package dev.winnow.query;

import dev.winnow.duckdb.Engine;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.support.Failures;
import dev.winnow.types.TextRules;
import dev.winnow.types.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which rows and columns the user asked for, parsed and checked before any file is seen. */
public final class ParsedQuery {
  /**
   * The request's text.
   *
   * @param types the types that the user declared, by column
   * @param tables the side tables, by folded name
   */
  public record Text(
      String select,
      @Nullable String where,
      @Nullable String dateColumn,
      Map<String, String> types,
      boolean allText,
      TextRules rules,
      Map<String, Schema> tables) {}

  public final Engine engine;
  final Clause select;
  final @Nullable Clause where;
  final @Nullable Clause date;
  final List<ValueList> lists;
  final @Nullable AreaFilter area;

  /** Where a row is, and the test of that; null until the source's columns are known. */
  final @Nullable Position position;

  final @Nullable Clause inArea;
  public final boolean allText;
  public final TextRules textRules;
  public final Types types;
  private final Schema declared;

  public ParsedQuery(Engine engine, Text text, List<ValueList> lists, @Nullable AreaFilter area) {
    Set<String> tables = text.tables().keySet();
    this.engine = engine;
    this.allText = text.allText();
    this.textRules = text.rules();
    this.lists = List.copyOf(lists);
    this.area = area;
    this.position = null;
    this.inArea = null;
    this.select = Clause.selectList(engine, SqlParser.trim(text.select()), tables);
    this.where = expression("--where", text.where(), tables);
    this.date = expression("--date-column", text.dateColumn(), tables);
    this.types = new Types(engine);
    this.declared = types.declared(text.types());
    Subqueries.requireOwnColumns(select.tree, select.option, text.tables());
    filters()
        .forEach(clause -> Subqueries.requireOwnColumns(clause.tree, clause.option, text.tables()));
  }

  private ParsedQuery(ParsedQuery query, AreaFilter area, Position position) {
    this.engine = query.engine;
    this.allText = query.allText;
    this.textRules = query.textRules;
    this.lists = query.lists;
    this.select = query.select;
    this.where = query.where;
    this.date = query.date;
    this.types = query.types;
    this.declared = query.declared;
    this.area = area;
    this.position = position;
    this.inArea = Clause.expression(engine, "--geometry", area.sqlOf(position), Set.of());
  }

  /** The same, with its area tested on those of these columns that tell where a row is. */
  ParsedQuery placedIn(Schema source) {
    return area == null ? this : new ParsedQuery(this, area, area.positionIn(source));
  }

  /** Whether anything but the dates leaves rows out. */
  public boolean filtersRows() {
    return where != null || !lists.isEmpty() || area != null;
  }

  private @Nullable Clause expression(String option, @Nullable String sql, Set<String> tables) {
    if (sql != null && sql.isBlank()) {
      throw Failures.request(option + " is empty. Give it an expression, or leave it out.");
    }
    return sql == null ? null : Clause.expression(engine, option, SqlParser.trim(sql), tables);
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

  boolean isListed(String column) {
    return lists.stream().anyMatch(list -> Column.fold(list.column()).equals(Column.fold(column)));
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
