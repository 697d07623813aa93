package dev.winnow.app;

import dev.winnow.duckdb.Engine;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.relation.Relation;
import dev.winnow.table.LocalData;
import dev.winnow.table.ResultRows;
import dev.winnow.table.Results;
import dev.winnow.table.SideFiles;
import java.util.HashMap;
import java.util.Map;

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
    this.data = parts.openLocal(scratch, input);
    data.rows().nameAs(engine, "data");
    Map<String, Schema> tables = new HashMap<>(Map.of("data", data.rows().schema()));
    SideFiles sideFiles = parts.sideFiles(scratch);
    parts
        .settings
        .rows()
        .tables()
        .forEach((name, path) -> {
          Relation table = sideFiles.table(path);
          table.nameAs(engine, name);
          tables.put(Column.fold(name), table.schema());
        });
    engine.allowAllMemory();
    this.result = Results.of(engine, sql, tables);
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
