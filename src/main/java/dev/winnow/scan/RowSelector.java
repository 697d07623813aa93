package dev.winnow.scan;

import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.parquet.RowSelection;
import dev.winnow.query.Batch;
import dev.winnow.support.Tasks;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Has DuckDB run the user's own filter on excerpts of its columns, and tell which rows pass. */
final class RowSelector {
  private record Request(FetchedSplit fetched, CompletableFuture<Optional<BitSet>> rows) {}

  private final BatchExecutor executor;
  private final Batcher<Request> batcher;

  RowSelector(Tasks tasks, BatchExecutor executor) {
    this.executor = executor;
    this.batcher = new Batcher<>(tasks, 1, 0, () -> 0, Request::fetched, this::execute);
  }

  /** {@code excerpt} holds {@code rows}. */
  RowSelection narrow(RowSelection rows, FetchedSplit excerpt) {
    var request = new Request(excerpt, new CompletableFuture<>());
    batcher.add(request);
    return Tasks.await(request.rows()).map(rows::narrowedTo).orElse(rows);
  }

  /** SQL cannot make a map with a key twice, though a file can hold one. */
  boolean canReassemble(FetchedSplit excerpt) {
    Batch.Shape shape = Objects.requireNonNull(excerpt.shape());
    List<Integer> maps =
        shape.excerpts().shredded().stream()
            .filter(i -> shape.columns().get(i).type().toString().contains("MAP("))
            .toList();
    return maps.isEmpty() || canRead(excerpt, maps);
  }

  boolean canRead(FetchedSplit excerpt, List<Integer> columns) {
    return executor.isReadable(
        FetchedSplit.batchOf(Objects.requireNonNull(excerpt.shape()), List.of(excerpt)),
        Sql.join(columns, i -> "c" + i));
  }

  private void execute(List<Request> requests) {
    List<FetchedSplit> splits = requests.stream().map(Request::fetched).toList();
    Batch batch = FetchedSplit.batchOf(Objects.requireNonNull(splits.get(0).shape()), splits);
    try {
      try {
        List<BitSet> rows = executor.probe(batch);
        for (int i = 0; i < rows.size(); i++) {
          requests.get(i).rows().complete(Optional.of(rows.get(i)));
        }
      } catch (SqlFailure failure) {
        if (requests.size() == 1
            && batch.shape().excerpts().filter() instanceof Batch.Filter.Terms) {
          // A term may rely on another to keep bad values from it, so only the whole filter can
          // fail.
          requests.get(0).rows().complete(Optional.empty());
          return;
        } else if (requests.size() == 1) {
          throw FailureDiagnosis.of(failure, executor, batch, splits.get(0).split());
        }
        // One at a time, to find out which file it was.
        requests.forEach(request -> execute(List.of(request)));
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      requests.forEach(request -> request.rows().completeExceptionally(e));
    }
  }

  void finish() {
    batcher.finish();
  }
}
