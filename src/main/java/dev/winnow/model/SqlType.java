package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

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

  /** Parquet has no 128-bit integer, and DuckDB would write one as a rounded DOUBLE. */
  default SqlType storable() {
    return this;
  }

  /** Readers disagree about a column without a type, so an output calls it text. */
  default SqlType orText() {
    return this == Plain.NULL ? Plain.VARCHAR : this;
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

  /** The types without a time zone stand in order of precision. */
  enum Temporal implements SqlType {
    DATE,
    TIMESTAMP_S,
    TIMESTAMP_MS,
    TIMESTAMP,
    TIMESTAMP_NS,
    TIMESTAMPTZ;

    @Override
    public String toString() {
      return this == TIMESTAMPTZ ? "TIMESTAMP WITH TIME ZONE" : name();
    }
  }

  enum Plain implements SqlType {
    VARCHAR,
    BLOB,
    BOOLEAN,
    INTERVAL,
    /** The type of a column in which no value has been seen. */
    NULL;

    @Override
    public String toString() {
      return this == NULL ? "\"NULL\"" : name();
    }
  }

  /** A list, array, struct, map, union or variant. DuckDB joins and casts these as a whole. */
  record Nested(String spelling) implements SqlType {
    @Override
    public SqlType storable() {
      return new Nested(spelling.replaceAll("\\bU?HUGEINT\\b(?=[,)\\[])", "DECIMAL(38,0)"));
    }

    @Override
    public String toString() {
      return spelling;
    }
  }

  /** A type that winnow only passes through, such as UUID or TIME. */
  record Other(String spelling) implements SqlType {
    @Override
    public String toString() {
      return spelling;
    }
  }
}
