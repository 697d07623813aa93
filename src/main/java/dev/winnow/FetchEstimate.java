package dev.winnow;

import dev.winnow.app.DryRun;
import java.nio.file.Path;
import java.util.List;

/**
 * What a pull would do. The estimates scale up from a few files that were really read.
 *
 * @param out the output folder
 * @param filesListed source files in the range, and those of any repair
 * @param bytesListed their size
 * @param filesToRead those that the folder does not hold yet
 * @param filesSampled how many the estimates rest on
 * @param columnsRead the source's columns that the pull needs
 * @param columnsInFiles how many columns the source has
 * @param sql the query, over a table named {@code data}
 * @param estimatedBytesTransferred bytes over the network
 * @param estimatedSeconds the time at the rate that the sample reached
 * @param estimatedRows matching rows
 * @param estimatedBytesWritten the size of the new output
 * @param freeBytes the free space on the output's disk
 * @param filesNew source files that the folder did not hold
 * @param filesRevised source files that take the place of others
 * @param filesWithdrawn source files that are gone, with nothing in their place
 * @param notes what {@link FetchListener#onNotice} was told
 */
public record FetchEstimate(
    Path out,
    long filesListed,
    long bytesListed,
    long filesToRead,
    long filesSampled,
    List<String> columnsRead,
    int columnsInFiles,
    String sql,
    long estimatedBytesTransferred,
    double estimatedSeconds,
    long estimatedRows,
    long estimatedBytesWritten,
    long freeBytes,
    long filesNew,
    long filesRevised,
    long filesWithdrawn,
    List<String> notes) {
  static FetchEstimate of(DryRun.Report report) {
    return new FetchEstimate(
        report.out(),
        report.filesListed(),
        report.bytesListed(),
        report.filesToRead(),
        report.filesSampled(),
        report.columnsRead(),
        report.columnsInFiles(),
        report.sql(),
        report.estimatedBytesTransferred(),
        report.estimatedSeconds(),
        report.estimatedRows(),
        report.estimatedBytesWritten(),
        report.freeBytes(),
        report.filesNew(),
        report.filesRevised(),
        report.filesWithdrawn(),
        report.notes());
  }
}
