package dev.winnow.app;

import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Partitioning;
import dev.winnow.query.BoundQuery;
import dev.winnow.relation.Relation;
import dev.winnow.sync.Scope;
import dev.winnow.table.ColumnSizes;
import dev.winnow.table.LocalData;
import dev.winnow.table.PostgresTable;
import dev.winnow.table.Profile;
import dev.winnow.table.ResultRows;
import dev.winnow.table.Results;
import java.io.File;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks at local data, all of it. */
final class LocalInspector implements Inspector {
  private final Components parts;
  private final String path;
  private final ScratchSpace scratch;
  private final LocalData.Table table;

  LocalInspector(Components parts, App.LocalInput input) {
    this.parts = parts;
    this.path = input.path();
    this.scratch = parts.newScratch();
    this.table = parts.openLocal(scratch, input);
  }

  @Override
  public Columns columns() {
    return new Columns(
        table.rows().schema(), ColumnSizes.of(parts.engine(), table.rows(), table.files()));
  }

  @Override
  public ResultRows head(int count) {
    return new ResultRows(parts.engine(), scratch, Results.first(selected(), count));
  }

  @Override
  public Profile profile(int top) {
    Relation rows = selected();
    parts.engine().allowAllMemory();
    return Profile.of(parts.engine(), rows, top);
  }

  @Override
  public String postgresTable(@Nullable String name) {
    String stem = new File(path).getName().replaceFirst("\\..*", "");
    return PostgresTable.statement(
        parts.engine(), name != null ? name : PostgresTable.plainName(stem), table.rows());
  }

  /** The rows and columns that the request chooses. */
  private Relation selected() {
    var scope = new Scope(Partitioning.NONE, parts.settings.range());
    var query =
        new BoundQuery(
            new QueryLoader(parts, scratch, parts.settings.rows()).query(),
            table.rows().schema(),
            List.of(),
            Partitioning.NONE);
    return Results.select(query, table.rows(), scope.dates());
  }
}
