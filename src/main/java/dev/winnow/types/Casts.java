package dev.winnow.types;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Casts that fail rather than change a value. */
public final class Casts {
  /** Starts the error of a failed check, which {@link SqlFailure#inexact} reads back. */
  public static final String INEXACT = "winnow-inexact";

  private Casts() {}

  /** A cast that winnow chose: the value must come back from it just as it was. */
  static String exact(String value, String from, Column to) {
    String type = to.type();
    String check;
    if (type.equals(Types.UNKNOWN)) {
      check = "false";
    } else if (from.equals(Types.TEXT)) {
      check = TextTypes.fits(value, type).orElse(survives(value, from, type));
    } else {
      check = survives(value, from, type);
    }
    return checked(value, from, to, check);
  }

  /** A computed value as Parquet can hold it, which keeps only an interval's milliseconds. */
  public static String storable(String value, String from, Column to) {
    return from.equals("INTERVAL")
        ? guarded(value, to, "microsecond(" + value + ") % 1000 = 0", value)
        : exact(value, from, to);
  }

  /** A cast that the user asked for with {@code --types}. */
  public static String declared(String value, String from, Column to) {
    return checked(value, from, to, meansTheSame(value, from, to.type()));
  }

  /** Spelling may change, as from 007 to 7, and a float is the nearest one; nothing is cut off. */
  public static String meansTheSame(String value, String from, String type) {
    String cast = tryCast(value, type);
    if (from.equals(Types.TEXT) && Types.isExact(type)) {
      return Sql.cast(Sql.cast(cast, Types.TEXT), "DOUBLE") + " = " + tryCast(value, "DOUBLE");
    } else if (from.equals(Types.TEXT) && type.equals("DATE")) {
      return cast + " = " + tryCast(value, "TIMESTAMP");
    }
    return from.equals(Types.TEXT) || Types.isFloating(type)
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
    String from = stored.get(position).type();
    return isDeclared.test(target.name())
        ? declared(spell.apply(position), from, target)
        : exact(spell.apply(position), from, target);
  }

  private static String checked(String value, String from, Column to, String check) {
    String type = to.type();
    if (from.equals(type)) {
      return value;
    } else if (from.equals(Types.UNKNOWN) || (type.equals(Types.TEXT) && !from.equals("BLOB"))) {
      return Sql.cast(value, type);
    }
    return guarded(value, to, check, type.equals(Types.UNKNOWN) ? "NULL" : Sql.cast(value, type));
  }

  private static String guarded(String value, Column to, String check, String result) {
    String complaint = Sql.text(INEXACT + "<<" + to.name() + ">><<" + to.type() + ">><<");
    return "CASE WHEN %s IS NULL OR (%s) THEN %s ELSE error(%s || %s || '>>') END"
        .formatted(value, check, result, complaint, Sql.cast(value, Types.TEXT));
  }

  private static String survives(String value, String from, String type) {
    return tryCast(tryCast(value, type), from) + " IS NOT DISTINCT FROM " + value;
  }

  public static String tryCast(String value, String type) {
    return "TRY_CAST(" + value + " AS " + type + ")";
  }
}
