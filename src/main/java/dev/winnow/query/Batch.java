package dev.winnow.query;

import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Files that one statement reads.
 *
 * @param locations their paths or URLs
 * @param keys their partition keys
 */
public record Batch(Shape shape, List<String> locations, List<@Nullable String> keys) {
  public enum Form {
    /** Whole files, in which the filter has yet to run. */
    WHOLE,
    /** Whole Parquet files whose statistics DuckDB would trust, and must not. */
    MISLEADING,
    /** Excerpts without any column but the marks, in which the filter has yet to run. */
    BARE,
    /** Excerpts whose last column marks the rows that passed the filter. */
    FILTERED
  }

  /**
   * What files must share to be in one batch.
   *
   * @param columns those that the files hold, as stored
   * @param csv null for Parquet
   * @param dates the days to keep
   */
  public record Shape(Schema columns, @Nullable CsvFormat csv, Form form, Dates dates) {}

  /** The files as a relation whose columns are {@code c0}, {@code c1} and so on. */
  public String scan(String csvOptions) {
    int count = shape.columns().size();
    CsvFormat csv = shape.csv();
    if (csv != null) {
      return csv.read(locations, csvOptions) + " WHERE " + csv.isNotBlank();
    }
    return switch (shape.form()) {
      case WHOLE, MISLEADING -> Sql.parquet(locations, count);
      case BARE, FILTERED -> Sql.parquet(locations, count + 1) + " WHERE c" + count;
    };
  }

  @Override
  public String toString() {
    return locations.size() + " files";
  }
}
