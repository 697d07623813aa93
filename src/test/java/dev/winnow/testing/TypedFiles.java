package dev.winnow.testing;

import dev.winnow.support.Disk;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.temporal.JulianFields;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.BsonType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.EnumType;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/**
 * A Parquet file with one value of each of Parquet's types, by the name that the manual's table
 * gives it.
 */
public final class TypedFiles {
  /** {@code shown} is the value as DuckDB prints it from an output. */
  public record Sample(Supplier<byte[]> file, String shown) {}

  public static final byte[] POINT =
      HexFormat.of().parseHex("0101000000000000000000f03f0000000000000040");

  private static final TimeUnit MILLIS = TimeUnit.MILLIS(new MilliSeconds());
  private static final TimeUnit MICROS = TimeUnit.MICROS(new MicroSeconds());
  private static final TimeUnit NANOS = TimeUnit.NANOS(new NanoSeconds());

  private TypedFiles() {}

  public static Map<String, Sample> all() {
    Map<String, Sample> all = new LinkedHashMap<>();
    all.put("BOOLEAN", written("true", "true"));
    all.put("INT32", leaf(Type.INT32, null, -7, "-7"));
    all.put("INT64", leaf(Type.INT64, null, 9007199254740993L, "9007199254740993"));
    all.put("INTEGER(8, signed)", integer(8, true, -128, "-128"));
    all.put("INTEGER(16, signed)", integer(16, true, -32768, "-32768"));
    all.put("INTEGER(8, unsigned)", integer(8, false, 255, "255"));
    all.put("INTEGER(16, unsigned)", integer(16, false, 65535, "65535"));
    all.put("INTEGER(32, unsigned)", integer(32, false, -1, "4294967295"));
    all.put("INTEGER(64, unsigned)", integer(64, false, -1L, "18446744073709551615"));
    all.put(
        "FLOAT16",
        leaf(
            Type.FIXED_LEN_BYTE_ARRAY,
            LogicalType.FLOAT16(new Float16Type()),
            new byte[] {0, 0x3e},
            "1.5"));
    all.put("FLOAT", written("0.1::FLOAT", "0.1"));
    all.put("DOUBLE", leaf(Type.DOUBLE, null, 0.1, "0.1"));
    all.put(
        "DECIMAL(9, 2)", leaf(Type.INT32, LogicalType.DECIMAL(new DecimalType(2, 9)), 150, "1.50"));
    all.put("DECIMAL(38, 0)", written("62::DECIMAL(38, 0)", "62"));
    all.put(
        "DECIMAL(38, 0), beyond 64 bits",
        written("12345678901234567890123::DECIMAL(38, 0)", "12345678901234567890123"));
    all.put("DATE", leaf(Type.INT32, LogicalType.DATE(new DateType()), 19723, "2024-01-01"));
    all.put(
        "TIME(MILLIS)",
        leaf(Type.INT32, LogicalType.TIME(new TimeType(false, MILLIS)), 1001, "00:00:01.001"));
    all.put(
        "TIME(MICROS)",
        leaf(Type.INT64, LogicalType.TIME(new TimeType(false, MICROS)), 1L, "00:00:00.000001"));
    all.put(
        "TIME(MICROS, UTC)",
        leaf(Type.INT64, LogicalType.TIME(new TimeType(true, MICROS)), 1L, "00:00:00.000001+00"));
    all.put(
        "TIME(NANOS)",
        leaf(Type.INT64, LogicalType.TIME(new TimeType(false, NANOS)), 1L, "00:00:00.000000001"));
    all.put(
        "TIME(NANOS, UTC)",
        leaf(Type.INT64, LogicalType.TIME(new TimeType(true, NANOS)), 1L, "00:00:00.000000001"));
    all.put("TIMESTAMP(MILLIS)", timestamp(false, MILLIS, ".001"));
    all.put("TIMESTAMP(MICROS)", timestamp(false, MICROS, ".000001"));
    all.put("TIMESTAMP(NANOS)", timestamp(false, NANOS, ".000000001"));
    all.put("TIMESTAMP(MILLIS, UTC)", timestamp(true, MILLIS, ".001+00"));
    all.put("TIMESTAMP(MICROS, UTC)", timestamp(true, MICROS, ".000001+00"));
    all.put("TIMESTAMP(NANOS, UTC)", timestamp(true, NANOS, ".000000001+00"));
    all.put(
        "INT96",
        leaf(
            Type.INT96,
            null,
            int96(LocalDate.of(9999, 12, 31), 1000),
            "9999-12-31 00:00:00.000001"));
    all.put(
        "INT96, with nanoseconds",
        leaf(
            Type.INT96, null, int96(LocalDate.of(2024, 1, 1), 1), "2024-01-01 00:00:00.000000001"));
    all.put("INTERVAL", written("INTERVAL 36 HOURS", "36:00:00"));
    all.put("STRING", leaf(Type.BYTE_ARRAY, LogicalType.STRING(new StringType()), "é", "é"));
    all.put("ENUM", leaf(Type.BYTE_ARRAY, LogicalType.ENUM(new EnumType()), "red", "red"));
    all.put(
        "JSON",
        leaf(Type.BYTE_ARRAY, LogicalType.JSON(new JsonType()), "{\"a\": 1}", "{\"a\": 1}"));
    all.put("VARIANT", written("{'a': [1, 2]}::VARIANT", "{\"a\":[1,2]}"));
    all.put(
        "UUID",
        leaf(
            Type.FIXED_LEN_BYTE_ARRAY,
            LogicalType.UUID(new UUIDType()),
            new byte[16],
            "00000000-0000-0000-0000-000000000000"));
    all.put("BYTE_ARRAY", leaf(Type.BYTE_ARRAY, null, "ab", "ab"));
    all.put(
        "FIXED_LEN_BYTE_ARRAY",
        leaf(Type.FIXED_LEN_BYTE_ARRAY, null, new byte[] {'a', 0}, "a\\x00"));
    all.put("BSON", leaf(Type.BYTE_ARRAY, LogicalType.BSON(new BsonType()), "ab", "ab"));
    all.put(
        "GEOMETRY",
        new Sample(() -> geometry(LogicalType.GEOMETRY(new GeometryType()), null), "POINT (1 2)"));
    all.put(
        "GEOGRAPHY",
        new Sample(
            () -> geometry(LogicalType.GEOGRAPHY(new GeographyType()), null), "POINT (1 2)"));
    all.put("UNKNOWN", leaf(Type.INT32, LogicalType.UNKNOWN(new NullType()), null, "∅"));
    all.put("LIST", written("['{}'::JSON]", "['{}']"));
    all.put("MAP", written("MAP {'k': 1}", "{k=1}"));
    all.put("group", written("{'a': 1}", "{'a': 1}"));
    return all;
  }

