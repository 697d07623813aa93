package dev.winnow.model;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file in the output's encoding. Its columns are the output's as {@code c0}, {@code c1}
 * and so on, then {@code source}, the number of each row's source file, then any others.
 *
 * @param partition null unless its rows are known to be of one partition
 */
public record EncodedFile(Path path, @Nullable PartitionRows partition) {}
