package dev.winnow.testing;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** A Parquet file loaded whole into a table of the oracle, where no metadata can hide a row. */
public final class LoadedFile implements AutoCloseable {
  /** A value's type and text. */
  public record Value(String type, String text) {}

  private static final AtomicInteger TABLES = new AtomicInteger();

  private final String table = "loaded" + TABLES.incrementAndGet();
  private final List<String> columns;

  public LoadedFile(Path path) throws IOException {
    Path copy = path.resolveSibling(table + ".parquet");
    writeWithoutStatistics(Files.readAllBytes(path), copy);
    Oracle.run("CREATE TABLE " + table + " AS FROM read_parquet('" + copy + "')");
    Files.delete(copy);
    columns = Oracle.inOrder("SELECT column_name FROM (DESCRIBE " + table + ")");
  }

  /** Even without a filter, DuckDB reads a chunk as nulls if its null count says so. */
  private static void writeWithoutStatistics(byte[] file, Path copy) throws IOException {
    int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
    int start = file.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(file, start, length));
    footer.row_groups.forEach(
        group -> group.columns.forEach(chunk -> chunk.meta_data.unsetStatistics()));
    var bare = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, bare);
    try (var out = new DataOutputStream(Files.newOutputStream(copy))) {
      out.write(file, 0, start);
      bare.writeTo(out);
      out.writeInt(Integer.reverseBytes(bare.size()));
      out.write(file, 0, 4);
    }
  }

  public List<String> columns() {
    return columns;
  }

  /** Filters in a scan of its own, as DuckDB may lose rows of s.a under a filter on s.a.b. */
  public String query(String select, String where) {
    return "SELECT %s FROM %s data WHERE rowid IN (SELECT rowid FROM %2$s data WHERE %s)"
        .formatted(select, table, where);
  }

  /** The expression's first value from this row on that is not null, or else its first of all. */
  public Value valueNear(String expression, int row) {
    String query =
        "SELECT typeof(v) || '|' || v::VARCHAR FROM (SELECT %s AS v FROM %s data OFFSET %d)"
            + " WHERE v IS NOT NULL LIMIT 1";
    List<String> found = Oracle.inOrder(query.formatted(expression, table, row));
    String cells =
        found.isEmpty() ? Oracle.value(query.formatted(expression, table, 0)) : found.get(0);
    int bar = cells.indexOf('|');
    return new Value(cells.substring(0, bar), cells.substring(bar + 1));
  }

  @Override
  public void close() {
    Oracle.run("DROP TABLE " + table);
  }
}
