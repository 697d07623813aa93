package dev.winnow.types;

import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Decimal;
import dev.winnow.model.SqlType.Floating;
import dev.winnow.model.SqlType.Integral;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Gives whole numbers an integer type. Snowflake stores them as DECIMAL(38,0), and DuckDB sums into
 * one; Polars would divide those without a fraction.
 */
public final class WholeNumbers {
  private WholeNumbers() {}

  /**
   * Has {@code write} try BIGINT for the whole decimals that {@code mayChange} accepts, and try
   * again without each column that turns out to have a larger value.
   */
  public static <T> T asIntegers(
      Schema schema, Predicate<String> mayChange, Function<Schema, T> write) {
    Set<String> narrowed =
        new HashSet<>(
            schema
                .filter(column ->
                    column.type() instanceof Decimal decimal
                        && decimal.scale() == 0
                        && mayChange.test(column.name()))
                .names());
    while (true) {
      try {
        return write.apply(
            schema.map(column ->
                narrowed.contains(column.name()) ? column.withType(Integral.BIGINT) : column));
      } catch (SqlFailure failure) {
        if (!failure.inexact().map(lost -> narrowed.remove(lost.column())).orElse(false)) {
          throw failure;
        }
      }
    }
  }

  /**
   * Whether an output's column has the type that it was given, or the integer type that stands for
   * it.
   */
  public static boolean holds(SqlType published, SqlType given) {
    return published.equals(given)
        || (published == Integral.BIGINT
            && given instanceof Decimal decimal
            && decimal.scale() == 0);
  }

  /**
   * Why a decimal of more than 38 digits may not be read, unless the user has declared the floats
   * that DuckDB makes of it.
   */
  public static Optional<String> refusalOfWideDecimal(Column asRead, Optional<SqlType> declared) {
    return declared
            .filter(type -> type instanceof Floating || type.equals(asRead.type()))
            .isPresent()
        ? Optional.empty()
        : Optional.of(
            "column \"%s\" has decimals of more than 38 digits, which can only be read rounded. Leave it out, or accept that with --types \"%<s=%s\"."
                .formatted(asRead.name(), asRead.type()));
  }
}
