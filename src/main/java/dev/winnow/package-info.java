/**
 * Pulls the rows and columns that you need out of a remote dataset, as hive-partitioned Parquet.
 *
 * <p>Build a {@link dev.winnow.FetchRequest} and run it with a {@link dev.winnow.Fetch}. The
 * library never prints or exits. This package is the whole API: its subpackages may change in any
 * release.
 */
package dev.winnow;
