package dev.winnow.relation;

import dev.winnow.duckdb.Int96Unit;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.types.Casts;
import dev.winnow.types.TextReading;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Files that store the same columns in the same way.
 *
 * @param rows SQL for their rows, as columns {@code c0}, {@code c1} and so on
 * @param constantTypes the columns that are in the files' paths and not in the files
 * @param constants for each of those, one value a file
 * @param refusals by position, why a stored column may not be used
 */
public record Part(
    String rows,
    Schema stored,
    TextReading text,
    Schema constantTypes,
    Map<String, List<@Nullable String>> constants,
    Map<Integer, String> refusals) {
  public static Part parquet(List<Path> files, Schema stored) {
    return of(Sql.parquet(files, stored.size(), Int96Unit.MICROSECONDS), stored);
  }

  public static Part of(String rows, Schema stored) {
    return new Part(rows, stored, TextReading.STORED, Schema.EMPTY, Map.of(), Map.of());
  }

  public Part with(TextReading other) {
    return new Part(rows, stored, other, constantTypes, constants, refusals);
  }

  public Part withConstants(Schema types, Map<String, List<@Nullable String>> values) {
    return new Part(rows, stored, text, types, values, refusals);
  }

  public Part refusing(Map<Integer, String> reasons) {
    return new Part(rows, stored, text, constantTypes, constants, reasons);
  }

  public Schema columns() {
    return stored.merge(constantTypes, (own, constant) -> own);
  }

  /** The select list that gives the target's columns under the names that {@code alias} gives. */
  public String conform(Schema target, Set<String> declared, IntFunction<String> alias) {
    Schema columns = columns();
    IntFunction<String> spell = i -> i < stored.size() ? storedColumn(i) : constant(columns.get(i));
    return Sql.numbered(
        target.size(),
        i ->
            Casts.conform(
                    target.get(i),
                    columns,
                    spell,
                    name -> declared.contains(Column.fold(name)),
                    text)
                + " AS "
                + alias.apply(i));
  }

  /**
   * A refused column fails only the query that uses it. It is not read, since that may fail too.
   */
  private String storedColumn(int position) {
    String reason = refusals.get(position);
    return reason == null
        ? "c" + position
        : Sql.cast(
            "error(" + Sql.text(SqlFailure.REFUSAL_MARK + reason) + ")",
            stored.get(position).type());
  }

  private String constant(Column column) {
    return Sql.cast(
        Sql.perFile(constants.getOrDefault(column.name(), List.of()), "file_index"), column.type());
  }
}
