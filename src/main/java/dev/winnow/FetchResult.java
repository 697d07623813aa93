package dev.winnow;

import dev.winnow.app.Pull;
import java.nio.file.Path;
import java.util.List;

/**
 * What a pull did.
 *
 * @param out the output folder
 * @param complete whether every matching row is there; false only for a sample or a shard
 * @param rows the rows in the folder, earlier runs' included; for a shard, those that this run
 *     staged
 * @param filesListed source files in the range, and those of any repair
 * @param filesRead source files that this run read
 * @param filesWritten Parquet files in the folder
 * @param bytesListed the size of the source files in the range
 * @param bytesTransferred bytes of source files that this run received over the network
 * @param bytesWritten the size of the Parquet files in the folder
 * @param requests HTTP requests, those to the API included
 * @param seconds how long it took
 * @param lists how each list of wanted values matched the rows that this run read
 * @param filesNew source files that the folder did not hold
 * @param filesRevised source files that take the place of others
 * @param filesWithdrawn source files that are gone, with nothing in their place
 * @param notes what {@link FetchListener#onNotice} was told
 */
public record FetchResult(
    Path out,
    boolean complete,
    long rows,
    long filesListed,
    long filesRead,
    long filesWritten,
    long bytesListed,
    long bytesTransferred,
    long bytesWritten,
    long requests,
    double seconds,
    List<ListMatch> lists,
    long filesNew,
    long filesRevised,
    long filesWithdrawn,
    List<String> notes) {
  static FetchResult of(Pull.Report report) {
    return new FetchResult(
        report.out(),
        report.complete(),
        report.rows(),
        report.filesListed(),
        report.filesRead(),
        report.filesWritten(),
        report.bytesListed(),
        report.bytesTransferred(),
        report.bytesWritten(),
        report.requests(),
        report.seconds(),
        report.lists().stream().map(ListMatch::of).toList(),
        report.filesNew(),
        report.filesRevised(),
        report.filesWithdrawn(),
        report.notes());
  }
}
