package dev.winnow.table;

import dev.winnow.csv.TextSettings;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.io.LocalParquet;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.parquet.ColumnTraits;
import dev.winnow.parquet.Footer;
import dev.winnow.relation.Int96Reading;
import dev.winnow.relation.Part;
import dev.winnow.relation.SchemaCache;
import dev.winnow.types.WholeNumbers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Groups local Parquet files by their columns, with the care that a source's files get. */
final class ParquetParts {
  /** A file, and what DuckDB reads for it: itself, or a copy under a sound footer. */
  record Opened(Path original, Path readable, Kind kind) {}

  /** What files must share to be one part. The lists hold positions. */
  record Kind(Schema columns, List<Integer> int96, List<Integer> wideDecimals) {}

  private final Engine engine;
  private final ScratchSpace scratch;
  private final SchemaCache schemas;
  private final TextSettings.Role role;

  ParquetParts(Engine engine, ScratchSpace scratch, TextSettings.Role role) {
    this.role = role;
    this.engine = engine;
    this.scratch = scratch;
    this.schemas = new SchemaCache(engine, scratch);
  }

  /** {@code plain} is the file unpacked. */
  Opened open(Path original, Path plain) {
    var file = new LocalParquet(plain);
    Footer footer = file.footer();
    List<Integer> all = footer.allColumns();
    Path readable = plain;
    if (ColumnTraits.needsExcerpt(footer, all)) {
      readable = scratch.newFile();
      file.copyAsExcerpt(footer, readable);
    }
    return new Opened(
        original,
        readable,
        new Kind(
            schemas.schemaOf(footer),
            all.stream().filter(i -> ColumnTraits.hasInt96(footer, i)).toList(),
            all.stream().filter(i -> ColumnTraits.hasWideDecimal(footer, i)).toList()));
  }

  Part partOf(List<Opened> alike, Schema declared) {
    Kind kind = alike.get(0).kind();
    List<Path> files = alike.stream().map(Opened::readable).toList();
    Int96Reading reading = Int96Reading.of(engine, files, kind.columns(), kind.int96());
    Map<Integer, String> refusals = new HashMap<>();
    reading
        .refusals()
        .forEach((i, reason) ->
            refusals.put(
                i,
                "column \"" + kind.columns().get(i).name() + "\" " + reason + ". Leave it out."));
    for (int i : kind.wideDecimals()) {
      Column column = kind.columns().get(i);
      WholeNumbers.refusalOfWideDecimal(column, declared.find(column.name()).map(Column::type))
          .ifPresent(reason ->
              refusals.put(
                  i,
                  role == TextSettings.Role.DATA
                      ? reason
                      : "a side file's column \""
                          + column.name()
                          + "\" has decimals of more than 38 digits. Save them as text."));
    }
    return Part.of(Sql.parquet(files, kind.columns().size(), reading.unit()), reading.columns())
        .refusing(refusals);
  }
}
