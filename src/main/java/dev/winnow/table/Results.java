package dev.winnow.table;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Exact;
import dev.winnow.model.SqlType.Floating;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.SqlParser;
import dev.winnow.relation.Relation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the user's own queries, and spells their rows as text. */
public final class Results {
  private Results() {}

  /** One query, not yet run. */
  public static Relation of(Engine engine, String sql, Map<String, Schema> tables) {
    String query = SqlParser.oneQuery(engine, sql, tables);
    String rows = "SELECT * FROM (" + Sql.userSql(query) + ")";
    return new Relation(rows, engine.describe(rows), true);
  }

  /** A query's columns and rows of a local relation. */
  public static Relation select(BoundQuery bound, Relation data, Dates dates) {
    Engine engine = bound.query.engine;
    data.nameAs(engine, "data");
    return new Relation(bound.sql(dates), engine.describe(bound.sql(dates)), data.isTyped());
  }

  public static Relation first(Relation rows, long count) {
    return new Relation(
        "SELECT * FROM " + rows.sql() + " LIMIT " + count, rows.schema(), rows.isTyped());
  }

  /** A few rows, as DuckDB prints their values. */
  public static List<List<@Nullable String>> cellsOf(Engine engine, Relation rows) {
    return engine.rows(asText(rows));
  }

  static String asText(Relation rows) {
    return "SELECT " + Sql.join(rows.schema().columns(), Results::text) + " FROM " + rows.sql();
  }

  /** Writes each row as a JSON object on a line of its own. Numbers keep all their digits. */
  static void writeJsonLines(Engine engine, Relation rows, Path file) {
    String members =
        Sql.join(
            rows.schema().columns(),
            c -> "concat(to_json(" + Sql.text(c.name()) + "), ':', " + json(c) + ")");
    engine.run(
        "COPY (SELECT '{' || concat_ws(',', %s) || '}' FROM %s) TO %s (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', USE_TMP_FILE false)"
            .formatted(members, rows.sql(), Sql.text(file)));
  }

  private static String text(Column column) {
    return Sql.cast(Sql.name(column.name()), Plain.VARCHAR);
  }

  /** DuckDB's own JSON rounds a decimal to a double, and writes NaN, which JSON does not have. */
  private static String json(Column column) {
    String name = Sql.name(column.name());
    String json = Sql.cast("to_json(" + name + ")", Plain.VARCHAR);
    if (column.type() instanceof Floating) {
      json =
          "CASE WHEN isfinite(%s) THEN %s ELSE '\"' || %2$s || '\"' END"
              .formatted(name, text(column));
    } else if (column.type() instanceof Exact) {
      json = "regexp_replace(" + text(column) + ", '^(-?)\\.', '\\10.')";
    }
    return "coalesce(" + json + ", 'null')";
  }
}
