package dev.winnow.duckdb;

import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import java.sql.SQLException;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;

/**
 * Lets SQL call functions that are written in Java. A null gives null, and an {@link
 * IllegalArgumentException} fails the statement with a {@link SqlFailure#refusal}.
 */
public final class JavaFunctions {
  private JavaFunctions() {}

  /** Each returns the new function's name. */
  public static String ofText(Engine engine, Predicate<String> test) {
    return register(
        engine,
        function ->
            function
                .withParameter(String.class)
                .withReturnType(Boolean.class)
                .<String, Boolean>withFunction(
                    text -> text == null ? null : refusing(() -> test.test(text))));
  }

  public static String ofDoubles(Engine engine, BiPredicate<Double, Double> test) {
    return register(
        engine,
        function ->
            function
                .withParameters(Double.class, Double.class)
                .withReturnType(Boolean.class)
                .<Double, Double, Boolean>withFunction(
                    (x, y) -> (x == null || y == null) ? null : refusing(() -> test.test(x, y))));
  }

  public static String ofLongs(Engine engine, LongBinaryOperator operator) {
    return register(
        engine,
        function ->
            function
                .withParameters(Long.class, Long.class)
                .withReturnType(Long.class)
                .withLongFunction(operator));
  }

  private static boolean refusing(BooleanSupplier test) {
    try {
      return test.getAsBoolean();
    } catch (IllegalArgumentException refused) {
      throw new IllegalArgumentException(
          SqlFailure.REFUSAL_MARK + refused.getMessage() + SqlFailure.REFUSAL_END);
    }
  }

  private interface Definition {
    DuckDBScalarFunctionBuilder applyTo(DuckDBScalarFunctionBuilder function) throws SQLException;
  }

  private static String register(Engine engine, Definition definition) {
    if (engine.isVersion1()) {
      throw Failures.request("--bbox and --within need the driver of DuckDB 2.0 or newer.");
    }
    String name = "winnow_" + Disk.uniqueName();
    return engine.use(session -> {
      try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction()) {
        definition.applyTo(function.withName(name)).register(session.connection());
        return name;
      } catch (SQLException e) {
        throw new SqlFailure(e);
      }
    });
  }
}
