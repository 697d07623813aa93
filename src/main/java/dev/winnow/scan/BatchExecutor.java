package dev.winnow.scan;

import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.StagedRows;
import dev.winnow.query.Batch;
import dev.winnow.query.BatchSql;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.ValueList;
import dev.winnow.types.Casts;
import dev.winnow.types.TextRules;
import dev.winnow.types.TextTypes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Runs a query over batches of files: finds the rows that match, and stages them. */
final class BatchExecutor {

  /** How the columns of {@link BatchSql#select} become those of a staged file. */
  private record Projection(int width, Schema output, List<String> columns) {}

  private final BoundQuery bound;
  private final Engine engine;
  private final Messages messages;
  private final Map<List<Object>, Projection> projections = new ConcurrentHashMap<>();
  private final Map<Schema, Schema> storedSchemas = new ConcurrentHashMap<>();

  BatchExecutor(BoundQuery bound, Messages messages) {
    this.messages = messages;
    this.bound = bound;
    this.engine = bound.query.engine;
  }

  /** For each file, the rows that pass the filter. */
  List<BitSet> probe(Batch batch) {
    return engine.use(
        session -> {
          List<BitSet> matches =
              Stream.generate(BitSet::new).limit(batch.locations().size()).toList();
          session.forEachRow(
              new BatchSql(bound, batch).probe(),
              word -> {
                BitSet rows = matches.get((int) word.number(0));
                int first = (int) word.number(1) << 5;
                for (long bits = word.number(2); bits != 0; bits &= bits - 1) {
                  rows.set(first + Long.numberOfTrailingZeros(bits));
                }
              });
          return matches;
        });
  }

  /** Writes the rows that pass. */
  StagedRows stage(Batch batch, Path file) {
    var sql = new BatchSql(bound, batch);
    Projection projection = projectionOf(batch, sql);

    String copy =
        "COPY (SELECT %s FROM (%s) selected(%s)) TO %s (FORMAT parquet, COMPRESSION snappy, USE_TMP_FILE false, ROW_GROUP_SIZE 61440)"
            .formatted(
                String.join(", ", projection.columns()),
                sql.select(),
                Sql.numbered(projection.width(), i -> "o" + i),
                Sql.text(file));
    long rows = engine.run(copy);
    Schema stored =
        storedSchemas.computeIfAbsent(projection.output(), output -> asStored(output, file));
    List<ValueList> lists = bound.includedLists();
    for (int i = 0; rows > 0 && i < lists.size(); i++) {
      lists.get(i).noteMatches("SELECT list" + i + " FROM " + Sql.parquet(List.of(file)));
    }
    CsvFormat csv = batch.shape().csv();
    return new StagedRows(
        file,
        rows,
        stored,
        csv == null ? stored : inferred(stored, file, csv.rules().withNullMarkers()));
  }

  private Projection projectionOf(Batch batch, BatchSql sql) {
    return projections.computeIfAbsent(
        List.of(batch.shape().columns(), batch.locations().size() > 1),
        shape -> project(engine.describe(sql.select())));
  }

  private Projection project(Schema selected) {
    int lists = bound.includedLists().size();
    int firstAdded = 2 + lists;
    int firstOwn = firstAdded + bound.addedColumns().size();
    List<Column> output = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < selected.size() - firstAdded; i++) {
      // The added columns stand before the user's in the query, and after them in the output.
      int position = firstAdded + (i + firstOwn - firstAdded) % (selected.size() - firstAdded);
      Column column = selected.get(position);
      if (!column.name().equals(BatchSql.SOURCE)) {
        if (column.type().equals(SqlType.Other.INTERVAL)) {
          messages.notice(
              "\"%s\" is an interval, which Polars, pandas and R cannot open, so it is written as text. For seconds, select epoch(...) of it."
                  .formatted(column.name()));
        }
        Column storable = column.withType(column.type().storable());
        columns.add(
            Casts.storable("o" + position, column.type(), storable) + " AS c" + output.size());
        output.add(storable);
      }
    }
    columns.add("o0 AS source");
    for (int i = 0; i < lists; i++) {
      columns.add("o" + (2 + i) + " AS list" + i);
    }
    return new Projection(selected.size(), new Schema(output), columns);
  }

  /** Parquet lacks some types, such as enums; the file itself says what they became. */
  private Schema asStored(Schema output, Path file) {
    Schema written = engine.schemaOf(file);
    return output.map(column -> column.withType(written.get(output.indexOf(column.name())).type()));
  }

  /** A copied text column takes the sample's type, widened until it holds every staged value. */
  private Schema inferred(Schema stored, Path file, TextRules rules) {
    Schema copied =
        stored.filter(
            column -> bound.originOf(column.name()).isPresent() && column.type() == Plain.VARCHAR);
    Schema sampled = copied.map(column -> column.withType(sampledTypeOf(column.name())));
    List<String> open = sampled.filter(column -> column.type() != Plain.VARCHAR).names();
    Schema seen =
        TextTypes.infer(
                engine,
                Sql.parquet(List.of(file)),
                open,
                open.stream().map(name -> "c" + stored.indexOf(name)).toList(),
                rules)
            .noting(messages);
    return stored.merge(
        sampled.merge(seen, bound.query.types::commonOrText), (text, typed) -> typed);
  }

  private SqlType sampledTypeOf(String output) {
    return bound
        .originOf(output)
        .flatMap(bound.sampled()::find)
        .map(Column::type)
        .orElse(bound.query.allText ? Plain.VARCHAR : Plain.NULL);
  }

  /** Whether DuckDB can read the files at all; if so, a failure was the query's. */
  boolean isReadable(Batch batch) {
    return isReadable(batch, "COLUMNS(*)");
  }

  boolean isReadable(Batch batch, String columns) {
    try {
      engine.rows("SELECT max(hash(" + columns + ")) FROM " + batch.scan());
      return true;
    } catch (SqlFailure damaged) {
      return false;
    }
  }
}
