package dev.winnow.parquet;

import dev.winnow.model.Condition;

/** What the footer proves of a chunk. */
final class ChunkStatistics {
  private ChunkStatistics() {}

  static boolean mightPass(Chunk chunk, Condition.Test test) {
    var statistics = chunk.column().statistics;
    long nulls = statistics != null && statistics.isSetNull_count() ? statistics.null_count : -1;
    if (!(test instanceof Condition.Within within)) {
      return chunk.leaf().isNullable() && !(nulls == 0 && StatisticsTrust.countsEveryNull(chunk));
    } else if (statistics == null) {
      return true;
    } else if (!statistics.isSetMin_value() && !statistics.isSetMin()) {
      return !(nulls == chunk.column().num_values && chunk.leaf().isNullable());
    }
    return !StatisticsTrust.areBounds(chunk)
        || Bounds.overlap(
            chunk.leaf().type(), statistics.getMin_value(), statistics.getMax_value(), within);
  }
}
