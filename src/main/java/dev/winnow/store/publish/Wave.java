package dev.winnow.store.publish;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.EncodedFile;
import dev.winnow.model.PartitionRows;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.relation.Encoder;
import dev.winnow.relation.Part;
import dev.winnow.relation.Relation;
import dev.winnow.support.Disk;
import dev.winnow.types.Casts;
import dev.winnow.types.TextReading;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Staged rows by partition, in the output's encoding and types. A staged file that is so already is
 * taken as it is. The rows of the others are encoded again, into files that closing it deletes.
 */
final class Wave implements AutoCloseable {
  /** So few staged rows and bytes are sorted without a look at their width and their partitions. */
  private static final long FEW_ROWS = 50_000;

  private static final long FEW_BYTES = 4 << 20;

  /** A staged file, whose rows are numbered by source from {@code firstSource} on. */
  record Input(EncodedFile file, Schema stored, TextReading text, int firstSource) {
    long rows() {
      return Encoder.rowsIn(file.path());
    }
  }

  /** The rows that are sorted at once: those with these numbers in each of some files. */
  private record Lot(List<Input> inputs, Span rows) {}

  private final Engine engine;
  private final Encoder encoder;
  private final Schema schema;
  private final Path folder;
  private final Map<List<@Nullable String>, List<EncodedFile>> byPartition = new LinkedHashMap<>();

  /** {@code folder} is its own, and does not exist yet. */
  Wave(Engine engine, Encoder encoder, Schema schema, Path folder) {
    this.engine = engine;
    this.encoder = encoder;
    this.schema = schema;
    this.folder = folder;
  }

  /**
   * Takes the rows of some sources out of the staged files.
   *
   * @param declared the columns whose types the user chose
   */
  void add(List<Input> inputs, Spans sources, Schema declared) {
    List<Input> remainder = new ArrayList<>();
    for (Input input : inputs) {
      PartitionRows own = input.file().partition();
      PartitionRows rows = own == null ? null : own.from(input.firstSource());
      if (rows != null
          && input.stored().equals(schema)
          && rows.runs().list().stream().allMatch(run -> sources.contains(run.source()))
          && encoder.hasLargeGroups(input.file().path())) {
        add(new EncodedFile(input.file().path(), rows));
      } else {
        remainder.add(input);
      }
    }
    if (!remainder.isEmpty()) {
      encodeAgain(remainder, sources, declared).forEach(this::add);
    }
  }

  private void add(EncodedFile file) {
    byPartition
        .computeIfAbsent(
            Objects.requireNonNull(file.partition()).values(), first -> new ArrayList<>())
        .add(file);
  }

  private List<EncodedFile> encodeAgain(List<Input> inputs, Spans sources, Schema declared) {
    engine.expectColumns(schema.size());
    String rows = select(inputs, sources, declared);
    Path target = Disk.folder(folder).resolve("rows");
    if (inputs.stream().mapToLong(input -> Disk.size(input.file().path())).sum() <= FEW_BYTES
        && inputs.stream().mapToLong(Input::rows).sum() <= FEW_ROWS) {
      return encoder.writeByPartition(rows, schema, target);
    }
    long partitions = encoder.countPartitions(rows, schema);
    if (partitions == 1) {
      return encoder.write("SELECT * EXCLUDE (place) FROM (" + rows + ")", target) == 0
          ? List.of()
          : encoder.describe(List.of(target), schema);
    }
    List<EncodedFile> files = new ArrayList<>();
    for (Lot lot :
        lotsOf(inputs, Math.max(1, Encoder.sortedBytes(partitions) / encoder.rowBytes(rows)))) {
      String some =
          "SELECT * FROM (%s) WHERE %s"
              .formatted(
                  select(lot.inputs(), sources, declared),
                  Relation.isIn("place", List.of(lot.rows())));
      files.addAll(encoder.writeByPartition(some, schema, folder.resolve("rows" + files.size())));
    }
    return files;
  }

  /** Small files go together, and large ones are cut. */
  private static List<Lot> lotsOf(List<Input> inputs, long mostRows) {
    List<Lot> lots = new ArrayList<>();
    long room = 0;
    for (Input input : inputs) {
      long rows = input.rows();
      if (rows <= room) {
        lots.getLast().inputs().add(input);
        room -= rows;
        continue;
      }
      long count = (rows + mostRows - 1) / mostRows;
      for (long i = 0; i < count; i++) {
        lots.add(
            new Lot(
                new ArrayList<>(List.of(input)),
                new Span(rows * i / count, count == 1 ? mostRows : rows * (i + 1) / count)));
      }
      room = mostRows - rows;
    }
    return lots;
  }

  private String select(List<Input> inputs, Spans sources, Schema declared) {
    return inputs.stream()
        .collect(
            Collectors.groupingBy(
                input -> List.of(input.stored(), input.text()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .map(alike -> selectAlike(alike, sources, declared))
        .collect(Collectors.joining(" UNION ALL "));
  }

  private String selectAlike(List<Input> group, Spans sources, Schema declared) {
    var part =
        Part.parquet(
                group.stream().map(input -> input.file().path()).toList(), group.get(0).stored())
            .with(group.get(0).text());
    String source = sourceOf(group.stream().map(Input::firstSource).toList());
    return "SELECT %s, %s AS source, file_row_number AS place FROM %s WHERE %s"
        .formatted(
            part.conform(schema, Relation.foldedNames(declared), i -> "v" + i),
            source,
            part.rows(),
            Relation.isIn(source, sources.list()))
        .transform(select ->
            "SELECT * FROM (%s) conformed(%s)"
                .formatted(select, Sql.numbered(schema.size(), i -> "c" + i)));
  }

  /**
   * SQL for the id of a row's source, in a scan of staged files whose first sources have these ids.
   */
  static String sourceOf(List<Integer> firstSources) {
    return "(" + firstSources + "[CAST(file_index AS BIGINT) + 1] + stored.source)";
  }

  /** The files of each partition, under its values as text. */
  Map<List<@Nullable String>, List<EncodedFile>> byPartition() {
    return byPartition;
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
    Disk.deleteTree(folder);
  }
}
