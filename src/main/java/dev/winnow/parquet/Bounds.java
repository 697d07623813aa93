package dev.winnow.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.model.Condition;
import dev.winnow.model.Condition.Bound;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Holds stored values against an interval. Where it cannot be sure, they might lie in it. */
final class Bounds {
  /**
   * DuckDB may round a constant to the column's precision, or come a few units off in converting a
   * decimal.
   */
  private static final double FLOAT_SLACK = 1e-6;

  private static final double DOUBLE_SLACK = 1e-14;

  private Bounds() {}

  /** Values of a type that has no order here stay as they are. */
  static List<byte[]> sorted(SchemaElement type, List<byte[]> values) {
    Comparator<byte[]> order;
    if (LeafTypes.isFloating(type)) {
      order = Comparator.comparingDouble(value -> LeafTypes.floatOf(type, value));
    } else if (type.type == Type.BYTE_ARRAY) {
      order = Arrays::compareUnsigned;
    } else {
      order =
          Comparator.comparing(value ->
              Objects.requireNonNullElse(LeafTypes.numberOf(type, value), BigDecimal.ZERO));
    }
    return values.stream().sorted(order).toList();
  }

  /** Of {@link #sorted} values, halving the search while a half's ends overlap the interval. */
  static boolean anyLiesIn(SchemaElement type, List<byte[]> values, Condition.Within within) {
    int count = values.size();
    return count > 0
        && overlap(type, values.get(0), values.get(count - 1), within)
        && (count == 1
            || anyLiesIn(type, values.subList(0, count / 2), within)
            || anyLiesIn(type, values.subList(count / 2, count), within));
  }

  /** A truncated minimum or maximum is still a bound, which is all that this needs. */
  static boolean overlap(SchemaElement type, byte[] min, byte[] max, Condition.Within within) {
    if (LeafTypes.isFloating(type)) {
      return overlapsFloats(
          LeafTypes.floatOf(type, min),
          LeafTypes.floatOf(type, max),
          within,
          type.type == Type.FLOAT ? FLOAT_SLACK : DOUBLE_SLACK);
    }
    return !isBeyond(type, min, within.high(), 1) && !isBeyond(type, max, within.low(), -1);
  }

  /**
   * Statistics leave out NaN, which DuckDB orders above all. So they prove something only of a
   * condition with an upper bound, which no NaN meets.
   */
  private static boolean overlapsFloats(
      double min, double max, Condition.Within within, double slack) {
    Bound low = within.low();
    Bound high = within.high();
    if (high == null || !(min <= max)) {
      return true;
    }
    return min <= outwards(high, slack) && (low == null || max >= outwards(low, -slack));
  }

  private static double outwards(Bound bound, double slack) {
    double value = ((BigDecimal) bound.value()).doubleValue();
    return value + slack * Math.max(Math.abs(value), Float.MIN_NORMAL);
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
    BigDecimal number = LeafTypes.numberOf(type, stored);
    BigDecimal other = value instanceof LocalDateTime time ? ticks(type, time) : (BigDecimal) value;
    return number == null || other == null
        ? OptionalInt.empty()
        : OptionalInt.of(number.compareTo(other));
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
