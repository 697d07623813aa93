package dev.winnow.query;

import dev.winnow.duckdb.Engine;
import dev.winnow.model.Column;
import dev.winnow.support.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What one piece of the user's SQL does with the source's columns. Any name in it may be a column,
 * so it may report more columns than are used, never fewer. All names are folded.
 */
final class Clause {
  /** The expressions that DuckDB may run as a join, which does not keep the order of rows. */
  static final String JOINS = "SUBQUERY|COMPARE_(NOT_)?IN";

  final String option;
  final String sql;
  final JsonNode tree;
  final Restrictions restrictions;

  /** Names whose values go into an expression, so that the answer depends on their types. */
  private final Set<String> evaluated = new HashSet<>();

  /** Those of them that are not only compared with constants. */
  private final Set<String> computed = new HashSet<>();

  /** For each of those names, the paths that lead on from it; an empty one if it is used whole. */
  private final Map<String, Set<List<String>>> fields = new HashMap<>();

  /** For each output that is merely a column under some name: that column. */
  private final Map<String, String> copies = new HashMap<>();

  private final Set<String> excluded = new HashSet<>();

  private final Set<String> tables;

  /** Each {@code COLUMNS(...)} that picks by name, under its node. */
  private final Map<JsonNode, ColumnsStar> columnStars = new LinkedHashMap<>();

  private final Engine engine;
  private int stars;
  private boolean unnamedColumns;
  private boolean callsFunction;

  /** Whether a star gives no more than the columns that are used further on. */
  private boolean starsAreNarrowed;

  private Clause(Engine engine, String option, String sql, JsonNode tree, Set<String> tables) {
    this.engine = engine;
    this.option = option;
    this.sql = sql;
    this.tree = tree;
    this.restrictions = new Restrictions(option);
    this.tables = tables;
  }

  static Clause selectList(Engine engine, String sql, Set<String> tables) {
    return selectList(engine, sql, SqlParser.selectList(engine, "--select", sql), tables)
        .checked(engine);
  }

  private static Clause selectList(Engine engine, String sql, JsonNode tree, Set<String> tables) {
    var clause = new Clause(engine, "--select", sql, tree, tables);
    clause.tree.forEach(clause::visitOutput);
    // An expression may use an alias from earlier in the list.
    for (String name : List.copyOf(clause.evaluated)) {
      Optional.ofNullable(clause.copies.get(name))
          .filter(origin -> !origin.equals(name))
          .ifPresent(clause::evaluate);
    }
    return clause;
  }

  /**
   * This select list, for when further SQL computes with some names, be they its outputs or the
   * source's columns.
   *
   * @param onlyThose whether its other outputs are dropped
   */
  Clause feeding(Set<String> names, boolean onlyThose) {
    Clause list = selectList(engine, sql, tree, tables);
    list.starsAreNarrowed = onlyThose;
    names.stream()
        .filter(name -> copies.containsKey(name) || !aliases().contains(name))
        .forEach(name -> list.evaluate(copies.getOrDefault(name, name)));
    return list;
  }

  static Clause aggregates(Engine engine, String sql, Set<String> tables) {
    var clause =
        new Clause(
            engine, "--aggregate", sql, SqlParser.selectList(engine, "--aggregate", sql), tables);
    clause.visit(clause.tree, 0, tables);
    if (clause.evaluatesAll()) {
      throw clause.restrictions.refusal(
          "cannot use * or COLUMNS(...), except in count(*). Name each column");
    }
    return clause;
  }

  /** Some terms of this filter, as a filter of their own. */
  Clause of(List<JsonNode> terms) {
    return expression(
        engine,
        option,
        terms.stream()
            .map(term -> SqlParser.printed(engine, option, term))
            .collect(Collectors.joining(" AND ")),
        tables);
  }

  /** The names that this select list gives with AS. */
  Set<String> aliases() {
    return tree.valueStream()
        .map(item -> Column.fold(item.path("alias").asString("")))
        .filter(alias -> !alias.isEmpty())
        .collect(Collectors.toSet());
  }

  /** Whether this select list gives the column's name to anything but the column. */
  boolean redefines(String column) {
    String name = Column.fold(column);
    return (aliases().contains(name) && !name.equals(copies.get(name)))
        || tree.findValues("replace_list").stream()
            .flatMap(JsonNode::valueStream)
            .anyMatch(entry -> Column.fold(entry.path("key").asString("")).equals(name));
  }

  /** Whether this select list gives the column under its own name. */
  boolean gives(String column) {
    String name = Column.fold(column);
    return name.equals(copies.get(name)) || (stars > 0 && !excluded.contains(name));
  }

  boolean hasStar() {
    return stars > 0 && !starsAreNarrowed;
  }

