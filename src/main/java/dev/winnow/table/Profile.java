package dev.winnow.table;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.relation.Relation;
import dev.winnow.support.Disk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Exact statistics of every column of a relation. */
public record Profile(long rows, List<ColumnProfile> columns) {
  /** How many commonest values a column gets by default. */
  public static final int USUAL_TOP = 5;

  public record ColumnProfile(
      String name,
      String type,
      long nulls,
      long distinct,
      @Nullable String min,
      @Nullable String max,
      List<Frequency> commonest) {}

  public record Frequency(String value, long count) {}

  /** A column at a time, so that only one column's distinct values are ever held. */
  public static Profile of(Engine engine, Relation relation, int top) {
    String table = relation.sql();
    if (!relation.isTyped()) {
      // Text would be parsed again for every column.
      table = "profiled_" + Disk.uniqueName();
      engine.run("CREATE OR REPLACE TABLE " + table + " AS SELECT * FROM " + relation.sql());
    }
    String rows = table;
    return new Profile(
        Long.parseLong(engine.value("SELECT count(*) FROM " + rows)),
        relation.schema().columns().stream().map(column -> of(engine, rows, column, top)).toList());
  }

  private static ColumnProfile of(Engine engine, String rows, Column column, int top) {
    String query =
        """
        WITH counts AS MATERIALIZED (SELECT %s AS item, count(*) AS n FROM %s GROUP BY 1),
          totals AS (SELECT coalesce(sum(n) FILTER (item IS NULL), 0) AS nulls, count(item) AS items,
                            CAST(min(item) AS VARCHAR) AS low, CAST(max(item) AS VARCHAR) AS high FROM counts),
          top AS (SELECT item, n FROM counts WHERE item IS NOT NULL ORDER BY n DESC, item LIMIT %s)
        SELECT nulls, items, low, high, CAST(item AS VARCHAR), n FROM totals LEFT JOIN top ON true ORDER BY n DESC, item
        """
            .formatted(Sql.name(column.name()), rows, top);
    List<List<@Nullable String>> found = engine.rows(query);
    List<@Nullable String> totals = found.get(0);
    return new ColumnProfile(
        column.name(),
        column.type().toString(),
        Long.parseLong(Engine.cell(totals, 0)),
        Long.parseLong(Engine.cell(totals, 1)),
        totals.get(2),
        totals.get(3),
        found.stream()
            .filter(row -> row.get(4) != null)
            .map(row -> new Frequency(Engine.cell(row, 4), Long.parseLong(Engine.cell(row, 5))))
            .toList());
  }
}
