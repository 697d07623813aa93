package dev.winnow.query;

import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.Int96Unit;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Dates;
import dev.winnow.model.FolderValues;
import dev.winnow.model.Schema;
import dev.winnow.types.TextRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files that one statement reads.
 *
 * @param locations their paths or URLs
 * @param keys their partition keys
 * @param folders what their paths give them; the columns are the same for all
 */
public record Batch(
    Shape shape, List<String> locations, List<@Nullable String> keys, List<FolderValues> folders) {
  /** What the rows have yet to pass. */
  public sealed interface Filter {
    Filter PENDING = Stage.PENDING;
    Filter PASSED = Stage.PASSED;

    /** The whole filter, or nothing. */
    enum Stage implements Filter {
      PENDING,
      PASSED
    }

    /** For now only these terms of the filter, as SQL. */
    record Terms(String sql) implements Filter {}
  }

  /**
   * How Parquet files differ from their sources.
   *
   * @param marked whether a column after the source's marks the rows that count
   * @param int96 the unit at which Parquet's oldest timestamps are read
   * @param projected the columns that have only the fields that the query reads
   * @param shredded the positions of the columns whose leaves are stored apart
   */
  public record Excerpts(
      boolean marked,
      Filter filter,
      Int96Unit int96,
      Set<String> projected,
      List<Integer> shredded) {
    static final Excerpts NONE =
        new Excerpts(false, Filter.PENDING, Int96Unit.MICROSECONDS, Set.of(), List.of());
  }

  /**
   * What files must share to be in one batch.
   *
   * @param columns those that the files hold, as stored
   * @param csv null for Parquet
   * @param dates the days to keep
   */
  public record Shape(Schema columns, @Nullable CsvFormat csv, Dates dates, Excerpts excerpts) {
    /** Of whole files, as they are stored. */
    public static Shape whole(Schema columns, @Nullable CsvFormat csv, Dates dates) {
      return new Shape(columns, csv, dates, Excerpts.NONE);
    }

    public Shape with(CsvFormat other) {
      return new Shape(columns, other, dates, excerpts);
    }

    public TextRules textRules() {
      return csv == null ? TextRules.STORED : csv.rules();
    }
  }

  /** The same files, read in another way or from other places. */
  public Batch with(Shape other, List<String> otherLocations) {
    return new Batch(other, otherLocations, keys, folders);
  }

  /** Those that the files hold, and then those of their folders. */
  public Schema columns() {
    return folders.get(0).after(shape.columns());
  }

  /** SQL for one of {@link #columns} over {@link #scan}. */
  String valueOf(int position) {
    if (position < shape.columns().size()) {
      return "c" + position;
    }
    Column column = columns().get(position);
    List<@Nullable String> values = new ArrayList<>();
    folders.forEach(each -> values.add(each.valueOf(column.name())));
    return Sql.cast(Sql.perFile(values, "file_index"), column.type());
  }

  /** The files as a relation whose columns are {@code c0}, {@code c1} and so on. */
  public String scan() {
    int count = shape.columns().size();
    CsvFormat csv = shape.csv();
    Excerpts excerpts = shape.excerpts();
    if (csv != null) {
      return csv.scan(locations);
    } else if (!excerpts.marked()) {
      return Sql.parquet(locations, count, excerpts.int96());
    }
    var shredding = new Shredding(shape.columns(), excerpts.shredded());
    // The offset keeps a filter from being pushed down to where it would see a filler, and perhaps
    // fail on it.
    return "(SELECT %s FROM %s WHERE c%s%s)"
        .formatted(
            String.join(
                ", ",
                Stream.concat(
                        shredding.selectList().stream(), Stream.of("file_index", "file_row_number"))
                    .toList()),
            Sql.parquet(locations, shredding.storedWidth(), excerpts.int96()),
            count,
            excerpts.filter().equals(Filter.PASSED) ? "" : " OFFSET 0");
  }

  @Override
  public String toString() {
    return locations.size() + " files";
  }
}
