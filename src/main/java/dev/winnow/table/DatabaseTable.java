package dev.winnow.table;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.relation.Relation;
import dev.winnow.support.Digest;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table in a DuckDB database file. */
public record DatabaseTable(Path file, String name) {
  private static final Pattern SPELLING =
      Pattern.compile("(?is)(.*?([^/\\\\]+)\\.(?:duckdb|ddb|db))(?::(.+))?");

  /** Reads {@code FILE.duckdb[:TABLE]}. Without a table, it is the one named like the file. */
  public static Optional<DatabaseTable> parse(String text) {
    Matcher parts = SPELLING.matcher(text);
    return parts.matches()
        ? Optional.of(
            new DatabaseTable(
                Path.of(parts.group(1)).toAbsolutePath().normalize(),
                Objects.requireNonNullElse(parts.group(3), parts.group(2))))
        : Optional.empty();
  }

  /** The file stays attached, for reading, until the session ends. */
  public Relation read(Engine engine) {
    List<String> tables = tablesIn(engine);
    if (!isAmong(tables)) {
      throw Failures.request(
          "%s has no table \"%s\". Name one after a colon: %s."
              .formatted(file, name, Words.some(tables, 20, ", ")));
    }
    String query = "SELECT * FROM " + alias() + ".main." + Sql.name(name);
    return new Relation(query, engine.describe(query), true);
  }

  public boolean exists(Engine engine) {
    return isAmong(tablesIn(engine));
  }

  /** Creates or replaces the table, in one transaction, and returns its row count. */
  public long write(Engine engine, Relation rows) {
    // The rows may come from this very file, and then refer to it by its alias.
    engine.run("DETACH DATABASE IF EXISTS " + alias());
    // An older storage format, which the DuckDB in a user's Python or R can open too.
    engine.run("ATTACH %s AS %s (STORAGE_VERSION 'v1.2.0')".formatted(Sql.text(file), alias()));
    try {
      return engine.run(
          "CREATE OR REPLACE TABLE %s.main.%s AS SELECT * FROM %s"
              .formatted(alias(), Sql.name(name), rows.sql()));
    } finally {
      engine.run("DETACH " + alias());
    }
  }

  private List<String> tablesIn(Engine engine) {
    engine.run("ATTACH IF NOT EXISTS %s AS %s (READ_ONLY)".formatted(Sql.text(file), alias()));
    return engine.column(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = 'main' AND"
            + " table_catalog = "
            + Sql.text(alias()));
  }

  private boolean isAmong(List<String> tables) {
    return tables.stream().map(Column::fold).anyMatch(Column.fold(name)::equals);
  }

  private String alias() {
    return "file_" + Digest.of(file.toString());
  }
}
