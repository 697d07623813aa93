package dev.winnow.relation;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Schema;
import dev.winnow.parquet.Excerpt;
import dev.winnow.parquet.Footer;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A Parquet file's columns as DuckDB types them. DuckDB is asked once for each different schema.
 */
public final class SchemaCache {
  private final Engine engine;
  private final ScratchSpace scratch;
  private final Map<Object, Schema> schemas = new ConcurrentHashMap<>();

  public SchemaCache(Engine engine, ScratchSpace scratch) {
    this.engine = engine;
    this.scratch = scratch;
  }

  public Schema schemaOf(Footer footer) {
    return schemas.computeIfAbsent(footer.schemaKey(), key -> describe(footer));
  }

  private Schema describe(Footer footer) {
    Path empty = scratch.newFile();
    Disk.run(() -> Files.write(empty, Excerpt.schemaOnly(footer)));
    try {
      return engine.schemaOf(empty);
    } catch (SqlFailure unreadable) {
      throw FileFailure.damaged("DuckDB cannot read its schema: " + unreadable.reason());
    } finally {
      Disk.delete(empty);
    }
  }
}
