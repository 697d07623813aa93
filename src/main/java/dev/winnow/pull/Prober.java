package dev.winnow.pull;

import dev.winnow.engine.Batch;
import dev.winnow.engine.Sieve;
import dev.winnow.engine.SqlFailure;
import dev.winnow.support.Tasks;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Has DuckDB run the user's own filter on excerpts of its columns, and tell which rows pass. */
final class Prober {
  private record Question(Piece piece, CompletableFuture<BitSet> rows) {}

  private final Sieve sieve;
  private final Batcher<Question> batcher;

  Prober(Tasks tasks, Sieve sieve) {
    this.sieve = sieve;
    this.batcher = new Batcher<>(tasks, 1, 0, Question::piece, this::answer);
  }

  BitSet matchingRows(Piece excerpt) {
    var question = new Question(excerpt, new CompletableFuture<>());
    batcher.add(question);
    return Tasks.await(question.rows());
  }

  private void answer(List<Question> questions) {
    List<Piece> pieces = questions.stream().map(Question::piece).toList();
    Batch batch = Piece.batchOf(Objects.requireNonNull(pieces.get(0).shape()), pieces);
    try {
      try {
        List<BitSet> rows = sieve.probe(batch);
        for (int i = 0; i < rows.size(); i++) {
          questions.get(i).rows().complete(rows.get(i));
        }
      } catch (SqlFailure failure) {
        if (questions.size() == 1) {
          throw Diagnosis.of(failure, sieve, batch, pieces.get(0).job());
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
