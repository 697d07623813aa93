package dev.winnow.table;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.relation.Relation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many bytes each column of a relation takes. */
public final class ColumnSizes {
  private ColumnSizes() {}

  /** As Parquet files store them, from their footers; otherwise the length of the values' text. */
  public static List<Long> of(Engine engine, Relation relation, List<Path> files) {
    List<String> names = relation.schema().names();
    if (!relation.isTyped()
        || files.isEmpty()
        || DatabaseTable.parse(files.get(0).toString()).isPresent()) {
      String lengths =
          Sql.join(
              names,
              name -> "coalesce(sum(strlen(" + Sql.cast(Sql.name(name), Plain.VARCHAR) + ")), 0)");
      return engine.rows("SELECT " + lengths + " FROM " + relation.sql()).get(0).stream()
          .map(Long::valueOf)
          .toList();
    }
    List<Long> sizes = new ArrayList<>(Collections.nCopies(names.size(), 0L));
    String leaves =
        "SELECT path_in_schema, sum(total_compressed_size) FROM parquet_metadata("
            + Sql.files(files)
            + ") GROUP BY 1";
    for (List<@Nullable String> leaf : engine.rows(leaves)) {
      String path = Engine.cell(leaf, 0);
      int column =
          relation.schema().indexOf(relation.schema().has(path) ? path : path.split(", ", 2)[0]);
      if (column >= 0) {
        sizes.set(column, sizes.get(column) + Long.parseLong(Engine.cell(leaf, 1)));
      }
    }
    return List.copyOf(sizes);
  }
}
