package dev.winnow.engine;

import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.support.Disk;
import java.nio.file.Path;
import java.util.List;

/** Writes a relation's rows, in order, and returns how many there were. */
public final class Exports {
  private Exports() {}

  public static long parquet(Engine engine, Relation rows, Path file, int rowGroupSize) {
    return copy(
        engine,
        storable(rows),
        file,
        "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE " + rowGroupSize);
  }

  public static long csv(Engine engine, Relation rows, Path file) {
    return copy(engine, rows.sql(), file, "FORMAT csv, HEADER true, COMPRESSION none");
  }

  public static long gzippedCsv(Engine engine, Relation rows, Path file) {
    return copy(engine, rows.sql(), file, "FORMAT csv, HEADER true, COMPRESSION gzip");
  }

  /** Stages the rows as those of one source, for a store to partition. */
  public static Sieve.Staged stage(Engine engine, Relation rows, Path file) {
    int width = rows.schema().size();
    String numbered =
        "(SELECT *, 0 AS source FROM %s numbered(%s))"
            .formatted(storable(rows), Sql.numbered(width, i -> "c" + i));
    long count = copy(engine, numbered, file, "FORMAT parquet, COMPRESSION snappy");
    Schema written = engine.schemaOf(file);
    Schema stored =
        rows.schema()
            .map(
                column ->
                    column.withType(written.get(rows.schema().indexOf(column.name())).type()));
    return new Sieve.Staged(file, count, stored, stored);
  }

  /** Whether a DuckDB database file has a table or view of this name. */
  public static boolean hasTable(Engine engine, Path database, String table) {
    String alias = attach(engine, database, "(READ_ONLY)");
    try {
      String tables =
          "SELECT table_name FROM information_schema.tables WHERE table_catalog = '%s' AND"
              + " table_schema = 'main'";
      return engine.column(tables.formatted(alias)).stream()
          .map(Column::fold)
          .anyMatch(Column.fold(table)::equals);
    } finally {
      engine.run("DETACH " + alias);
    }
  }

  /** Creates or replaces one table of a DuckDB database file, in one transaction. */
  public static long table(Engine engine, Relation rows, Path database, String table) {
    String alias = attach(engine, database, "(STORAGE_VERSION 'v1.2.0')");
    try {
      return engine.run(
          "CREATE OR REPLACE TABLE %s.main.%s AS SELECT * FROM %s"
              .formatted(alias, Sql.name(table), rows.sql()));
    } finally {
      engine.run("DETACH " + alias);
    }
  }

  private static String attach(Engine engine, Path database, String options) {
    String alias = "export_" + Disk.uniqueName();
    engine.run("ATTACH %s AS %s %s".formatted(Sql.text(database), alias, options));
    return alias;
  }

  private static String storable(Relation rows) {
    List<Column> columns = rows.schema().columns();
    if (columns.stream().allMatch(c -> Casts.storable("x", c.type(), storable(c)).equals("x"))) {
      return rows.sql();
    }
    String list =
        Sql.join(
            columns,
            c ->
                Casts.storable(Sql.name(c.name()), c.type(), storable(c))
                    + " AS "
                    + Sql.name(c.name()));
    return "(SELECT " + list + " FROM " + rows.sql() + ")";
  }

  private static Column storable(Column column) {
    return Types.settled(column.withType(Types.storable(column.type())));
  }

  private static long copy(Engine engine, String query, Path file, String options) {
    return engine.run(
        "COPY %s TO %s (%s, USE_TMP_FILE false)".formatted(query, Sql.text(file), options));
  }
}
