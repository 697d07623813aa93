package dev.winnow.scan;

import dev.winnow.duckdb.SqlFailure;
import dev.winnow.query.Batch;
import dev.winnow.support.Tasks;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Has DuckDB run the user's own filter on excerpts of its columns, and tell which rows pass. */
final class RowSelector {
  private record Question(FetchedSplit piece, CompletableFuture<BitSet> rows) {}

  private final BatchExecutor sieve;
  private final Batcher<Question> batcher;

  RowSelector(Tasks tasks, BatchExecutor sieve) {
    this.sieve = sieve;
    this.batcher = new Batcher<>(tasks, 1, 0, Question::piece, this::answer);
  }

  BitSet matchingRows(FetchedSplit excerpt) {
    var question = new Question(excerpt, new CompletableFuture<>());
    batcher.add(question);
    return Tasks.await(question.rows());
  }

  private void answer(List<Question> questions) {
    List<FetchedSplit> pieces = questions.stream().map(Question::piece).toList();
    Batch batch = FetchedSplit.batchOf(Objects.requireNonNull(pieces.get(0).shape()), pieces);
    try {
      try {
        List<BitSet> rows = sieve.probe(batch);
        for (int i = 0; i < rows.size(); i++) {
          questions.get(i).rows().complete(rows.get(i));
        }
      } catch (SqlFailure failure) {
        if (questions.size() == 1) {
          throw FailureDiagnosis.of(failure, sieve, batch, pieces.get(0).job());
        }
        // One at a time, to find out which file it was.
        questions.forEach(question -> answer(List.of(question)));
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      questions.forEach(question -> question.rows().completeExceptionally(e));
    }
  }

  void finish() {
    batcher.finish();
  }
}
