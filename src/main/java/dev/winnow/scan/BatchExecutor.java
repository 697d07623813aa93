package dev.winnow.scan;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.query.Batch;
import dev.winnow.query.BatchSql;
import dev.winnow.query.BoundQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** Runs a query's filter over batches of files. */
final class BatchExecutor {
  private final BoundQuery bound;
  private final Engine engine;

  BatchExecutor(BoundQuery bound) {
    this.bound = bound;
    this.engine = bound.query.engine;
  }

  /** For each file, the rows that pass the filter. */
  List<BitSet> probe(Batch batch) {
    return engine.use(session -> {
      List<long[]> matches =
          new ArrayList<>(Collections.nCopies(batch.locations().size(), new long[0]));
      session.forEachRow(
          new BatchSql(bound, batch).probe(),
          word -> {
            int file = (int) word.number(0);
            int half = (int) word.number(1);
            if (half / 2 >= matches.get(file).length) {
              matches.set(file, Arrays.copyOf(matches.get(file), half + 1));
            }
            matches.get(file)[half / 2] |= word.number(2) << (half % 2 * Integer.SIZE);
          });
      return matches.stream().map(BitSet::valueOf).toList();
    });
  }

  /** Whether DuckDB can read the files at all; if so, a failure was the query's. */
  boolean isReadable(Batch batch) {
    return isReadable(batch, "COLUMNS(*)");
  }

  boolean isReadable(Batch batch, String columns) {
    try {
      engine.rows("SELECT max(hash(" + columns + ")) FROM " + batch.scan());
      return true;
    } catch (SqlFailure damaged) {
      return false;
    }
  }
}
