package dev.winnow.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.model.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What a leaf's physical and logical types mean. */
final class LeafTypes {
  private LeafTypes() {}

  static boolean isDecimal(SchemaElement type) {
    return type.converted_type == ConvertedType.DECIMAL
        || (type.logicalType != null && type.logicalType.isSetDECIMAL());
  }

  /** DuckDB reads such a decimal as a double. */
  static boolean isWideDecimal(SchemaElement type) {
    LogicalType logical = type.logicalType;
    return isDecimal(type)
        && (logical != null && logical.isSetDECIMAL()
                ? logical.getDECIMAL().precision
                : type.precision)
            > SqlType.Decimal.MAX_PRECISION;
  }

  static boolean isFloating(SchemaElement type) {
    return type.type == Type.FLOAT || type.type == Type.DOUBLE;
  }

  static boolean isUnsigned(SchemaElement type) {
    LogicalType logical = type.logicalType;
    return (logical != null && logical.isSetINTEGER() && !logical.getINTEGER().isSigned)
        || (type.converted_type != null && type.converted_type.name().startsWith("UINT"));
  }

  /** An integer or a decimal as statistics hold it; null for any other type. */
  static @Nullable BigDecimal numberOf(SchemaElement type, byte[] stored) {
    ByteBuffer little = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
    BigInteger whole;
    if (type.type == Type.INT32 && stored.length == Integer.BYTES) {
      whole = BigInteger.valueOf(little.getInt());
    } else if (type.type == Type.INT64 && stored.length == Long.BYTES) {
      whole = BigInteger.valueOf(little.getLong());
    } else if (type.type == Type.FIXED_LEN_BYTE_ARRAY
        && isDecimal(type)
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

  /** NaN unless the bytes are one float or double. */
  static double floatOf(SchemaElement type, byte[] stored) {
    ByteBuffer little = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
    if (stored.length != (type.type == Type.FLOAT ? Float.BYTES : Double.BYTES)) {
      return Double.NaN;
    }
    return type.type == Type.FLOAT ? little.getFloat() : little.getDouble();
  }

  /** Text or a whole number as a plain page stores it; empty for any other value or type. */
  static Optional<byte[]> plainBytesOf(SchemaElement type, Object value) {
    if (value instanceof String text) {
      return type.type == Type.BYTE_ARRAY ? Optional.of(text.getBytes(UTF_8)) : Optional.empty();
    }
    // A narrower integer may have been hashed at its own width.
    boolean isWide =
        type.converted_type == null || type.converted_type.name().matches("U?INT_(32|64)");
    if (!(value instanceof BigDecimal number)
        || !isWide
        || (type.type != Type.INT32 && type.type != Type.INT64)) {
      return Optional.empty();
    }
    byte[] bytes =
        ByteBuffer.allocate(Long.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putLong(number.longValue())
            .array();
    return Optional.of(type.type == Type.INT32 ? Arrays.copyOf(bytes, Integer.BYTES) : bytes);
  }

  /**
   * The values of a dictionary page, as statistics would hold them. It throws if one is cut short.
   */
  static List<byte[]> plainValues(SchemaElement type, byte[] page) {
    ByteBuffer rest = ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN);
    List<byte[]> values = new ArrayList<>();
    while (rest.hasRemaining()) {
      int length =
          switch (type.type) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case BYTE_ARRAY -> rest.getInt();
            case FIXED_LEN_BYTE_ARRAY -> Math.max(1, type.type_length);
            case BOOLEAN, INT96 -> rest.remaining();
          };
      var value = new byte[Objects.checkIndex(length, rest.remaining() + 1)];
      rest.get(value);
      values.add(value);
    }
    return values;
  }

  /**
   * The bits of a zero or of empty text in a plain page; empty where DuckDB might object to such a
   * value.
   */
  static OptionalInt bitsOfZero(SchemaElement type) {
    return switch (type.type) {
      case BOOLEAN -> OptionalInt.of(1);
      case INT32, FLOAT -> OptionalInt.of(Integer.SIZE);
      case INT64, DOUBLE -> OptionalInt.of(Long.SIZE);
      case BYTE_ARRAY ->
          type.converted_type == ConvertedType.UTF8
                  || (!type.isSetConverted_type() && !type.isSetLogicalType())
              ? OptionalInt.of(Integer.SIZE)
              : OptionalInt.empty();
      case FIXED_LEN_BYTE_ARRAY ->
          type.type_length > 0 && type.type_length <= 32
              ? OptionalInt.of(type.type_length * Byte.SIZE)
              : OptionalInt.empty();
      case INT96 -> OptionalInt.empty();
    };
  }

  /** Restates a type so that DuckDB reads it right, and tells whether it would not have. */
  static boolean restate(SchemaElement type) {
    LogicalType logical = type.logicalType;
    if (logical == null) {
      return false;
    } else if (!logical.isSet() || logical.isSetGEOMETRY() || logical.isSetGEOGRAPHY()) {
      // Of a type from a later Parquet, the physical one is read. GeoMetadata describes geometry.
      type.unsetLogicalType();
      return false;
    } else if (logical.isSetTIME()
        && logical.getTIME().isAdjustedToUTC
        && logical.getTIME().unit.isSetNANOS()) {
      // With a zone, DuckDB keeps only microseconds.
      logical.getTIME().setIsAdjustedToUTC(false);
      return true;
    }
    ConvertedType older = olderTypeOf(logical);
    if (type.isSetConverted_type() || older == null) {
      return false;
    }
    type.setConverted_type(older);
    if (logical.isSetDECIMAL()) {
      type.setPrecision(logical.getDECIMAL().precision).setScale(logical.getDECIMAL().scale);
    }
    return older != ConvertedType.INT_32 && older != ConvertedType.INT_64;
  }

  /**
   * DuckDB knows these types only by their older annotations, and without one would read 4294967295
   * as -1.
   */
  private static @Nullable ConvertedType olderTypeOf(LogicalType logical) {
    return switch (logical.getSetField()) {
      case STRING -> ConvertedType.UTF8;
      case INTEGER ->
          ConvertedType.valueOf(
              (logical.getINTEGER().isSigned ? "INT_" : "UINT_") + bitsOf(logical.getINTEGER()));
      case MAP, LIST, ENUM, DECIMAL, DATE, JSON ->
          ConvertedType.valueOf(logical.getSetField().name());
      case TIME, TIMESTAMP, UNKNOWN, BSON, UUID, FLOAT16, VARIANT, GEOMETRY, GEOGRAPHY -> null;
    };
  }

  private static int bitsOf(IntType type) {
    Thrift.require(
        List.of(8, 16, 32, 64).contains((int) type.bitWidth),
        "an integer has " + type.bitWidth + " bits");
    return type.bitWidth;
  }
}
