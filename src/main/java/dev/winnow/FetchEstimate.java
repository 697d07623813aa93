package dev.winnow;

import java.nio.file.Path;
import java.util.List;

/**
 * What a pull would do. The estimates scale up from a few files that were really read.
 *
 * @param out the output folder
 * @param filesListed source files in the range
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
    long freeBytes) {}