  private static Sample written(String value, String shown) {
    return new Sample(() -> Oracle.parquet("SELECT " + value + " AS v"), shown);
  }

  private static Sample integer(int bits, boolean signed, Object value, String shown) {
    return leaf(
        bits == 64 ? Type.INT64 : Type.INT32,
        LogicalType.INTEGER(new IntType((byte) bits, signed)),
        value,
        shown);
  }

  private static Sample timestamp(boolean utc, TimeUnit unit, String ending) {
    return leaf(
        Type.INT64,
        LogicalType.TIMESTAMP(new TimestampType(utc, unit)),
        1L,
        "1970-01-01 00:00:00" + ending);
  }

  private static Sample leaf(Type type, LogicalType logical, Object value, String shown) {
    return new Sample(() -> column(type, logical, value).write(1), shown);
  }

  /** A file of one column, named {@code v}. */
  public static PagedFile column(Type type, LogicalType logical, Object... values) {
    var file = new PagedFile().optional("v", type, 0, PagedFile.inTurn(values));
    file.editFooter =
        footer -> {
          SchemaElement leaf = footer.schema.get(1).setConverted_type(null).setLogicalType(logical);
          if (type == Type.FIXED_LEN_BYTE_ARRAY) {
            leaf.setType_length(((byte[]) values[0]).length);
          }
          if (logical != null && logical.isSetDECIMAL()) {
            leaf.setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(logical.getDECIMAL().precision)
                .setScale(logical.getDECIMAL().scale);
          }
        };
    return file;
  }

  /** One point, with a logical type or GeoParquet's metadata, and an id. */
  public static byte[] geometry(LogicalType logical, String metadata) {
    var file =
        new PagedFile()
            .optional("v", Type.BYTE_ARRAY, 0, row -> ByteBuffer.wrap(POINT))
            .optional("id", Type.INT64, 0, row -> 7L);
    file.editFooter =
        footer -> {
          footer.schema.get(1).setConverted_type(null).setLogicalType(logical);
          if (metadata != null) {
            footer.addToKey_value_metadata(new KeyValue("geo").setValue(metadata));
          }
        };
    return file.write(1);
  }

  public static byte[] int96(LocalDate day, long nanosOfDay) {
    return ByteBuffer.allocate(12)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(nanosOfDay)
        .putInt((int) day.getLong(JulianFields.JULIAN_DAY))
        .array();
  }

  /**
   * The rows of the table in the manual, by their first cell, each as its cells by their headings.
   */
  public static Map<String, Map<String, String>> documented() {
    List<List<String>> lines =
        Disk.get(() -> Files.readAllLines(Path.of("docs/types.md"))).stream()
            .dropWhile(line -> !line.startsWith("| Parquet |"))
            .takeWhile(line -> line.startsWith("|"))
            .map(line ->
                Stream.of(line.substring(1).split("\\|"))
                    .map(cell -> cell.replace("`", "").strip())
                    .toList())
            .toList();
    Map<String, Map<String, String>> rows = new LinkedHashMap<>();
    for (List<String> cells : lines.subList(2, lines.size())) {
      rows.put(
          cells.get(0),
          IntStream.range(0, cells.size())
              .boxed()
              .collect(Collectors.toMap(lines.get(0)::get, cells::get)));
    }
    return rows;
  }
}