  /**
   * Whether it has an expression of one of these classes or types, as DuckDB's parser names them.
   */
  boolean has(String kinds) {
    return Stream.of("class", "type")
        .flatMap(field -> Json.texts(tree, field).stream())
        .anyMatch(kind -> kind.matches(kinds));
  }

  /** How many {@code COLUMNS(...)} it has, of any kind. */
  long columnsStarCount() {
    return tree.findValues("columns").stream().filter(JsonNode::asBoolean).count();
  }

  static Clause expression(Engine engine, String option, String sql, Set<String> tables) {
    var clause = new Clause(engine, option, sql, SqlParser.expression(engine, option, sql), tables);
    clause.visit(clause.tree, 0, tables);
    return clause.checked(engine);
  }

  /** One term of this filter. */
  Clause part(JsonNode term) {
    var part = new Clause(engine, option, sql, term, tables);
    part.visit(term, 0, tables);
    return part;
  }

  @Nullable ColumnsStar starAt(JsonNode node) {
    return columnStars.get(node);
  }

  /**
   * Whether it could see a column that winnow has added for its own use, as {@code COLUMNS(*)}
   * would.
   */
  boolean usesUnnamedColumns() {
    return standsFor(BatchSql.ROW) || standsFor(BatchSql.SOURCE);
  }

  /** Whether it may take the column without naming it. A pattern tells upper from lower case. */
  private boolean standsFor(String column) {
    return unnamedColumns
        || columnStars.values().stream().anyMatch(star -> star.standsFor(column).orElse(true));
  }

  /**
   * Types do not depend on what a pattern matches, so that a folder's signature needs no statement.
   */
  boolean evaluatesAll() {
    return unnamedColumns || !columnStars.isEmpty();
  }

  boolean evaluates(String column) {
    return evaluatesAll() || evaluated.contains(Column.fold(column));
  }

  /** The names that it gives to plain columns without AS, as a missing comma does. */
  List<String> bareAliases() {
    return tree.valueStream()
        .filter(item -> kindOf(item).equals("COLUMN_REF"))
        .filter(item -> !item.path("alias").asString("").isEmpty())
        .filter(item ->
            !item.path("alias").asString("").equalsIgnoreCase(PredicateExtractor.nameOf(item)))
        .map(item -> item.path("alias").asString(""))
        .filter(alias ->
            !Pattern.compile(
                    "(?i)\\bAS\\s*[\"']?"
                        + Pattern.quote(alias)
                        + "|"
                        + Pattern.quote(alias)
                        + "\"?\\s*:")
                .matcher(sql)
                .find())
        .toList();
  }

  /** Every name in it that may be a column. */
  Set<String> possibleColumns() {
    Set<String> names = new HashSet<>(evaluated);
    names.addAll(copies.values());
    names.remove("");
    return names;
  }

  boolean computesWith(String column) {
    return evaluatesAll() || computed.contains(Column.fold(column));
  }

  boolean names(String column) {
    String name = Column.fold(column);
    return evaluated.contains(name)
        || copies.containsValue(name)
        || excluded.contains(name)
        || columnStars.values().stream()
            .flatMap(star -> star.namesInIt().stream())
            .anyMatch(name::equalsIgnoreCase);
  }

  /** Whether it needs the column's values. */
  boolean reads(String column) {
    return evaluated.contains(Column.fold(column))
        || isCopied(Column.fold(column))
        || standsFor(column);
  }

  /** The paths into the column that it reads; an empty one stands for all of it. */
  Set<List<String>> fieldsOf(String column) {
    String name = Column.fold(column);
    return standsFor(column) || isCopied(name)
        ? Set.of(List.of())
        : fields.getOrDefault(name, Set.of());
  }

  private boolean isCopied(String name) {
    return copies.containsValue(name) || (hasStar() && (stars > 1 || !excluded.contains(name)));
  }

  /** The source column that an output copies unchanged, if it does. */
  Optional<String> originOf(String output) {
    String name = Column.fold(output);
    boolean aliasOfExpression =
        tree.valueStream()
            .anyMatch(item -> Column.fold(item.path("alias").asString("")).equals(name));
    String origin = copies.getOrDefault(name, stars > 0 && !aliasOfExpression ? name : "");
    return origin.isEmpty() || evaluates(origin) ? Optional.empty() : Optional.of(origin);
  }

  private void visitOutput(JsonNode item) {
    JsonNode path = item.path("column_names");
    String relation = Column.fold(item.path("relation_name").asString(""));
    boolean plainStar = kindOf(item).equals("STAR") && !item.path("columns").asBoolean(false);
    if (kindOf(item).equals("COLUMN_REF")
        && path.size() == 1
        && !isSpecial(path.get(0).asString(""))) {
      String column = Column.fold(path.get(0).asString(""));
      String alias = Column.fold(item.path("alias").asString(""));
      copies.put(alias.isEmpty() ? column : alias, column);
    } else if (plainStar && (relation.isEmpty() || relation.equals("data"))) {
      stars++;
      item.path("exclude_list").forEach(name -> excluded.add(Column.fold(name.asString(""))));
      Json.texts(item.path("rename_list"), "column").forEach(this::evaluate);
      item.path("replace_list").forEach(entry -> evaluate(entry.path("key").asString("")));
      visit(item.path("replace_list"), 0, tables);
    } else if (plainStar) {
      evaluate(relation);
      visit(item.path("replace_list"), 0, tables);
    } else {
      visit(item, 0, tables);
    }
  }

