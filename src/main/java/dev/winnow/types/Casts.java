package dev.winnow.types;

import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Decimal;
import dev.winnow.model.SqlType.Exact;
import dev.winnow.model.SqlType.Floating;
import dev.winnow.model.SqlType.Geometry;
import dev.winnow.model.SqlType.Integral;
import dev.winnow.model.SqlType.Nested;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import dev.winnow.model.SqlType.TimeOfDay;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Casts that fail rather than change a value. */
public final class Casts {
  private static final String TIME_OF_DAY = "\\s*\\d\\d?:[\\d:.]+\\s*";
  private static final String ENDS_IN_A_ZONE = ":\\d\\d(\\.\\d*)?\\s*([-+]|[A-Za-z])";
  private static final String ENDS_IN_UTC = "(Z|UTC|[-+]00(:?00)?)\\s*$";

  private Casts() {}

  /** A cast that winnow chose: the value must come back from it just as it was. */
  static String exact(String value, SqlType from, Column to) {
    SqlType type = to.type();
    String check;
    if (type == Plain.NULL) {
      check = "false";
    } else if (from == Plain.VARCHAR) {
      check = TextTypes.fits(value, type).orElse(survives(value, from, type));
    } else {
      check = survives(value, from, type);
    }
    return checked(value, from, to, check);
  }

  /** A computed value as an output holds it. Parquet keeps a time of day only in UTC. */
  public static String storable(String value, SqlType from, Column to) {
    return from == TimeOfDay.TIMETZ && to.type() == TimeOfDay.TIMETZ
        ? guarded(value, from, to, "timezone(" + value + ") = 0", value)
        : exact(value, from, to);
  }

  /** A cast that the user asked for with {@code --types}. */
  public static String declared(String value, SqlType from, Column to) {
    return checked(value, from, to, meansTheSame(value, from, to.type()));
  }

  /** Spelling may change, as from 007 to 7, and a float is the nearest one; nothing is cut off. */
  public static String meansTheSame(String value, SqlType from, SqlType type) {
    if (from != Plain.VARCHAR) {
      return type instanceof Floating
          ? tryCast(value, type) + " IS NOT NULL"
          : survives(value, from, type);
    }
    String cast = tryCastText(value, type);
    String check = cast + " IS NOT NULL";
    return switch (type) {
      // The digits are compared as well, since a double cannot tell the last ones of a long number.
      case Exact exact ->
          "%s = %s AND NOT (%s AND NOT %s)"
              .formatted(
                  Sql.cast(Sql.cast(cast, Plain.VARCHAR), Floating.DOUBLE),
                  tryCast(value, Floating.DOUBLE),
                  hasMoreDecimals(value, exact.scale()),
                  matches(value, "[eE]"));
      case Temporal temporal -> {
        check += " AND NOT " + hasMoreDecimals(value, temporal.decimals());
        check +=
            temporal.isZoned()
                ? ""
                : " AND (NOT %s OR %s)"
                    .formatted(matches(value, ENDS_IN_A_ZONE), matches(value, ENDS_IN_UTC));
        yield temporal == Temporal.DATE
            ? check + " AND " + cast + " = " + tryCast(value, Temporal.TIMESTAMP)
            : check;
      }
      case TimeOfDay clock -> {
        String form = clock == TimeOfDay.TIMETZ ? "^\\s*\\d\\d?:" : "^" + TIME_OF_DAY + "$";
        yield check
            + " AND "
            + matches(value, form)
            + " AND NOT "
            + hasMoreDecimals(value, clock == TimeOfDay.TIME_NS ? 9 : 6);
      }
      default -> check;
    };
  }

  private static String hasMoreDecimals(String text, int most) {
    return matches(
        text, "\\d\\.\\d{" + most + "}\\d*[1-9]|^\\s*[-+]?\\.\\d{" + most + "}\\d*[1-9]");
  }

  private static String matches(String text, String pattern) {
    return "regexp_matches(" + text + ", '" + pattern + "')";
  }

  /** Null where the text is no value of the type. It may round. */
  public static String tryCastText(String text, SqlType type) {
    return tryCast(
        type instanceof Temporal temporal && temporal != Temporal.DATE
            ? TextTypes.joinedOffset(text)
            : text,
        type);
  }

