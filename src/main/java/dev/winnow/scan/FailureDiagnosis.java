package dev.winnow.scan;

import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.query.Batch;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import java.util.Optional;

/** Tells whether a statement over one file failed because of the file or because of the query. */
final class FailureDiagnosis {
  private FailureDiagnosis() {}

  static RuntimeException of(SqlFailure failure, BatchExecutor executor, Batch batch, Split split) {
    Optional<String> malformed = CsvFormat.malformedRow(failure);
    if (failure.inexact().isPresent()) {
      return Failures.in(split.file(), failure.toFailure());
    } else if (malformed.isPresent()) {
      return FileFailure.damaged(malformed.get());
    } else if (!executor.isReadable(batch)) {
      return FileFailure.damaged(
          "DuckDB cannot decode it: "
              + failure.reason().replace(batch.locations().get(0), split.file().toString()));
    }
    String cure =
        failure.reason().contains("Could not convert string")
            ? "That column is text: quote the number that you compare it with, as in '712190', or"
                + " use TRY_CAST."
            : "Change the SQL to allow for that value, for instance with TRY(...).";
    return Failures.request(
        "the query fails on " + split.file() + ": " + failure.reason() + "\n" + cure);
  }
}
