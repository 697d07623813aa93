package dev.winnow.duckdb;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection, for statements that must see each other's temporary tables. One thread uses it.
 */
public final class SqlSession {
  /** The current row of a result. Positions count from zero. */
  public static final class Row {
    private final ResultSet result;

    private Row(ResultSet result) {
      this.result = result;
    }

    public @Nullable String text(int position) {
      try {
        return result.getString(position + 1);
      } catch (SQLException e) {
        throw new SqlFailure(e);
      }
    }

    public long number(int position) {
      try {
        return result.getLong(position + 1);
      } catch (SQLException e) {
        throw new SqlFailure(e);
      }
    }

    /** The first cells, as text. */
    public List<@Nullable String> texts(int count) {
      List<@Nullable String> cells = new ArrayList<>();
      while (cells.size() < count) {
        cells.add(text(cells.size()));
      }
      return cells;
    }
  }

  private final Statement statement;

  SqlSession(Statement statement) {
    this.statement = statement;
  }

  Connection connection() throws SQLException {
    return statement.getConnection();
  }

  /** Runs a statement and returns how many rows it wrote. */
  public long run(String sql) {
    try {
      return statement.execute(sql) ? 0 : statement.getLargeUpdateCount();
    } catch (SQLException e) {
      throw new SqlFailure(e);
    }
  }

  public void forEachRow(String sql, Consumer<Row> reader) {
    query(sql, (row, width) -> reader.accept(row));
  }

  /** A small result, as text. */
  public List<List<@Nullable String>> rows(String sql) {
    List<List<@Nullable String>> all = new ArrayList<>();
    query(sql, (row, width) -> all.add(row.texts(width)));
    return all;
  }

  private void query(String sql, ObjIntConsumer<Row> reader) {
    try (ResultSet result = statement.executeQuery(sql)) {
      var row = new Row(result);
      for (int width = result.getMetaData().getColumnCount(); result.next(); ) {
        reader.accept(row, width);
      }
    } catch (SQLException e) {
      throw new SqlFailure(e);
    }
  }
}
