package dev.winnow.app;

import dev.winnow.duckdb.Engine;
import dev.winnow.io.ScratchSpace;
import dev.winnow.relation.Relation;
import dev.winnow.table.LocalData;
import dev.winnow.table.ResultRows;
import dev.winnow.table.Results;

/** Puts {@code query} together. */
public final class Query {
  /** Its components are the fields of {@code --json}. */
  public record Saved(String out, long rows, long bytesWritten, long bytesRead) {}

  private final Components parts;
  private final ScratchSpace scratch;
  private final LocalData.Table data;
  private final Relation result;

  Query(Components parts, App.LocalInput input, String sql) {
    Engine engine = parts.engine();
    this.parts = parts;
    this.scratch = parts.newScratch();
    LocalData local = parts.localData(scratch);
    this.data = local.open(input.path(), input.ifIncomplete());
    data.rows().nameAs(engine, "data");
    parts
        .settings
        .rows()
        .tables()
        .forEach((name, table) -> local.sideTable(table).nameAs(engine, name));
    engine.allowAllMemory();
    this.result = Results.of(engine, sql);
  }

  ResultRows rows() {
    return new ResultRows(parts.engine(), scratch, result);
  }

  Saved saveAs(String target) {
    long bytesRead = data.bytes();
    Export.Written written = new Export(parts).write(result, target);
    return new Saved(target, written.rows(), written.bytes(), bytesRead);
  }
}