  /**
   * One column of a target schema, taken from a relation that may lack it or hold another type.
   *
   * @param spell how the relation spells its column at a position
   */
  public static String conform(
      Column target,
      Schema stored,
      IntFunction<String> spell,
      Predicate<String> isDeclared,
      TextReading text) {
    int position = stored.indexOf(target.name());
    if (position < 0) {
      return Sql.cast("NULL", target.type());
    }
    SqlType from = stored.get(position).type();
    String value = spell.apply(position);
    if (from == Plain.VARCHAR && target.type().orText() != Plain.VARCHAR) {
      Optional<String> quick =
          text.proves(target)
              ? inferredCast(text.rules().respelled(value), target)
              : Optional.empty();
      if (quick.isPresent()) {
        return quick.get();
      }
      value = text.rules().valueOf(value);
    } else if (from instanceof Geometry geometry && geometry.definition() != null) {
      // DuckDB drops what it does not understand of a file's reference system.
      value = Sql.cast("st_setcrs(" + value + ", " + Sql.text(geometry.definition()) + ")", from);
    } else if (from instanceof Nested nested && nested.hasStructInStruct()) {
      // DuckDB 2.0.0 loses rows if it pushes both s.a and a filter on s.a.b into the scan.
      value = "CASE WHEN %s IS NOT NULL THEN %<s END".formatted(value);
    }
    return isDeclared.test(target.name())
        ? declared(value, from, target)
        : exact(value, from, target);
  }

  /**
   * Fewer checks keep a table of thousands of columns cheap. A null marker is no value of any of
   * these types.
   */
  private static Optional<String> inferredCast(String text, Column to) {
    SqlType type = to.type();
    if (type == Floating.DOUBLE) {
      // The type may be that of other files, beside which these values are integers.
      return Optional.of(
          guarded(
              text,
              Plain.VARCHAR,
              to,
              "NOT " + matches(text, "^-?\\d{16,}$"),
              tryCast(text, type)));
    }
    return Optional.of(tryCast(text, type))
        .filter(cast ->
            List.of(Plain.BOOLEAN, Integral.BIGINT, Temporal.DATE, Temporal.TIMESTAMP)
                .contains(type));
  }

  private static String checked(String value, SqlType from, Column to, String check) {
    SqlType type = to.type();
    if (from.equals(type)) {
      return value;
    } else if (from == Plain.BLOB && type == Plain.VARCHAR) {
      return guarded(
          value, from, to, "TRY(decode(" + value + ")) IS NOT NULL", "decode(" + value + ")");
    } else if (from == Plain.NULL || type == Plain.VARCHAR || type.equals(from.asText())) {
      return Sql.cast(
          from.withJsonForVariant().equals(from)
              ? value
              : Sql.cast(value, from.withJsonForVariant()),
          type);
    }
    String result = from == Plain.VARCHAR ? tryCastText(value, type) : Sql.cast(value, type);
    return guarded(value, from, to, check, type == Plain.NULL ? "NULL" : result);
  }

  private static String guarded(
      String value, SqlType from, Column to, String check, String result) {
    String complaint =
        Sql.text(
            SqlFailure.INEXACT_MARK
                + "<<"
                + to.name()
                + ">><<"
                + from
                + ">><<"
                + to.type()
                + ">><<");
    return "CASE WHEN %s IS NULL OR (%s) THEN %s ELSE error(%s || %s || '>>') END"
        .formatted(value, check, result, complaint, Sql.cast(value, Plain.VARCHAR));
  }

  private static String survives(String value, SqlType from, SqlType type) {
    if (from instanceof Exact exact && exact.scale() == 0 && type instanceof Integral) {
      return tryCast(value, type) + " IS NOT NULL";
    } else if (from instanceof Decimal decimal
        && type instanceof Exact exact
        && exact.scale() < decimal.scale()) {
      // DuckDB's optimizer takes a cast between decimals and back for no change at all.
      return "%s IS NOT NULL AND round(%s, %s) = %2$s"
          .formatted(tryCast(value, type), value, exact.scale());
    }
    return tryCast(tryCast(value, type), from) + " IS NOT DISTINCT FROM " + value;
  }

  public static String tryCast(String value, SqlType type) {
    return "TRY_CAST(" + value + " AS " + type + ")";
  }
}
