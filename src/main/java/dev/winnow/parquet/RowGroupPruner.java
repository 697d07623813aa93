package dev.winnow.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.model.Condition;
import dev.winnow.model.Condition.Bound;
import dev.winnow.parquet.Footer.Field;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.OptionalInt;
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
    if (!field.isFlat() || !StatisticsTrust.areBounds(footer, group, field.firstLeaf())) {
      return true;
    }
    var statistics = Footer.chunk(group, field, 0).meta_data.statistics;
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
