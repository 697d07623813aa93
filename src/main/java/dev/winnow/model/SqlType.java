package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A DuckDB type. Its text is DuckDB's own spelling, which is also what journals store. */
public sealed interface SqlType {
  /** Reads a type as DuckDB's {@code DESCRIBE} spells it. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static SqlType parse(String spelling) {
    return SqlTypeParser.parse(spelling);
  }

  @JsonValue
  @Override
  String toString();

  default boolean isNumber() {
    return this instanceof Exact || this instanceof Floating;
  }

  /**
   * The type that an output has in its place: one that holds every value, and that all the
   * documented readers open.
   */
  default SqlType storable() {
    return asText();
  }

  /** The same, with text for each part that some reader cannot open or sees as bytes. */
  default SqlType asText() {
    return this;
  }

  /** A variant's own text is no JSON, so it becomes text by way of this. */
  default SqlType withJsonForVariant() {
    return this;
  }

  /** Readers disagree about a column without a type, so an output calls it text. */
  default SqlType orText() {
    return this == Plain.NULL || this == Plain.NULL_MARKERS ? Plain.VARCHAR : this;
  }

  /** A number type that never rounds. */
  sealed interface Exact extends SqlType {
    int wholeDigits();

    int scale();
  }

  enum Integral implements Exact {
    TINYINT(3),
    UTINYINT(3),
    SMALLINT(5),
    USMALLINT(5),
    INTEGER(10),
    UINTEGER(10),
    BIGINT(19),
    UBIGINT(20),
    HUGEINT(38),
    UHUGEINT(38);

    private final int digits;

    Integral(int digits) {
      this.digits = digits;
    }

    @Override
    public int wholeDigits() {
      return digits;
    }

    @Override
    public int scale() {
      return 0;
    }

    /** Parquet has no 128-bit integer, and DuckDB would write one as a rounded DOUBLE. */
    @Override
    public SqlType storable() {
      return digits == Decimal.MAX_PRECISION ? new Decimal(digits, 0) : this;
    }
  }

  record Decimal(int precision, int scale) implements Exact {
    public static final int MAX_PRECISION = 38;

    @Override
    public int wholeDigits() {
      return precision - scale;
    }

    @Override
    public String toString() {
      return "DECIMAL(" + precision + "," + scale + ")";
    }
  }

  enum Floating implements SqlType {
    FLOAT,
    DOUBLE
  }

  /** In order of precision, those with a time zone last. */
  enum Temporal implements SqlType {
    DATE(0),
    TIMESTAMP_S(0),
    TIMESTAMP_MS(3),
    TIMESTAMP(6),
    TIMESTAMP_NS(9),
    TIMESTAMPTZ(6),
    TIMESTAMPTZ_NS(9);

    private final int decimals;

    Temporal(int decimals) {
      this.decimals = decimals;
    }

    /** Of a second. */
    public int decimals() {
      return decimals;
    }

    public boolean isZoned() {
      return this == TIMESTAMPTZ || this == TIMESTAMPTZ_NS;
    }

    @Override
    public String toString() {
      return this == TIMESTAMPTZ ? "TIMESTAMP WITH TIME ZONE" : name();
    }
  }

  enum TimeOfDay implements SqlType {
    TIME,
    TIME_NS,
    TIMETZ;

    /** pandas cannot open nanoseconds of a day. */
    @Override
    public SqlType asText() {
      return this == TIME_NS ? Plain.VARCHAR : this;
    }

    @Override
    public String toString() {
      return this == TIMETZ ? "TIME WITH TIME ZONE" : name();
    }
  }

  /**
   * {@code crs} is a name such as {@code OGC:CRS84}, a definition in PROJJSON, or null if none is
   * known.
   */
  record Geometry(@Nullable String crs) implements SqlType {
    /** The field of a definition that carries what DuckDB would drop or refuse. */
    public static final String WRAPPED = "winnow";

    public @Nullable String definition() {
      return crs != null && crs.startsWith("{") ? crs : null;
    }

    @Override
    public String toString() {
      return crs == null ? "GEOMETRY" : "GEOMETRY('" + crs.replace("'", "''") + "')";
    }
  }

  enum Plain implements SqlType {
    VARCHAR,
    BLOB,
    BOOLEAN,
    /** The type of a column in which no value has been seen. */
    NULL,
    /**
     * Text in which only {@code NA} and its kind have been seen, so that it may still turn out to
     * hold numbers. Its spelling is an alias of VARCHAR that DuckDB itself never gives.
     */
    NULL_MARKERS;

    @Override
    public String toString() {
      return this == NULL ? "\"NULL\"" : this == NULL_MARKERS ? "TEXT" : name();
    }
  }

  /** A list, array, struct, map or union. DuckDB joins and casts these as a whole. */
  record Nested(String spelling) implements SqlType {
    /** Empty unless it is a struct. */
    public Schema fields() {
      return SqlTypeParser.fieldsOf(spelling);
    }

    /** Empty unless it is a list. */
    public Optional<SqlType> element() {
      return spelling.endsWith("[]")
          ? Optional.of(SqlType.parse(spelling.substring(0, spelling.length() - 2)))
          : Optional.empty();
    }

    public boolean isMap() {
      return spelling.startsWith("MAP(") && spelling.endsWith(")");
    }

    /** A struct's fields, a list's element, or a map's key and value. */
    public List<Column> members() {
      if (isMap()) {
        return SqlTypeParser.argumentsOf(spelling).stream()
            .map(type -> new Column("", SqlType.parse(type)))
            .toList();
      }
      return element()
          .map(type -> List.of(new Column("", type)))
          .orElseGet(() -> fields().columns());
    }

    public boolean hasStructInStruct() {
      return fields().columns().stream()
          .anyMatch(field -> field.type() instanceof Nested inner && inner.fields().size() > 0);
    }

    @Override
    public SqlType storable() {
      return SqlTypeParser.mapLeaves(spelling, SqlType::storable);
    }

    @Override
    public SqlType asText() {
      return SqlTypeParser.mapLeaves(spelling, SqlType::asText);
    }

    @Override
    public SqlType withJsonForVariant() {
      return SqlTypeParser.mapLeaves(spelling, SqlType::withJsonForVariant);
    }

    @Override
    public String toString() {
      return spelling;
    }
  }

  /**
   * Any other type, such as JSON, VARIANT, UUID or INTERVAL. An output holds it as text, so none
   * reaches a reader unlisted.
   */
  record Other(String spelling) implements SqlType {
    public static final Other INTERVAL = new Other("INTERVAL");

    @Override
    public SqlType asText() {
      return Plain.VARCHAR;
    }

    @Override
    public SqlType withJsonForVariant() {
      return spelling.equals("VARIANT") ? new Other("JSON") : this;
    }

    @Override
    public String toString() {
      return spelling;
    }
  }
}
