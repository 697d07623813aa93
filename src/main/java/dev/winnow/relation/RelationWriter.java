package dev.winnow.relation;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.io.LocalParquet;
import dev.winnow.model.EncodedFile;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.StagedRows;
import dev.winnow.parquet.GeoMetadata;
import java.nio.file.Path;
import java.util.List;

/** Writes a relation's rows, in order, and returns how many there were. */
public final class RelationWriter {
  private static final int STAGED_GROUP_ROWS = 122_880;

  private RelationWriter() {}

  public static long parquet(Engine engine, Relation rows, Path file, int rowGroupSize) {
    long count = copy(engine, storable(rows), file, parquetOptions(engine, rowGroupSize));
    unwrapGeometry(rows.schema(), file);
    return count;
  }

  /**
   * Level 1 saves a third of the processor time, for files that are no larger. A writer holds a row
   * group in memory, so its bytes are bounded too.
   */
  static String parquetOptions(Engine engine, int rowGroupSize) {
    return "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, WRITE_BLOOM_FILTER false,"
        + " ROW_GROUP_SIZE "
        + rowGroupSize
        + (engine.isVersion1() ? "" : ", ROW_GROUP_SIZE_BYTES '32MB'");
  }

  static void unwrapGeometry(Schema schema, Path file) {
    if (schema.columns().stream()
        .anyMatch(column ->
            column.type() instanceof SqlType.Geometry
                && GeoMetadata.isWrapped(column.type().toString()))) {
      var written = new LocalParquet(file);
      written.replaceFooter(GeoMetadata.unwrapped(written.footer()));
    }
  }

  /** For winnow's own use, so no type is changed for the sake of other readers. */
  public static long asItIs(Engine engine, String query, Path file) {
    return copy(engine, "(" + query + ")", file, parquetOptions(engine, STAGED_GROUP_ROWS));
  }

  public static long csv(Engine engine, Relation rows, Path file) {
    return copy(engine, rows.sql(), file, "FORMAT csv, HEADER true, COMPRESSION none");
  }

  public static long gzippedCsv(Engine engine, Relation rows, Path file) {
    return copy(engine, rows.sql(), file, "FORMAT csv, HEADER true, COMPRESSION gzip");
  }

  /** Stages the rows as those of one source, for a store to partition. */
  public static StagedRows stage(Engine engine, Relation rows, Path file) {
    int width = rows.schema().size();
    String numbered =
        "(SELECT *, 0 AS source FROM %s numbered(%s))"
            .formatted(storable(rows), Sql.numbered(width, i -> "c" + i));
    long count = copy(engine, numbered, file, parquetOptions(engine, STAGED_GROUP_ROWS));
    Schema written = engine.schemaOf(file);
    Schema stored =
        rows.schema()
            .map(column ->
                column.withType(written.get(rows.schema().indexOf(column.name())).type()));
    return new StagedRows(List.of(new EncodedFile(file, null)), count, stored, stored);
  }

  private static String storable(Relation rows) {
    return rows.as(rows.schema().storable()).sql();
  }

  static long copy(Engine engine, String query, Path file, String options) {
    return engine.run(
        "COPY %s TO %s (%s, USE_TMP_FILE false)".formatted(query, Sql.text(file), options));
  }
}
