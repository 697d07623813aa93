package dev.winnow.table;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.SqlType.Decimal;
import dev.winnow.model.SqlType.Floating;
import dev.winnow.model.SqlType.Integral;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.relation.Relation;
import dev.winnow.support.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the PostgreSQL table that takes a relation's rows as winnow exports them to CSV. */
public final class PostgresTable {
  /** A float with more decimals than this is a measurement rather than an amount. */
  private static final int MAX_FLOAT_DECIMALS = 6;

  private static final int MAX_VARCHAR = 10_485_760;

  private static final Map<String, String> TYPES =
      Map.ofEntries(
          Map.entry("BOOLEAN", "BOOLEAN"),
          Map.entry("TINYINT", "SMALLINT"),
          Map.entry("UTINYINT", "SMALLINT"),
          Map.entry("SMALLINT", "SMALLINT"),
          Map.entry("USMALLINT", "INTEGER"),
          Map.entry("INTEGER", "INTEGER"),
          Map.entry("UINTEGER", "BIGINT"),
          Map.entry("BIGINT", "BIGINT"),
          Map.entry("UBIGINT", "NUMERIC(20)"),
          Map.entry("FLOAT", "REAL"),
          Map.entry("DOUBLE", "DOUBLE PRECISION"),
          Map.entry("DATE", "DATE"),
          Map.entry("TIME", "TIME"),
          Map.entry("TIME WITH TIME ZONE", "TIMETZ"),
          Map.entry("TIMESTAMP_S", "TIMESTAMP"),
          Map.entry("TIMESTAMP_MS", "TIMESTAMP"),
          Map.entry("TIMESTAMP", "TIMESTAMP"),
          Map.entry("TIMESTAMP_NS", "TIMESTAMP"),
          Map.entry("TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ"),
          Map.entry("INTERVAL", "INTERVAL"),
          Map.entry("UUID", "UUID"),
          Map.entry("JSON", "JSON"));

  private PostgresTable() {}

  /** A name that needs no quotes. */
  public static String plainName(String text) {
    String plain =
        text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_").replaceAll("^_|_$", "");
    return plain.isEmpty() ? "data" : plain;
  }

  /** Text lengths and decimal precision come from the rows; without any, the types stay wide. */
  public static String statement(Engine engine, String table, Relation relation) {
    List<Column> columns = relation.schema().columns();
    List<@Nullable String> measured =
        engine
            .rows("SELECT " + Sql.join(columns, PostgresTable::measure) + " FROM " + relation.sql())
            .get(0);
    List<String> lines = new ArrayList<>();
    for (Column column : columns) {
      String exact = measured.get(lines.size());
      String wide = column.type() instanceof Decimal ? "NUMERIC" : "TEXT";
      lines.add(
          "  "
              + nameOf(column.name())
              + " "
              + (exact != null ? exact : TYPES.getOrDefault(column.type().toString(), wide)));
    }
    return "CREATE TABLE " + nameOf(table) + " (\n" + String.join(",\n", lines) + "\n);";
  }

  /** An aggregate that gives the column's type, or null where there is nothing to measure. */
  private static String measure(Column column) {
    String text = Sql.cast(Sql.name(column.name()), Plain.VARCHAR);
    if (column.type() == Plain.VARCHAR) {
      return "CASE WHEN max(length(%s)) BETWEEN 1 AND %s THEN 'VARCHAR(' || max(length(%1$s)) || ')' END"
          .formatted(text, MAX_VARCHAR);
    } else if (!column.type().isNumber() || column.type() instanceof Integral) {
      return "NULL";
    }
    String scale = "max(length(rtrim(split_part(" + text + ", '.', 2), '0')))";
    String whole = "max(length(ltrim(split_part(" + text + ", '.', 1), '-')))";
    int mostDecimals = column.type() instanceof Floating ? MAX_FLOAT_DECIMALS : 38;
    return "CASE WHEN bool_and(regexp_full_match(%s, '[-.\\d]+')) AND %s <= %s THEN 'NUMERIC(' || (%s + %2$s) || ',' || %2$s || ')' END"
        .formatted(text, scale, mostDecimals, whole);
  }

  /**
   * Control characters are spelled as PostgreSQL's escapes, so that the statement is safe to show.
   */
  private static String nameOf(String name) {
    if (SafeText.oneLine(name).equals(name)) {
      return Sql.name(name);
    }
    return "U&"
        + SafeText.oneLine(Sql.name(name).replace("\\", "\\005c").replace("\n", "\\000a"))
            .replace("\\u", "\\");
  }
}
