package dev.winnow.scan;

import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.query.Batch;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import java.util.Optional;

/** Tells whose fault it is that a statement over one file failed: the file's, or the query's. */
final class FailureDiagnosis {
  private FailureDiagnosis() {}

  static RuntimeException of(SqlFailure failure, BatchExecutor sieve, Batch batch, Split job) {
    Optional<String> malformed = CsvFormat.malformedRow(failure);
    if (failure.inexact().isPresent()) {
      return Failures.in(job.file(), failure.toFailure());
    } else if (malformed.isPresent()) {
      return FileFailure.damaged(malformed.get());
    } else if (!sieve.isReadable(batch)) {
      return FileFailure.damaged(
          "DuckDB cannot decode it: "
              + failure.reason().replace(batch.locations().get(0), job.file().toString()));
    }
    String cure =
        failure.reason().contains("Could not convert string")
            ? "That column is text: quote the number that you compare it with, as in '712190', or"
                + " use TRY_CAST."
            : "Change the SQL to allow for that value, for instance with TRY(...).";
    return Failures.request(
        "the query fails on " + job.file() + ": " + failure.reason() + "\n" + cure);
  }
}
