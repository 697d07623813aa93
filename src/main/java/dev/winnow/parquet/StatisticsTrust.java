package dev.winnow.parquet;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Which statistics are bounds at all. It distrusts what parquet-java and arrow-rs do. */
final class StatisticsTrust {
  /** Sorted binary and unsigned values as signed, or reused the buffers of their bounds. */
  private static final Pattern SIGNED_ONLY_WRITER =
      Pattern.compile(
          "parquet-mr version (0|1\\.[0-9])\\..*|parquet-cpp version (0|1\\.[0-2])\\..*");

  /** Before Arrow 4, decimals in bytes were compared wrongly. */
  private static final Pattern WRONG_DECIMAL_WRITER =
      Pattern.compile("parquet-cpp version .*|parquet-cpp-arrow version [0-3]\\..*");

  /**
   * Its pages' bounds are right. It joins them as if unsigned numbers were signed and decimals were
   * text, and passes over any page with a NaN.
   */
  private static final Pattern WRONGLY_JOINING_WRITER = Pattern.compile("Polars.*|Arrow2.*");

  private StatisticsTrust() {}

  /**
   * Whether the chunk's {@code min_value} and {@code max_value} hold all its values between them.
   */
  static boolean areBounds(Chunk chunk) {
    var statistics = chunk.column().statistics;
    return statistics != null
        && statistics.isSetMin_value()
        && statistics.isSetMax_value()
        && areBounds(chunk, statistics.getMin_value(), statistics.getMax_value())
        && !isWronglyJoined(chunk);
  }

  private static boolean isWronglyJoined(Chunk chunk) {
    SchemaElement type = chunk.leaf().type();
    boolean isAtRisk =
        LeafTypes.isFloating(type)
            || (isInBytes(type) && LeafTypes.isDecimal(type))
            || type.converted_type == ConvertedType.UINT_32
            || type.converted_type == ConvertedType.UINT_64;
    return isAtRisk && WRONGLY_JOINING_WRITER.matcher(chunk.footer().writer()).matches();
  }

  /** The same for the stated ends of the chunk or of one of its pages. */
  static boolean areBounds(Chunk chunk, byte[] min, byte[] max) {
    SchemaElement type = chunk.leaf().type();
    int leaf = chunk.leaf().number();
    List<ColumnOrder> orders = chunk.footer().metadata().column_orders;
    String writer = chunk.footer().writer();
    return (orders == null || (leaf < orders.size() && orders.get(leaf).isSetTYPE_ORDER()))
        && (isSigned(type) || !SIGNED_ONLY_WRITER.matcher(writer).matches())
        && !(isInBytes(type)
            && LeafTypes.isDecimal(type)
            && WRONG_DECIMAL_WRITER.matcher(writer).matches())
        && !isReversed(type, min, max);
  }

  /** Writers differ in whether the fields of a null struct count as nulls. */
  static boolean countsEveryNull(Chunk chunk) {
    return chunk.leaf().path().isEmpty();
  }

  /** Whether DuckDB, reading the file itself, might skip rows on the word of this chunk. */
  static boolean mislead(Chunk chunk) {
    var statistics = chunk.column().statistics;
    if (statistics != null && statistics.isSetMin_value() && statistics.isSetMax_value()) {
      // Polars counts a dictionary chunk's nulls once for each page, and DuckDB then takes it for
      // all null.
      return !areBounds(chunk) || statistics.null_count >= chunk.column().num_values;
    }
    // The deprecated bounds are in signed order, whatever the type.
    SchemaElement type = chunk.leaf().type();
    return statistics != null
        && statistics.isSetMin()
        && statistics.isSetMax()
        && (!isSigned(type) || isReversed(type, statistics.getMin(), statistics.getMax()));
  }

  private static boolean isInBytes(SchemaElement type) {
    return type.type == Type.BYTE_ARRAY || type.type == Type.FIXED_LEN_BYTE_ARRAY;
  }

  private static boolean isSigned(SchemaElement type) {
    return !isInBytes(type) && !LeafTypes.isUnsigned(type);
  }

  private static boolean isReversed(SchemaElement type, byte[] min, byte[] max) {
    if (type.type == Type.BYTE_ARRAY && !LeafTypes.isDecimal(type)) {
      return Arrays.compareUnsigned(min, max) > 0;
    }
    BigDecimal low = LeafTypes.numberOf(type, min);
    BigDecimal high = LeafTypes.numberOf(type, max);
    return low != null && high != null && low.compareTo(high) > 0;
  }
}
