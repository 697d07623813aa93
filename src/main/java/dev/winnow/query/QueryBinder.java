package dev.winnow.query;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Nested;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.relation.Relation;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Binds a query against a table without rows, so that a mistake in it shows before data moves. */
final class QueryBinder {
  private static final Pattern NO_COLUMN =
      Pattern.compile(
          "(?:Referenced column|Column|a column named) \"?(.+?)\"?(?: not found| was not found| in"
              + " \\w+ list not found|\\s*\n"
              + "|$)");

  private static final Pattern EXTENSION = Pattern.compile("exists in the (\\w+) extension");
  private static final Pattern LIKE_ON_A_NUMBER = Pattern.compile("['\"]!?~~\\*?\"?\\(");

  private final ParsedQuery query;
  private final Schema known;
  private final String leading;
  private final String noRows;

  QueryBinder(ParsedQuery query, Schema known) {
    this.query = query;
    this.known = known;
    // Beside a plain column, the binder refuses an aggregate however it is spelled.
    this.leading =
        "data."
            + Sql.name(known.get(0).name())
            + " AS "
            + BatchSql.ROW
            + ", "
            + (known.has(Partitioning.KEY_COLUMN) ? "" : "'' AS " + Partitioning.KEY_COLUMN + ", ");
    this.noRows = " FROM " + noRowsOf(known);
    query.declaredTypes().forEach(column -> requireColumn("--types", column.name()));
    query.lists.stream()
        .filter(list -> query.testedBy(list).isEmpty())
        .forEach(list -> requireColumn(list.option(), list.column()));
  }

  /** A table named {@code data}. */
  static String noRowsOf(Schema columns) {
    return Relation.empty(columns).sql() + " data";
  }

  SqlType typeOf(Clause expression) {
    Schema described =
        describe(
            expression, "SELECT " + leading + "(" + Sql.userSql(expression.sql) + ")" + noRows);
    return described.get(described.size() - 1).type();
  }

  /** The columns that the select list gives, at the types that SQL gives them. */
  Schema selected() {
    List<Column> columns =
        describe(query.select, "SELECT " + leading + Sql.userSql(query.select.sql) + noRows)
            .columns();
    columns = columns.subList(known.has(Partitioning.KEY_COLUMN) ? 1 : 2, columns.size());
    query.select.bareAliases().stream()
        .filter(known::has)
        .findFirst()
        .ifPresent(alias -> {
          throw Failures.request(
              "--select gives another column the name of the column \"%s\". Put a comma before it to select both, or AS to rename."
                  .formatted(alias));
        });
    var selected = new Schema(columns);
    requireDistinctNames("--select", selected);
    return selected;
  }

  static void requireDistinctNames(String option, Schema columns) {
    Set<String> names = new HashSet<>();
    for (String name : columns.names()) {
      if (!names.add(Column.fold(name))) {
        throw Failures.request(
            "%s gives two columns named \"%s\". Rename one with AS%s."
                .formatted(
                    option,
                    name,
                    option.equals("--select") ? ", or use * REPLACE (... AS " + name + ")" : ""));
      }
    }
  }

  /** The named columns that the select list does not give. */
  Schema missingFrom(Schema selected, List<String> names) {
    return new Schema(
        names.stream()
            .filter(name -> !selected.has(name))
            .map(name -> sourceColumn(selected, name))
            .distinct()
            .toList());
  }

  static void checkPartitioning(Schema output, List<String> partitionBy) {
    if (partitionBy.stream().map(Column::fold).distinct().count() < partitionBy.size()) {
      throw Failures.request("--partition-by names a column twice. Name each once.");
    }
    for (String name : partitionBy) {
      SqlType type =
          output.find(name).orElseThrow(() -> noColumn("--partition-by", name, output)).type();
      if (type instanceof Nested) {
        throw Failures.request(
            "--partition-by cannot use \"%s\", which is %s. Select one value of it under an alias, and name that."
                .formatted(name, type));
      }
    }
  }

  private Column sourceColumn(Schema selected, String name) {
    if (!known.has(name) && Column.fold(name).equals(Partitioning.KEY_COLUMN)) {
      return new Column(Partitioning.KEY_COLUMN, Plain.VARCHAR);
    }
    Schema candidates = known.merge(selected, (a, b) -> a);
    return known
        .find(name)
        .map(found -> new Column(found.name(), found.type()))
        .orElseThrow(() -> noColumn("--partition-by", name, candidates));
  }

