package dev.winnow.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/**
 * pyarrow and R cannot read DuckDB's delta-encoded pages of 32-bit integers that are far apart, or
 * unsigned and over 2^31. It computes with those in 64 bits.
 */
public final class DeltaEncoding {

  private DeltaEncoding() {}

  /** Whether the statistics of a file that DuckDB has written rule those out. */
  public static boolean isPortable(Footer footer) {
    return footer.rowGroups().stream()
        .flatMap(group -> footer.chunks(group, footer.allColumns()).stream())
        .filter(chunk -> chunk.column().type == Type.INT32)
        .filter(chunk -> chunk.column().encodings.contains(Encoding.DELTA_BINARY_PACKED))
        .allMatch(DeltaEncoding::isNarrow);
  }

  private static boolean isNarrow(Chunk chunk) {
    Statistics statistics = chunk.column().statistics;
    if (statistics == null || !statistics.isSetMin_value() || !statistics.isSetMax_value()) {
      return statistics != null && statistics.null_count == chunk.column().num_values;
    }
    long greatest = valueOf(statistics.getMax_value());
    return greatest - valueOf(statistics.getMin_value()) <= Integer.MAX_VALUE
        && (greatest >= 0 || chunk.leaf().type().converted_type != ConvertedType.UINT_32);
  }

  private static long valueOf(byte[] plain) {
    return ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN).getInt();
  }
}
