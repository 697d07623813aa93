package dev.winnow.scan;

import dev.winnow.csv.CsvFormat;
import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.EncodedFile;
import dev.winnow.model.Messages;
import dev.winnow.model.PartitionRows;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Decimal;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.StagedRows;
import dev.winnow.query.Aggregation;
import dev.winnow.query.Batch;
import dev.winnow.query.BatchSql;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.ValueList;
import dev.winnow.relation.Encoder;
import dev.winnow.support.Disk;
import dev.winnow.types.Casts;
import dev.winnow.types.TextRules;
import dev.winnow.types.TextTypes;
import dev.winnow.types.WholeNumbers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Writes a batch's rows that pass as staged files, in the output's encoding. */
final class BatchEncoder {
  /**
   * Smaller files cannot have large row groups or too many partitions, unless they have many rows.
   */
  private static final long MANY_ROWS = 10_000;

  /** The output columns of {@link BatchSql#select}, and the position of each there. */
  private record Projection(Schema selected, Schema output, List<Integer> positions) {}

  private final BoundQuery bound;
  private final Engine engine;
  private final Encoder encoder;
  private final EncodingPlan plan;
  private final Messages messages;
  private final Map<List<Object>, Projection> projections = new ConcurrentHashMap<>();
  private final Map<Schema, Schema> storedSchemas = new ConcurrentHashMap<>();
  private final Set<String> beyondIntegers = ConcurrentHashMap.newKeySet();
  private volatile long rowBytes;

  BatchEncoder(BoundQuery bound, int rowGroupSize, EncodingPlan plan, Messages messages) {
    this.bound = bound;
    this.engine = bound.query.engine;
    this.encoder =
        new Encoder(
            engine, bound.query.isAggregated() ? List.of() : bound.partitionBy(), rowGroupSize);
    this.plan = plan;
    this.messages = messages;
  }

  /**
   * The files' names start with that of {@code file}. Whole decimals become the integers that they
   * will most likely be published as.
   */
  StagedRows stage(Batch batch, long readBytes, Path file) {
    var sql = new BatchSql(bound, batch);
    Projection projection =
        projections.computeIfAbsent(
            List.of(batch.columns(), batch.locations().size() > 1, sql.numbersRows()),
            shape -> project(engine.describe(sql.columns())));
    if (bound.aggregation().isPresent()) {
      return stagePartials(sql, projection, bound.aggregation().get(), file);
    }
    Schema output = projection.output();
    StagedRows staged =
        WholeNumbers.asIntegers(
            output,
            name -> !bound.isDeclared(name) && !beyondIntegers.contains(name),
            types -> {
              StagedRows rows = write(sql, projection, types, readBytes, file);
              types
                  .filter(column -> column.type() instanceof Decimal)
                  .names()
                  .forEach(beyondIntegers::add);
              Schema own =
                  rows.stored()
                      .map(column ->
                          types.find(column.name()).equals(output.find(column.name()))
                              ? column
                              : output.find(column.name()).orElseThrow());
              return new StagedRows(rows.files(), rows.rows(), rows.stored(), own);
            });
    List<ValueList> lists = bound.includedLists();
    for (int i = 0; staged.rows() > 0 && i < lists.size(); i++) {
      lists.get(i).noteMatches("SELECT list" + i + " FROM " + Sql.parquet(staged.paths()));
    }
    CsvFormat csv = batch.shape().csv();
    return csv == null
        ? staged
        : new StagedRows(
            List.of(new EncodedFile(file, null)),
            staged.rows(),
            staged.stored(),
            inferred(staged.schema(), file, csv.rules().withNullMarkers()));
  }

  /** The partial results hold no listed value, so the matches take a statement of their own. */
  private StagedRows stagePartials(
      BatchSql sql, Projection projection, Aggregation aggregation, Path file) {
    String selected =
        "(%s) selected(%s)"
            .formatted(sql.select(), Sql.numbered(projection.selected().size(), i -> "o" + i));
    List<String> columns = new ArrayList<>(List.of("o0 AS " + BatchSql.SOURCE));
    projection
        .positions()
        .forEach(position ->
            columns.add(
                "o" + position + " AS " + Sql.name(projection.selected().get(position).name())));
    StagedRows staged =
        encoder.writePartials(
            aggregation.stagedPartialsOf(
                "(SELECT " + String.join(", ", columns) + " FROM " + selected + ")"),
            aggregation.partials(),
            file);
    List<ValueList> lists = bound.includedLists();
    for (int i = 0; staged.rows() > 0 && i < lists.size(); i++) {
      lists.get(i).noteMatches("SELECT o" + (BatchSql.LEADING_COLUMNS + i) + " FROM " + selected);
    }
    return staged;
  }