  /** Checks the filters, and returns the type of {@code --date-column} if there is one. */
  @Nullable SqlType filters() {
    if (query.where != null) {
      String condition = "(" + Sql.userSql(query.where.sql) + ")";
      // Only in a WHERE may each conjunct have a COLUMNS(...) of its own.
      String value = Conjuncts.split(query.where.tree).count() > 1 ? "true" : condition;
      Schema tested =
          describe(query.where, "SELECT " + leading + value + noRows + " WHERE " + condition);
      SqlType result = tested.get(tested.size() - 1).type();
      if (result.isNumber()) {
        throw Failures.request(
            "--where gives %s, not a condition. Compare it with something, and put double quotes around a filter with < or >, which a shell takes for redirection."
                .formatted(result));
      }
    }
    AliasFilter aliases = query.aliasFilter;
    if (aliases != null) {
      describe(
          aliases.late(),
          aliases.applyTo(
              "SELECT "
                  + leading
                  + aliases.carriedList()
                  + Sql.userSql(query.select.sql)
                  + noRows));
    }
    if (query.date == null) {
      return null;
    }
    SqlType type = typeOf(query.date);
    if (!DateFilter.canFilter(type)) {
      throw Failures.request(
          "--date-column gives %s, not a date. For seconds since 1970, use --date-column \"to_timestamp(%s)\"."
              .formatted(type, query.date.sql));
    }
    return type;
  }

  /** Finds most aggregates before any file is seen, by binding against columns without a type. */
  static void refuseAggregates(Engine engine, Clause clause) {
    List<String> columns = new ArrayList<>(List.of(BatchSql.ROW));
    columns.addAll(clause.possibleColumns());
    try {
      engine.describe(
          "SELECT %s,%sFROM (SELECT %s) data"
              .formatted(
                  BatchSql.ROW,
                  Sql.userSql(clause.sql),
                  Sql.join(columns, name -> "NULL AS " + Sql.name(name))));
    } catch (SqlFailure failure) {
      // Any other failure may come from the missing types, and shows when the query is bound.
      requireNoAggregate(failure, clause);
    }
  }

  private static void requireNoAggregate(SqlFailure failure, Clause clause) {
    if (showsAggregate(failure)) {
      throw clause.restrictions.notRowByRow("an aggregate");
    }
  }

  private static boolean showsAggregate(SqlFailure failure) {
    return failure.reason().matches("(?s).*(GROUP BY clause|cannot contain aggregates).*");
  }

  static boolean isAggregate(Engine engine, String expression, Schema columns) {
    try {
      engine.describe("SELECT 1 FROM " + noRowsOf(columns) + " WHERE (" + expression + ") IS NULL");
      return false;
    } catch (SqlFailure failure) {
      return showsAggregate(failure);
    }
  }

  boolean binds(String expression) {
    try {
      query.engine.describe("SELECT " + leading + expression + noRows);
      return true;
    } catch (SqlFailure refused) {
      return false;
    }
  }

  private Schema describe(Clause clause, String statement) {
    try {
      return query.engine.describe(statement);
    } catch (SqlFailure failure) {
      requireNoAggregate(failure, clause);
      throw explain(failure, clause.option, known);
    }
  }

  static Schema describe(Engine engine, String option, String statement, Schema columns) {
    try {
      return engine.describe(statement);
    } catch (SqlFailure failure) {
      throw showsAggregate(failure)
          ? Failures.request(
              option
                  + " has a column outside any aggregate. Add it to --group-by, or put it in one,"
                  + " such as min(...).")
          : explain(failure, option, columns);
    }
  }

  private static RuntimeException explain(SqlFailure failure, String option, Schema known) {
    Matcher missing = NO_COLUMN.matcher(failure.reason());
    if (missing.find()) {
      return noColumn(option, missing.group(1), known);
    }
    Matcher extension = EXTENSION.matcher(failure.reason());
    if (extension.find()) {
      return Failures.request(
          "%s needs DuckDB's %s extension, which winnow does not load. Pull with a coarser filter, such as a range of latitude and longitude, and apply that function afterwards."
              .formatted(option, extension.group(1)));
    } else if (LIKE_ON_A_NUMBER.matcher(failure.reason()).find()) {
      return Failures.request(
          option
              + " uses LIKE on a column that is not text. Write CAST(column AS VARCHAR) LIKE"
              + " '...', or add --types column=VARCHAR.");
    }
    String reason = failure.reason().replaceFirst("(?s)\\s*(\\\\u0009)?Candidate functions.*", "");
    return Failures.request(
        "%s does not fit the data: %s\n%s"
            .formatted(
                option,
                reason,
                failure
                    .cure()
                    .orElse(
                        "`winnow schema` shows the columns' types, and --types changes them.")));
  }

  private void requireColumn(String option, String name) {
    if (!known.has(name)) {
      throw noColumn(option, name, known);
    }
  }

  static RuntimeException noColumn(String option, String name, Schema columns) {
    String quotes = option.equals("--where") ? " If it is text, put it in 'single quotes'." : "";
    return Failures.request(
        "no column \"%s\" in %s. Did you mean %s?%s `winnow schema` lists all %s.%s"
            .formatted(
                name,
                option,
                Words.nearest(name, columns.names()),
                quotes,
                columns.size(),
                option.equals("--types")
                        || option.equals("--partition-by")
                        || option.equals("--geometry")
                    ? ""
                    : " If only some files have it, declare it with --types."));
  }
}
