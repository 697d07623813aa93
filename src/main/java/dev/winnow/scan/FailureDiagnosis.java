package dev.winnow.scan;

import dev.winnow.duckdb.SqlFailure;
import dev.winnow.query.Batch;
import dev.winnow.query.DateFilter;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;

/** Tells whether a statement over one file failed because of the file or because of the query. */
final class FailureDiagnosis {
  private FailureDiagnosis() {}

  static RuntimeException of(SqlFailure failure, BatchExecutor executor, Batch batch, Split split) {
    if (failure.inexact().isPresent() || failure.refusal().isPresent()) {
      return Failures.in(split.file(), failure.toFailure());
    } else if (failure.reason().contains(DateFilter.STRAY_DATE)) {
      return Failures.request(
          failure.reason().substring(failure.reason().indexOf(DateFilter.STRAY_DATE))
              + " in "
              + split.file()
              + ". So partitions outside the range may hold its rows too. Filter that column with"
              + " --where, in place of --from, --to and --date-column; add --overwrite if --out"
              + " holds rows already.");

    } else if (!executor.isReadable(batch)) {
      return FileFailure.damaged(
          "DuckDB cannot decode it: "
              + failure.reason().replace(batch.locations().get(0), split.file().toString()));
    }
    String cure =
        failure.reason().contains("Could not convert string")
            ? "That column is text: quote the number that you compare it with, as in '712190', or"
                + " use TRY_CAST. For decimal commas in CSV, add --csv decimal_separator=, and"
                + " --overwrite."
            : failure
                .cure()
                .orElse("Change the SQL to allow for that value, for instance with TRY(...).");
    return new FileFailure(FileFailure.Kind.QUERY_FAILED, failure.reason() + "\n" + cure);
  }
}
