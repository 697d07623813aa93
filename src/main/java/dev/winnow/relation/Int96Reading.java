package dev.winnow.relation;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Int96Unit;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Nested;
import dev.winnow.support.FileFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The unit at which some files' INT96 timestamps keep their values.
 *
 * @param columns the files' columns at that unit
 * @param refusals by position, why no unit keeps a column's values
 */
public record Int96Reading(Int96Unit unit, Schema columns, Map<Integer, String> refusals) {
  /** {@code positions} are those of the columns that hold INT96. Each is read up to three times. */
  public static Int96Reading of(
      Engine engine, List<Path> files, Schema columns, List<Integer> positions) {
    Map<Integer, String> refusals = new TreeMap<>();
    var probe = new Probe(engine, files, columns);
    List<Integer> sound = new ArrayList<>(positions);
    for (int position : probe.outsideYears(positions, 1, 9999)) {
      refusals.put(position, "has an INT96 timestamp outside the years 1 to 9999");
      sound.remove(Integer.valueOf(position));
    }
    if (probe.withNanoseconds(sound).isEmpty()) {
      return new Int96Reading(Int96Unit.MICROSECONDS, columns, refusals);
    }
    for (int position : probe.outsideYears(sound, 1678, 2261)) {
      refusals.put(
          position,
          "has an INT96 timestamp outside the years 1678 to 2261, in a file whose timestamps need"
              + " nanoseconds");
    }
    Schema read =
        engine.describe(
            "SELECT * FROM " + Sql.parquet(files, columns.size(), Int96Unit.NANOSECONDS));
    return new Int96Reading(
        Int96Unit.NANOSECONDS,
        columns.map(column ->
            positions.contains(columns.indexOf(column.name()))
                ? column.withType(read.get(columns.indexOf(column.name())).type())
                : column),
        refusals);
  }

  /** A nested column is searched as text, which reaches its timestamps at any depth. */
  private record Probe(Engine engine, List<Path> files, Schema columns) {
    List<Integer> outsideYears(List<Integer> positions, int first, int last) {
      String flat =
          "@ < TIMESTAMP '%04d-01-01' OR @ >= TIMESTAMP '%04d-01-01'".formatted(first, last + 1);
      String nested =
          "contains(CAST(@ AS VARCHAR), '(BC)') OR list_bool_or([CAST(found AS BIGINT) NOT BETWEEN %s AND %s FOR found IN regexp_extract_all(CAST(@ AS VARCHAR), '(\\d{4,6})-\\d\\d-\\d\\d \\d\\d:', 1)])"
              .formatted(first, last);
      return where(positions, Int96Unit.MICROSECONDS, flat, nested);
    }

    List<Integer> withNanoseconds(List<Integer> positions) {
      return where(
          positions,
          Int96Unit.BOTH_PARTS,
          "epoch_ns(@.time) % 1000 <> 0",
          "regexp_matches(CAST(@ AS VARCHAR), '''time'': ''[\\d:]{8}\\.\\d{7}')");
    }

    private List<Integer> where(
        List<Integer> positions, Int96Unit unit, String flat, String nested) {
      if (positions.isEmpty()) {
        return positions;
      }
      String tests =
          Sql.join(
              positions,
              i ->
                  "bool_or("
                      + (columns.get(i).type() instanceof Nested ? nested : flat)
                          .replace("@", "c" + i)
                      + ")");
      try {
        List<@Nullable String> found =
            engine
                .rows("SELECT " + tests + " FROM " + Sql.parquet(files, columns.size(), unit))
                .get(0);
        return positions.stream()
            .filter(i -> Boolean.parseBoolean(found.get(positions.indexOf(i))))
            .toList();
      } catch (SqlFailure failure) {
        // DuckDB refuses some years itself, and does not say in which column.
        if (unit == Int96Unit.MICROSECONDS
            && failure.reason().contains("Int96 timestamp is out of range")) {
          return positions.size() == 1
              ? positions
              : positions.stream()
                  .flatMap(i -> where(List.of(i), unit, flat, nested).stream())
                  .toList();
        }
        throw FileFailure.damaged(
            "DuckDB cannot decode its INT96 timestamps: "
                + failure.reason().lines().findFirst().orElse(""));
      }
    }
  }
}