  private static boolean isSpecial(String name) {
    return name.equalsIgnoreCase("data") || Restrictions.isClock(name);
  }

  private void visit(JsonNode node, int depth, Set<String> visibleTables) {
    String compared = PredicateExtractor.comparedColumn(node);
    if (compared != null && !isSpecial(compared)) {
      evaluated.add(Column.fold(compared));
      use(Column.fold(compared), List.of());
      return;
    }
    Optional<Access> access = Access.of(node);
    Optional<Access.Transform> transform = Access.transformOf(node);
    if (access.isPresent()) {
      visitColumn(access.get());
      return;
    } else if (transform.isPresent()) {
      visitTransform(transform.get(), depth, visibleTables);
      return;
    } else if (depth == 0 && ColumnsStar.isPlain(node)) {
      columnStars.put(node, new ColumnsStar(engine, node));
      visit(node.path("expr"), 1, visibleTables);
      return;
    }
    String type = node.path("type").asString("");
    switch (kindOf(node)) {
      case "STAR" -> {
        String relation = node.path("relation_name").asString("");
        evaluate(relation);
        unnamedColumns |= depth == 0 || relation.equalsIgnoreCase("data");
      }
      case "POSITIONAL_REFERENCE" -> unnamedColumns = true;
      case "PARAMETER" ->
          throw restrictions.refusal(
              "has a parameter, which nothing fills in. Write the value out");
      case "FUNCTION" -> visitFunction(node);
      case "WINDOW" -> {
        if (depth == 0) {
          throw restrictions.notRowByRow("a window function");
        }
      }
      default -> {}
    }
    if (type.equals("BASE_TABLE") || type.equals("TABLE_FUNCTION") || type.equals("SHOW_REF")) {
      restrictions.checkTable(node, visibleTables);
    }
    Set<String> inScope = visibleTables;
    if (!node.path("cte_map").path("map").isEmpty()) {
      inScope = new HashSet<>(visibleTables);
      for (JsonNode cte : node.path("cte_map").path("map")) {
        inScope.add(Column.fold(cte.path("key").asString("")));
      }
    }
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      visit(field.getValue(), depth + (field.getKey().equals("subquery") ? 1 : 0), inScope);
    }
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      visit(node.get(i), depth, inScope);
    }
  }

  /** Of the list's elements, only what the lambda takes from them is read. */
  private void visitTransform(Access.Transform transform, int depth, Set<String> visibleTables) {
    String parameter = transform.parameter();
    Set<List<String>> usedBefore = fields.remove(parameter);
    visit(transform.body(), depth, visibleTables);
    Set<List<String>> used = Set.copyOf(fields.getOrDefault(parameter, Set.of(List.of())));
    if (usedBefore != null) {
      usedBefore.forEach(path -> use(parameter, path));
    }
    used.forEach(path -> visitColumn(transform.list().element().then(path)));
  }

  private void visitColumn(Access access) {
    List<String> names = access.names();
    for (int i = 0; i < names.size(); i++) {
      evaluate(names.get(i), i == access.columnPosition() ? access.path() : List.of());
    }
    JsonNode path = access.reference().path("column_names");
    String only = path.size() == 1 ? path.get(0).asString("") : "";
    unnamedColumns |= Column.fold(only).equals("data");
    if (!sql.contains('"' + only + '"')) {
      restrictions.checkBareName(only);
    }
  }

  private void visitFunction(JsonNode call) {
    restrictions.checkCall(call);
    // In state.upper(), what stands before the name is a column.
    JsonNode qualified = call.path("qualified_name").path("path");
    qualified
        .valueStream()
        .limit(Math.max(0, qualified.size() - 1))
        .forEach(part -> evaluate(part.asString("")));
    callsFunction |= !call.path("is_operator").asBoolean(false);
  }

  private Clause checked(Engine engine) {
    if (callsFunction) {
      QueryBinder.refuseAggregates(engine, this);
    }
    return this;
  }

  private void evaluate(String name) {
    evaluate(Column.fold(name), List.of());
  }

  private void evaluate(String name, List<String> path) {
    evaluated.add(name);
    computed.add(name);
    use(name, path);
  }

  private void use(String name, List<String> path) {
    fields.computeIfAbsent(name, first -> new HashSet<>()).add(path);
  }

  private static String kindOf(JsonNode node) {
    return node.path("class").asString("");
  }
}
