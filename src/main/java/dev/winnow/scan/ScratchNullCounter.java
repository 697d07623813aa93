package dev.winnow.scan;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Int96Unit;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.io.ScratchSpace;
import dev.winnow.parquet.NullCounter;
import dev.winnow.support.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;

/** Counts a file's nulls in a copy of it in the scratch folder. */
record ScratchNullCounter(Engine engine, ScratchSpace scratch) implements NullCounter {
  @Override
  public Map<Long, Long> countUpTo(byte[] file, SortedSet<Long> rowNumbers) {
    Path path = scratch.newFile();
    Map<Long, Long> counts = new HashMap<>();
    try {
      Disk.get(() -> Files.write(path, file));
      engine
          .rows(
              "SELECT unnest(map_entries(histogram(file_row_number, %s::BIGINT[])), recursive := true) FROM %s WHERE c0 IS NULL"
                  .formatted(rowNumbers, Sql.parquet(List.of(path), 1, Int96Unit.MICROSECONDS)))
          .forEach(bin ->
              counts.put(Long.valueOf(Engine.cell(bin, 0)), Long.valueOf(Engine.cell(bin, 1))));
      return Map.copyOf(counts);
    } catch (SqlFailure damaged) {
      return Map.of();
    } finally {
      Disk.delete(path);
    }
  }
}
