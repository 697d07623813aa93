package dev.winnow.types;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Decimal;
import dev.winnow.model.SqlType.Exact;
import dev.winnow.model.SqlType.Floating;
import dev.winnow.model.SqlType.Integral;
import dev.winnow.model.SqlType.Nested;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import dev.winnow.model.TypeOrigin;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Which type can hold the values of two others. The casts then check it value by value. */
public final class Types {
  private final Engine engine;
  private final Map<List<SqlType>, Optional<SqlType>> askedOfDuckDb = new ConcurrentHashMap<>();

  public Types(Engine engine) {
    this.engine = engine;
  }

  /** Empty where no type keeps the meaning of both, as for a date and a number. */
  public Optional<SqlType> common(SqlType a, SqlType b) {
    if (a.equals(b) || b == Plain.NULL) {
      return Optional.of(a);
    } else if (a == Plain.NULL) {
      return Optional.of(b);
    } else if (a == Plain.NULL_MARKERS || b == Plain.NULL_MARKERS) {
      SqlType other = a == Plain.NULL_MARKERS ? b : a;
      return other.isNumber() || other instanceof Temporal || other == Plain.BOOLEAN
          ? Optional.of(other)
          : common(Plain.VARCHAR, other);
    } else if (a instanceof Nested || b instanceof Nested) {
      return a instanceof Nested && b instanceof Nested ? ask(a, b) : Optional.empty();
    } else if (a == Plain.VARCHAR || b == Plain.VARCHAR) {
      return a == Plain.BLOB || b == Plain.BLOB ? Optional.empty() : Optional.of(Plain.VARCHAR);
    } else if (a instanceof Temporal one && b instanceof Temporal other) {
      return one.isZoned() != other.isZoned()
          ? Optional.empty()
          : Optional.of(one.compareTo(other) > 0 ? a : b);
    } else if (a instanceof Integral && b instanceof Integral) {
      return ask(a, b).map(SqlType::storable);
    } else if (a instanceof Exact one && b instanceof Exact other) {
      int scale = Math.max(one.scale(), other.scale());
      int digits = scale + Math.max(one.wholeDigits(), other.wholeDigits());
      return Optional.of(new Decimal(Math.min(Decimal.MAX_PRECISION, digits), scale));
    }
    return a.isNumber() && b.isNumber() ? Optional.of(Floating.DOUBLE) : Optional.empty();
  }

  /** For columns whose types were inferred from text, which they can always go back to. */
  public Column commonOrText(Column a, Column b) {
    return a.withType(common(a.type(), b.type()).orElse(Plain.VARCHAR));
  }

  /** Two types of one column that no type can join. */
  public static final class Clash extends RuntimeException implements Failures.Categorized {
    private static final long serialVersionUID = 1L;
    public final String column;

    Clash(String column) {
      this.column = column;
    }

    @Override
    public Failure toFailure() {
      return Failures.data(
          "column \"%s\" has types in different files that no one type holds. Choose one, as in --types %<s=VARCHAR."
              .formatted(column));
    }
  }

  /**
   * One schema that holds the columns of all, as an output has them.
   *
   * @param declared gives the columns whose types the user chose
   * @throws Clash if there is none
   */
  public Schema merge(List<Schema> schemas, UnaryOperator<Schema> declared, TypeOrigin origin) {
    Schema merged = Schema.EMPTY;
    for (Schema schema : schemas) {
      Schema chosen =
          schema.merge(declared.apply(schema), (own, choice) -> own.withType(choice.type()));
      merged =
          merged.merge(chosen, (a, b) -> join(a, b, origin).orElseThrow(() -> new Clash(a.name())));
    }
    return merged.map(column -> column.withType(column.type().orText()));
  }

  public Optional<Column> join(Column a, Column b, TypeOrigin origin) {
    return origin == TypeOrigin.INFERRED
        ? Optional.of(commonOrText(a, b))
        : common(a.type(), b.type()).map(a::withType);
  }

  private Optional<SqlType> ask(SqlType a, SqlType b) {
    return askedOfDuckDb.computeIfAbsent(
        List.of(a, b),
        pair -> {
          try {
            return Optional.of(
                SqlType.parse(
                    engine.value("SELECT typeof(coalesce(NULL::" + a + ", NULL::" + b + "))")));
          } catch (SqlFailure incompatible) {
            return Optional.empty();
          }
        });
  }

  /** The columns of {@code --types}, in order of name. */
  public Schema declared(Map<String, String> typeByColumn) {
    return new Schema(
        typeByColumn.entrySet().stream()
            .map(entry -> new Column(entry.getKey(), parse(entry.getKey(), entry.getValue())))
            .sorted(Comparator.comparing(column -> Column.fold(column.name())))
            .toList());
  }

  private SqlType parse(String column, String typed) {
    try {
      if (typed.matches("([\\w\\s(),\\[\\]]|\"[^\"]*\")+")) {
        var described = engine.describe("SELECT CAST(NULL AS " + typed + ")");
        if (described.size() == 1) {
          SqlType type = described.get(0).type();
          return type instanceof Integral ? type.storable() : type;
        }
      }
    } catch (SqlFailure unknown) {
      // The message below says more than DuckDB's does.
    }
    throw Failures.request(
        "--types %s=%s names no type. Use one of DuckDB's, such as VARCHAR, BIGINT, DOUBLE, DATE or DECIMAL(18,2)."
            .formatted(column, typed));
  }

  /** Whether a value held at this type still gives the text that it was read from. */
  public static boolean keepsItsText(SqlType type) {
    return type instanceof Integral || type == Temporal.DATE || type == Plain.VARCHAR;
  }

  /**
   * Types of one family give the same answer when they are compared with a constant. In any other
   * expression they may not: {@code //} rounds an integer and not a decimal.
   */
  public static String comparisonFamilyOf(SqlType type) {
    return type instanceof Exact exact ? "exact/" + exact.scale() : type.toString();
  }
}
