package dev.winnow.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * A plain DuckDB that shares no code with winnow: it writes test files and gives the right rows.
 */
public final class Oracle {
  private static final Connection DUCKDB = connect();

  private Oracle() {}

  private static Connection connect() {
    try {
      Connection connection = DriverManager.getConnection("jdbc:duckdb:");
      try (Statement statement = connection.createStatement()) {
        statement.execute("SET TimeZone = 'UTC'; SET enable_external_file_cache = false");
        // Without these, DuckDB consults the statistics that some tests falsify.
        statement.execute(
            "SET disabled_optimizers ="
                + " 'filter_pushdown,statistics_propagation,join_filter_pushdown'");
      }
      return connection;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public static synchronized void run(String sql) {
    try (Statement statement = DUCKDB.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  /** The rows in the query's own order, each as its cells' text with bars between. */
  public static synchronized List<String> inOrder(String query) {
    try (Statement statement = DUCKDB.createStatement();
        ResultSet rows =
            statement.executeQuery("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (" + query + ")")) {
      List<String> lines = new ArrayList<>();
      while (rows.next()) {
        var line = new StringJoiner("|");
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          line.add(rows.getString(i) == null ? "∅" : rows.getString(i));
        }
        lines.add(line.toString());
      }
      return lines;
    } catch (SQLException e) {
      throw new IllegalStateException(query, e);
    }
  }

  public static List<String> rows(String query) {
    return inOrder(query).stream().sorted().toList();
  }

  public static String value(String query) {
    return inOrder(query).get(0);
  }

  /** Each column as its name and type. */
  public static List<String> columns(String query) {
    return inOrder("SELECT column_name || ' ' || column_type FROM (DESCRIBE " + query + ")");
  }

  public static byte[] parquet(String query) {
    return parquet(query, "");
  }

  /** {@code options} starts with a comma. */
  public static byte[] parquet(String query, String options) {
    try {
      Path file = Files.createTempFile("oracle", ".parquet");
      run("COPY (" + query + ") TO '" + file + "' (FORMAT parquet" + options + ")");
      byte[] bytes = Files.readAllBytes(file);
      Files.delete(file);
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** With row groups that may be as small as the parts of a {@code UNION ALL}, in any order. */
  public static synchronized byte[] parquetInGroups(String query, int rows) {
    run("SET preserve_insertion_order = false");
    try {
      return parquet(query, ", ROW_GROUP_SIZE " + rows);
    } finally {
      run("RESET preserve_insertion_order");
    }
  }

  /** A pulled folder as a downstream reader sees it. */
  public static String pulled(Path out) {
    return "read_parquet('" + out + "/**/*.parquet', hive_partitioning = true)";
  }
}
