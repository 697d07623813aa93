package dev.winnow;

import java.nio.file.Path;
import java.util.List;

/**
 * What a pull did.
 *
 * @param out the output folder
 * @param complete whether every matching row is there; false only for a sample or a shard
 * @param rows the rows in the folder, earlier runs' included; for a shard, those that this run
 *     staged
 * @param filesListed source files in the range
 * @param filesRead source files that this run read
 * @param filesWritten Parquet files in the folder
 * @param bytesListed the size of the source files in the range
 * @param bytesTransferred bytes of source files that this run received over the network
 * @param bytesWritten the size of the Parquet files in the folder
 * @param requests HTTP requests, those to the API included
 * @param seconds how long it took
 * @param lists how each list of wanted values matched the rows that this run read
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
    List<ListMatch> lists) {}
