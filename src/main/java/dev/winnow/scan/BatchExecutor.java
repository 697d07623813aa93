package dev.winnow.scan;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.query.Batch;
import dev.winnow.query.BatchSql;
import dev.winnow.query.BoundQuery;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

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
      List<BitSet> matches = Stream.generate(BitSet::new).limit(batch.locations().size()).toList();
      session.forEachRow(
          new BatchSql(bound, batch).probe(),
          word -> {
            BitSet rows = matches.get((int) word.number(0));
            int first = (int) word.number(1) << 5;
            for (long bits = word.number(2); bits != 0; bits &= bits - 1) {
              rows.set(first + Long.numberOfTrailingZeros(bits));
            }
          });
      return matches;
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
