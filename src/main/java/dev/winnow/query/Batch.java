package dev.winnow.query;

import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.Int96Unit;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.types.TextRules;
import java.util.List;
import java.util.Set;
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
   * @param int96 the unit at which Parquet's oldest timestamps are read
   * @param projected the columns that are structs with only the fields that the query reads
   */
  public record Shape(
      Schema columns,
      @Nullable CsvFormat csv,
      Form form,
      Dates dates,
      Int96Unit int96,
      Set<String> projected) {
    /** Of whole files, as they are stored. */
    public static Shape whole(Schema columns, @Nullable CsvFormat csv, Dates dates) {
      return new Shape(columns, csv, Form.WHOLE, dates, Int96Unit.MICROSECONDS, Set.of());
    }

    public Shape with(CsvFormat other) {
      return new Shape(columns, other, form, dates, int96, projected);
    }

    public TextRules textRules() {
      return csv == null ? TextRules.STORED : csv.rules();
    }
  }

  /** The files as a relation whose columns are {@code c0}, {@code c1} and so on. */
  public String scan() {
    int count = shape.columns().size();
    CsvFormat csv = shape.csv();
    if (csv != null) {
      return csv.scan(locations);
    }
    return shape.form() == Form.WHOLE
        ? Sql.parquet(locations, count, shape.int96())
        : Sql.parquet(locations, count + 1, shape.int96()) + " WHERE c" + count;
  }

  @Override
  public String toString() {
    return locations.size() + " files";
  }
}
