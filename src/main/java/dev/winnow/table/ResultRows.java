package dev.winnow.table;

import dev.winnow.duckdb.Engine;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Schema;
import dev.winnow.relation.Relation;
import dev.winnow.relation.RelationWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's rows, in the forms that can be printed. Each call runs the query. */
public final class ResultRows {
  private final Engine engine;
  private final ScratchSpace scratch;
  private final Relation rows;

  public ResultRows(Engine engine, ScratchSpace scratch, Relation rows) {
    this.engine = engine;
    this.scratch = scratch;
    this.rows = rows;
  }

  public Schema schema() {
    return rows.schema();
  }

  /** The first rows, as DuckDB prints their values. */
  public List<List<@Nullable String>> cells(long most) {
    return Results.cellsOf(engine, Results.first(rows, most));
  }

  /** A scratch file, so that a query that fails prints no row. */
  public Path csvFile() {
    Path file = scratch.newFile();
    RelationWriter.csv(engine, rows, file);
    return file;
  }

  /** A scratch file with a JSON object on each line. */
  public Path jsonLinesFile() {
    Path file = scratch.newFile();
    Results.writeJsonLines(engine, rows, file);
    return file;
  }
}
