package dev.winnow.types;

import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Exact;
import dev.winnow.model.SqlType.Floating;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Casts that fail rather than change a value. */
public final class Casts {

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

  /** A computed value as Parquet can hold it, which keeps only an interval's milliseconds. */
  public static String storable(String value, SqlType from, Column to) {
    return from == Plain.INTERVAL
        ? guarded(value, to, "microsecond(" + value + ") % 1000 = 0", value)
        : exact(value, from, to);
  }

  /** A cast that the user asked for with {@code --types}. */
  public static String declared(String value, SqlType from, Column to) {
    return checked(value, from, to, meansTheSame(value, from, to.type()));
  }

  /** Spelling may change, as from 007 to 7, and a float is the nearest one; nothing is cut off. */
  public static String meansTheSame(String value, SqlType from, SqlType type) {
    String cast = tryCast(value, type);
    if (from == Plain.VARCHAR && type instanceof Exact) {
      return Sql.cast(Sql.cast(cast, Plain.VARCHAR), Floating.DOUBLE)
          + " = "
          + tryCast(value, Floating.DOUBLE);
    } else if (from == Plain.VARCHAR && type == Temporal.DATE) {
      return cast + " = " + tryCast(value, Temporal.TIMESTAMP);
    }
    return from == Plain.VARCHAR || type instanceof Floating
        ? cast + " IS NOT NULL"
        : survives(value, from, type);
  }

  /**
   * One column of a target schema, taken from a relation that may lack it or hold another type.
   *
   * @param spell how the relation spells its column at a position
   */
  public static String conform(
      Column target, Schema stored, IntFunction<String> spell, Predicate<String> isDeclared) {
    int position = stored.indexOf(target.name());
    if (position < 0) {
      return Sql.cast("NULL", target.type());
    }
    SqlType from = stored.get(position).type();
    return isDeclared.test(target.name())
        ? declared(spell.apply(position), from, target)
        : exact(spell.apply(position), from, target);
  }

  private static String checked(String value, SqlType from, Column to, String check) {
    SqlType type = to.type();
    if (from.equals(type)) {
      return value;
    } else if (from == Plain.NULL || (type == Plain.VARCHAR && from != Plain.BLOB)) {
      return Sql.cast(value, type);
    }
    return guarded(value, to, check, type == Plain.NULL ? "NULL" : Sql.cast(value, type));
  }

  private static String guarded(String value, Column to, String check, String result) {
    String complaint =
        Sql.text(SqlFailure.INEXACT_MARK + "<<" + to.name() + ">><<" + to.type() + ">><<");
    return "CASE WHEN %s IS NULL OR (%s) THEN %s ELSE error(%s || %s || '>>') END"
        .formatted(value, check, result, complaint, Sql.cast(value, Plain.VARCHAR));
  }

  private static String survives(String value, SqlType from, SqlType type) {
    return tryCast(tryCast(value, type), from) + " IS NOT DISTINCT FROM " + value;
  }

  public static String tryCast(String value, SqlType type) {
    return "TRY_CAST(" + value + " AS " + type + ")";
  }
}
