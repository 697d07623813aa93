package dev.winnow.scan;

import dev.winnow.relation.Encoder;

/**
 * Learns from a scan's batches whether staging them by partition gives row groups that are large
 * enough to be published as they are, and how large a batch that takes. Any thread may use it.
 */
final class EncodingPlan {
  /**
   * Where less of the input is kept, a second encoding costs little beside the reading, and is not
   * worth a wait.
   */
  private static final double LEAST_YIELD = 0.1;

  /** Encoded bytes for each byte that is read; zero until it is known. */
  private double yield;

  private double sortedYield;
  private boolean partitionsFollowSplits;
  private long partitions = 1;

  /** {@code sortedBytes} is what the rows take in a sort. */
  synchronized void record(
      long readBytes, long encodedBytes, long sortedBytes, long partitionCount, int splits) {
    partitionsFollowSplits = partitionCount <= splits && (splits == 1 || partitionCount > 1);
    yield = (double) encodedBytes / (double) Math.max(1, readBytes);
    sortedYield = (double) sortedBytes / (double) Math.max(1, readBytes);
    partitions = partitionCount;
  }

  /** Splits that each fill a partition of their own would only have to be sorted apart again. */
  synchronized boolean stagesAlone(long readBytes) {
    return partitionsFollowSplits && yield * (double) readBytes >= Encoder.LEAST_GROUP_BYTES;
  }

  synchronized boolean stagesByPartition(long readBytes) {
    return partitions > 1
        && yield * (double) readBytes >= (double) (partitions * Encoder.LEAST_GROUP_BYTES)
        && sortedYield * (double) readBytes <= 2 * (double) Encoder.sortedBytes(partitions);
  }

  /** How many bytes a batch should read; zero if that does not matter. */
  synchronized long batchBytes() {
    long bytes =
        yield < LEAST_YIELD || partitions == 1
            ? 0
            : (long) ((double) Encoder.sortedBytes(partitions) / sortedYield);
    return stagesByPartition(bytes) ? bytes : 0;
  }
}