  private StagedRows write(
      BatchSql sql, Projection projection, Schema types, long readBytes, Path file) {
    // Where the file gives back other types than were written, its row groups might not suit others
    // of those types.
    boolean isFinal = Objects.equals(types, storedSchemas.get(types));
    if (isFinal && sql.numbersRows() && plan.stagesByPartition(readBytes)) {
      List<EncodedFile> files = writeByPartition(select(sql, projection, types), types, file);
      List<PartitionRows> partitions =
          files.stream().map(each -> Objects.requireNonNull(each.partition())).toList();
      long rows = partitions.stream().mapToLong(PartitionRows::rows).sum();
      plan.record(
          readBytes,
          files.stream().mapToLong(each -> Disk.size(each.path())).sum(),
          rows * rowBytes,
          partitions.stream().map(PartitionRows::values).distinct().count(),
          sql.fileCount());
      return new StagedRows(files, rows, types, types);
    }
    long rows =
        encoder.write(
            "SELECT * EXCLUDE (place) FROM ("
                + select(sql, projection, types)
                + ")"
                + (sql.numbersRows() && sql.mayReorder() ? " ORDER BY source, place" : ""),
            file);
    Schema stored = storedSchemas.computeIfAbsent(types, first -> encoder.asStored(types, file));
    List<EncodedFile> files = List.of(new EncodedFile(file, null));
    if (rows >= MANY_ROWS || Disk.size(file) >= Encoder.LEAST_GROUP_BYTES) {
      String written = "FROM " + Sql.parquet(List.of(file));
      long partitions = encoder.countPartitions(written, stored);
      if (partitions > 1 && rowBytes == 0) {
        rowBytes = encoder.rowBytes(written);
      }
      plan.record(readBytes, Disk.size(file), rows * rowBytes, partitions, sql.fileCount());
      files =
          partitions == 1 && rows > 0 && stored.equals(types)
              ? encoder.describe(List.of(file), stored)
              : files;
    }
    return new StagedRows(files, rows, stored, stored);
  }

  /** One at a time, so that it has the memory not to spill. */
  private synchronized List<EncodedFile> writeByPartition(String select, Schema types, Path file) {
    return encoder.writeByPartition(select, types, file);
  }

  private String select(BatchSql sql, Projection projection, Schema types) {
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      int position = projection.positions().get(i);
      columns.add(
          Casts.storable("o" + position, projection.selected().get(position).type(), types.get(i))
              + " AS c"
              + i);
    }
    columns.add("o0 AS source, o2 AS place");
    for (int i = 0; i < bound.includedLists().size(); i++) {
      columns.add("o" + (BatchSql.LEADING_COLUMNS + i) + " AS list" + i);
    }
    return "SELECT %s FROM (%s) selected(%s)"
        .formatted(
            String.join(", ", columns),
            sql.select(),
            Sql.numbered(projection.selected().size(), i -> "o" + i));
  }

  private Projection project(Schema selected) {
    int firstAdded = BatchSql.LEADING_COLUMNS + bound.includedLists().size();
    List<Column> output = new ArrayList<>();
    List<Integer> positions = new ArrayList<>();
    for (int i = 0; i < selected.size() - firstAdded; i++) {
      // The added columns stand before the user's in the query, and after them in the output.
      int position =
          firstAdded + (i + bound.addedColumns().size()) % (selected.size() - firstAdded);
      Column column = selected.get(position);
      if (!column.name().equals(BatchSql.SOURCE) && !column.name().equals(BatchSql.ROW)) {
        bound.noteIfInterval(column, messages);
        output.add(column.withType(column.type().storable()));
        positions.add(position);
      }
    }
    return new Projection(selected, new Schema(output), positions);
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

  /** Whether a split of this size should have a statement to itself. */
  boolean stagesAlone(long readBytes) {
    return plan.stagesAlone(readBytes);
  }
}
