package dev.winnow.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.model.Condition;
import dev.winnow.model.Condition.Bound;
import dev.winnow.parquet.Footer.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.OptionalInt;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Rules out row groups, on proof only. Floating-point statistics are never proof, since they leave
 * out NaN, and neither are the deprecated ones, whose order is signed whatever the type.
 */
final class RowGroupPruner {
  private RowGroupPruner() {}

  static boolean mightMatch(Footer footer, RowGroup group, Condition condition) {
    if (condition instanceof Condition.All all) {
      return all.parts().stream().allMatch(part -> mightMatch(footer, group, part));
    } else if (condition instanceof Condition.Any any) {
      return any.parts().stream().anyMatch(part -> mightMatch(footer, group, part));
    }
    var within = (Condition.Within) condition;
    Field field = footer.field(within.column());
    ColumnMetaData column = Footer.chunk(group, field, 0).meta_data;
    var statistics = column.statistics;
    if (!field.isFlat()
        || statistics == null
        || !statistics.isSetMin_value()
        || !statistics.isSetMax_value()) {
      return true;
    }
    // A truncated minimum or maximum is still a bound, which is all that this needs.
    return !isBeyond(field.top(), statistics.getMin_value(), within.high(), 1)
        && !isBeyond(field.top(), statistics.getMax_value(), within.low(), -1);
  }

  /** Whether the stored value is proven to lie past the bound, on the side that the sign gives. */
  private static boolean isBeyond(
      SchemaElement type, byte[] stored, @Nullable Bound bound, int side) {
    if (bound == null) {
      return false;
    }
    OptionalInt order = compare(type, stored, bound.value());
    return order.isPresent()
        && (order.getAsInt() == 0 ? !bound.inclusive() : Integer.signum(order.getAsInt()) == side);
  }

  private static OptionalInt compare(SchemaElement type, byte[] stored, Object value) {
    if (value instanceof String text) {
      return type.type == Type.BYTE_ARRAY
          ? OptionalInt.of(Arrays.compareUnsigned(stored, text.getBytes(UTF_8)))
          : OptionalInt.empty();
    }
    BigDecimal number = decode(type, stored);
    BigDecimal other = value instanceof LocalDateTime time ? ticks(type, time) : (BigDecimal) value;
    return number == null || other == null
        ? OptionalInt.empty()
        : OptionalInt.of(number.compareTo(other));
  }

  private static @Nullable BigDecimal decode(SchemaElement type, byte[] stored) {
    ByteBuffer little = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
    BigInteger whole;
    if (type.type == Type.INT32 && stored.length == Integer.BYTES) {
      whole = BigInteger.valueOf(little.getInt());
    } else if (type.type == Type.INT64 && stored.length == Long.BYTES) {
      whole = BigInteger.valueOf(little.getLong());
    } else if (type.type == Type.FIXED_LEN_BYTE_ARRAY
        && stored.length == type.type_length
        && stored.length > 0) {
      whole = new BigInteger(stored);
    } else {
      return null;
    }
    if (whole.signum() < 0 && isUnsigned(type)) {
      whole = whole.add(BigInteger.ONE.shiftLeft(stored.length * Byte.SIZE));
    }
    LogicalType logical = type.logicalType;
    if (logical != null && logical.isSetDECIMAL()) {
      return new BigDecimal(whole, logical.getDECIMAL().scale);
    }
    return new BigDecimal(whole, type.converted_type == ConvertedType.DECIMAL ? type.scale : 0);
  }

  private static boolean isUnsigned(SchemaElement type) {
    LogicalType logical = type.logicalType;
    return (logical != null && logical.isSetINTEGER() && !logical.getINTEGER().isSigned)
        || (type.converted_type != null && type.converted_type.name().startsWith("UINT"));
  }

  /** The time in the column's own unit. DuckDB may round nanoseconds, so they prove nothing. */
  private static @Nullable BigDecimal ticks(SchemaElement type, LocalDateTime time) {
    LogicalType logical = type.logicalType;
    TimeUnit unit =
        logical != null && logical.isSetTIMESTAMP() ? logical.getTIMESTAMP().unit : null;
    var seconds = BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.UTC));
    if (type.converted_type == ConvertedType.DATE || (logical != null && logical.isSetDATE())) {
      boolean midnight = time.toLocalTime().toNanoOfDay() == 0;
      return midnight ? BigDecimal.valueOf(time.toLocalDate().toEpochDay()) : null;
    } else if (unit != null
        ? unit.isSetMILLIS()
        : type.converted_type == ConvertedType.TIMESTAMP_MILLIS) {
      return seconds.movePointRight(3);
    } else if (unit != null
        ? unit.isSetMICROS()
        : type.converted_type == ConvertedType.TIMESTAMP_MICROS) {
      return seconds.movePointRight(6);
    }
    return null;
  }
}
