package dev.winnow.store.publish;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.StagedRows;
import dev.winnow.relation.Part;
import dev.winnow.relation.Relation;
import dev.winnow.store.journal.RowRuns;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import dev.winnow.types.Casts;
import dev.winnow.types.TextReading;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Staged rows, sorted by partition and source, and ready to be written a partition at a time.
 * DuckDB's own partitioned write keeps no order, and so could not tell which rows are whose.
 */
public final class Wave implements AutoCloseable {
  public static final int MAX_PARTITIONS = 100_000;

  /** A staged file, whose rows are numbered by source from {@code firstSource} on. */
  public record Input(Path file, Schema stored, TextReading text, int firstSource) {}

  /**
   * One partition's share of the wave.
   *
   * @param values the partition columns' values, as text
   * @param runs its rows' sources, in order
   */
  public record Slice(List<@Nullable String> values, Span rows, List<RowRuns.Run> runs) {}

  private final Engine engine;
  private final Schema schema;
  private final String table = "wave_" + Disk.uniqueName();
  private final List<Slice> slices = new ArrayList<>();

  /**
   * Takes the rows of some sources out of the staged files.
   *
   * @param declared the columns whose types the user chose
   */
  public Wave(
      Engine engine,
      List<Input> inputs,
      Spans sources,
      Schema schema,
      Schema declared,
      List<String> partitionBy) {
    this.engine = engine;
    this.schema = schema;
    if (inputs.isEmpty()) {
      return;
    }
    engine.expectColumns(schema.size());
    Map<List<Object>, List<Input>> alike =
        inputs.stream()
            .collect(
                Collectors.groupingBy(
                    input -> List.of(input.stored(), input.text()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    String rows =
        alike.values().stream()
            .map(group -> select(group, sources, declared))
            .collect(Collectors.joining(" UNION ALL "));
    String keys = keysOf(schema, partitionBy, "v");
    engine.run(
        "CREATE OR REPLACE TABLE %s AS SELECT * EXCLUDE (place) FROM (%s) ORDER BY %ssource, place"
            .formatted(table, rows, keys));
    slice(keys, partitionBy);
  }

  private static String keysOf(Schema schema, List<String> partitionBy, String prefix) {
    return partitionBy.stream()
        .map(name -> Sql.cast(prefix + schema.indexOf(name), Plain.VARCHAR) + ", ")
        .collect(Collectors.joining());
  }

  private String select(List<Input> group, Spans sources, Schema declared) {
    var part =
        Part.parquet(group.stream().map(Input::file).toList(), group.get(0).stored())
            .with(group.get(0).text());
    String source =
        "(["
            + Sql.join(group, input -> "" + input.firstSource())
            + "][CAST(file_index AS BIGINT) + 1] + stored.source)";
    return "SELECT %s, %s AS source, file_row_number AS place FROM %s WHERE %s"
        .formatted(
            part.conform(schema, Relation.foldedNames(declared), i -> "v" + i),
            source,
            part.rows(),
            Relation.isIn(source, sources.list()));
  }

  private void slice(String keys, List<String> partitionBy) {
    int width = partitionBy.size();
    String runs =
        "SELECT %ssource, count(*), min(rowid) AS start, max(rowid) FROM %s GROUP BY ALL ORDER BY start"
            .formatted(keys, table);
    engine.use(
        session -> {
          slices.clear();
          session.forEachRow(
              runs,
              row -> {
                var run = new RowRuns.Run((int) row.number(width), row.number(width + 1));
                var rows = new Span(row.number(width + 2), row.number(width + 3) + 1);
                if (rows.length() != run.rows()) {
                  throw new IllegalStateException("the rows of a wave are out of order");
                }
                add(row.texts(width), rows, run);
                requireFewEnough(slices.size(), partitionBy);
              });
          return slices;
        });
  }

  private void add(List<@Nullable String> values, Span rows, RowRuns.Run run) {
    int last = slices.size() - 1;
    if (last >= 0 && slices.get(last).values().equals(values)) {
      Slice slice = slices.get(last);
      slice.runs().add(run);
      slices.set(last, new Slice(values, new Span(slice.rows().start(), rows.end()), slice.runs()));
    } else {
      slices.add(new Slice(values, rows, new ArrayList<>(List.of(run))));
    }
  }

  /** Refuses as soon as one staged file shows it, and not hours later. */
  public static void requireFewEnough(Engine engine, StagedRows staged, List<String> partitionBy) {
    if (staged.rows() > MAX_PARTITIONS && !partitionBy.isEmpty()) {
      String distinct =
          "SELECT count(*) FROM (SELECT DISTINCT %s1 FROM %s)"
              .formatted(
                  keysOf(staged.stored(), partitionBy, "c"), Sql.parquet(List.of(staged.file())));
      requireFewEnough(Long.parseLong(engine.value(distinct)), partitionBy);
    }
  }

  public static void requireFewEnough(long partitions, List<String> partitionBy) {
    if (partitions > MAX_PARTITIONS) {
      throw Failures.request(
          "--partition-by %s makes more than the limit of %s partitions. Choose a coarser column, with --overwrite."
              .formatted(String.join(",", partitionBy), Words.number(MAX_PARTITIONS)));
    }
  }

  public List<Slice> slices() {
    return slices;
  }

  /** One slice's rows, in order, with some of the wave's columns. */
  public Relation rowsOf(Slice slice, Schema columns) {
    String list =
        Sql.join(columns.names(), name -> "v" + schema.indexOf(name) + " AS " + Sql.name(name));
    return new Relation(
        "SELECT %s FROM %s WHERE %s"
            .formatted(list, table, Relation.isIn("rowid", List.of(slice.rows()))),
        columns,
        true);
  }

  /** A partition value as it reads once its column has taken another type. */
  static @Nullable String recast(Engine engine, @Nullable String value, SqlType from, Column to) {
    String cast = Casts.declared("item", from, to);
    return engine
        .rows(
            "SELECT %s FROM (SELECT %s AS item)"
                .formatted(Sql.cast(cast, Plain.VARCHAR), Sql.cast(Sql.text(value), from)))
        .get(0)
        .get(0);
  }

  @Override
  public void close() {
    engine.run("DROP TABLE IF EXISTS " + table);
  }
}
