package dev.winnow.types;

import dev.winnow.WinnowException;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.support.Failures;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which type can hold the values of two others. The casts then check it value by value. */
public final class Types {
  public static final String TEXT = "VARCHAR";

  /** The type of a column in which no value has been seen. */
  public static final String UNKNOWN = "\"NULL\"";

  public static final String ZONED = "TIMESTAMP WITH TIME ZONE";

  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");
  private static final Map<String, Integer> INTEGER_DIGITS =
      Map.of(
          "TINYINT",
          3,
          "UTINYINT",
          3,
          "SMALLINT",
          5,
          "USMALLINT",
          5,
          "INTEGER",
          10,
          "UINTEGER",
          10,
          "BIGINT",
          19,
          "UBIGINT",
          20,
          "HUGEINT",
          38,
          "UHUGEINT",
          38);
  private static final Set<String> FLOATING = Set.of("FLOAT", "DOUBLE");
  private static final List<String> LOCAL_TIME_TYPES =
      List.of("DATE", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP", "TIMESTAMP_NS");

  private final Engine engine;
  private final Map<List<String>, Optional<String>> askedOfDuckDb = new ConcurrentHashMap<>();

  public Types(Engine engine) {
    this.engine = engine;
  }

  /** Empty where no type keeps the meaning of both, as for a date and a number. */
  public Optional<String> common(String a, String b) {
    if (a.equals(b) || b.equals(UNKNOWN)) {
      return Optional.of(a);
    } else if (a.equals(UNKNOWN)) {
      return Optional.of(b);
    } else if (isNested(a) || isNested(b)) {
      return isNested(a) && isNested(b) ? ask(a, b) : Optional.empty();
    } else if (a.equals(TEXT) || b.equals(TEXT)) {
      return a.equals("BLOB") || b.equals("BLOB") ? Optional.empty() : Optional.of(TEXT);
    } else if (LOCAL_TIME_TYPES.contains(a) && LOCAL_TIME_TYPES.contains(b)) {
      return Optional.of(LOCAL_TIME_TYPES.indexOf(a) > LOCAL_TIME_TYPES.indexOf(b) ? a : b);
    } else if (!isNumber(a) || !isNumber(b)) {
      return Optional.empty();
    } else if (FLOATING.contains(a) || FLOATING.contains(b)) {
      return Optional.of("DOUBLE");
    } else if (isInteger(a) && isInteger(b)) {
      return ask(a, b).map(Types::storable);
    }
    int scale = Math.max(scaleOf(a), scaleOf(b));
    int digits = Math.min(38, scale + Math.max(wholeDigitsOf(a), wholeDigitsOf(b)));
    return Optional.of("DECIMAL(" + digits + "," + scale + ")");
  }

  /** For columns whose types were inferred from text, which they can always go back to. */
  public Column commonOrText(Column a, Column b) {
    return a.withType(common(a.type(), b.type()).orElse(TEXT));
  }

  /** Two types of one column that no type can join. */
  public static final class Clash extends RuntimeException implements Failures.Categorized {
    private static final long serialVersionUID = 1L;
    public final String column;

    Clash(String column) {
      this.column = column;
    }

    @Override
    public WinnowException toFailure() {
      return Failures.data(
          "column \"%s\" has types in different files that no one type holds. Choose one, as in --types %<s=VARCHAR."
              .formatted(column));
    }
  }

  /**
   * One schema that holds the columns of all.
   *
   * @param declared gives the columns whose types the user chose
   * @throws Clash if there is none
   */
  public Schema merge(List<Schema> schemas, UnaryOperator<Schema> declared, TypeOrigin typeOrigin) {
    Schema merged = Schema.EMPTY;
    for (Schema schema : schemas) {
      Schema chosen =
          schema.merge(declared.apply(schema), (own, choice) -> own.withType(choice.type()));
      merged =
          merged.merge(
              chosen, (a, b) -> join(a, b, typeOrigin).orElseThrow(() -> new Clash(a.name())));
    }
    return merged;
  }

  public Optional<Column> join(Column a, Column b, TypeOrigin typeOrigin) {
    return typeOrigin == TypeOrigin.INFERRED
        ? Optional.of(commonOrText(a, b))
        : common(a.type(), b.type()).map(a::withType);
  }

  private Optional<String> ask(String a, String b) {
    return askedOfDuckDb.computeIfAbsent(
        List.of(a, b),
        pair -> {
          try {
            return Optional.of(
                engine.value("SELECT typeof(coalesce(NULL::" + a + ", NULL::" + b + "))"));
          } catch (SqlFailure incompatible) {
            return Optional.empty();
          }
        });
  }

  /** A type that the user named, as DuckDB spells it. */
  public String parse(String column, String typed) {
    try {
      if (typed.matches("[\\w\\s(),\\[\\]]+")) {
        var described = engine.describe("SELECT " + Sql.cast("NULL", typed));
        if (described.size() == 1) {
          return storable(described.get(0).type());
        }
      }
    } catch (SqlFailure unknown) {
      // The message below says more than DuckDB's does.
    }
    throw Failures.request(
        "--types %s=%s names no type. Use one of DuckDB's, such as VARCHAR, BIGINT, DOUBLE, DATE or DECIMAL(18,2)."
            .formatted(column, typed));
  }

  /** Parquet has no 128-bit integer, and DuckDB would write one as a rounded DOUBLE. */
  public static String storable(String type) {
    return type.replaceAll("\\bU?HUGEINT\\b(?=[,)\\[]|$)", "DECIMAL(38,0)");
  }

  /** Readers disagree about a column without a type, so the output calls it text. */
  public static Column orText(Column column) {
    return column.type().equals(UNKNOWN) ? column.withType(TEXT) : column;
  }

  /** Whether a value held at this type still gives the text that it was read from. */
  public static boolean keepsItsText(String type) {
    return isInteger(type) || type.equals("DATE") || type.equals(TEXT);
  }

  /** Types of one family give the same answer to any filter, for the values that both can hold. */
  public static String familyOf(String type) {
    return isExact(type) ? "exact/" + scaleOf(type) : type;
  }

  public static boolean isNested(String type) {
    return type.endsWith("]") || type.matches("(?s)(STRUCT|MAP|UNION)\\(.*|VARIANT");
  }

  public static boolean isInteger(String type) {
    return INTEGER_DIGITS.containsKey(type);
  }

  public static boolean isExact(String type) {
    return isInteger(type) || DECIMAL.matcher(type).matches();
  }

  public static boolean isFloating(String type) {
    return FLOATING.contains(type);
  }

  public static boolean isNumber(String type) {
    return isExact(type) || isFloating(type);
  }

  public static boolean isTemporal(String type) {
    return LOCAL_TIME_TYPES.contains(type) || type.equals(ZONED);
  }

  public static int scaleOf(String type) {
    Matcher decimal = DECIMAL.matcher(type);
    return decimal.matches() ? Integer.parseInt(decimal.group(2)) : 0;
  }

  private static int wholeDigitsOf(String type) {
    Matcher decimal = DECIMAL.matcher(type);
    return decimal.matches()
        ? Integer.parseInt(decimal.group(1)) - scaleOf(type)
        : INTEGER_DIGITS.getOrDefault(type, 38);
  }
}
