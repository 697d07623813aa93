package dev.winnow.relation;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.io.LocalParquet;
import dev.winnow.model.EncodedFile;
import dev.winnow.model.PartitionRows;
import dev.winnow.model.RowRuns;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.StagedRows;
import dev.winnow.parquet.DeltaEncoding;
import dev.winnow.parquet.Footer;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as {@link EncodedFile}s, whose row groups can then be joined into output files as
 * they are.
 */
public final class Encoder {
  private static final int MAX_PARTITIONS = 100_000;

  /** Row groups that are smaller than both are worth encoding again, together with others. */
  public static final long LEAST_GROUP_BYTES = 256 << 10;

  private static final long LEAST_GROUP_ROWS = 20_000;

  /** Sorts of up to this size need not spill. */
  private static final long LEAST_SORTED_BYTES = 128_000_000;

  /** Bounds what a sort spills. */
  private static final long MAX_SORTED_BYTES = 1_000_000_000;

  private static final long SORTED_BYTES_A_PARTITION = 2_500_000;

  private final Engine engine;
  private final List<String> partitionBy;
  private final int rowGroupSize;

  /** Parquet's version 2 encodings are cheaper, and are used until they fail some reader. */
  private volatile boolean usesVersion2 = true;

  public Encoder(Engine engine, List<String> partitionBy, int rowGroupSize) {
    this.engine = engine;
    this.partitionBy = partitionBy;
    this.rowGroupSize = rowGroupSize;
  }

  public static long rowsIn(Path file) {
    return new LocalParquet(file).footer().rowCount();
  }

  /** Whether a file's row groups are large enough to stay as they are. */
  public boolean hasLargeGroups(Path file) {
    Footer footer = new LocalParquet(file).footer();
    long groups = Math.max(1, footer.rowGroupCount());
    return Disk.size(file) / groups >= LEAST_GROUP_BYTES
        || footer.rowCount() / groups >= Math.min(LEAST_GROUP_ROWS, rowGroupSize / 2);
  }

  /**
   * How much to sort by partition at once, in {@link #rowBytes}, so that each gets a fair row
   * group.
   */
  public static long sortedBytes(long partitions) {
    return Math.clamp(partitions * SORTED_BYTES_A_PARTITION, LEAST_SORTED_BYTES, MAX_SORTED_BYTES);
  }

  /** The average length of a query's first rows, as text. */
  public long rowBytes(String query) {
    return Long.parseLong(
        engine.value(
            "SELECT CAST(coalesce(avg(strlen(CAST(sampled AS VARCHAR))), 1) AS BIGINT) FROM (FROM (%s) LIMIT 200) sampled"
                .formatted(query)));
  }

  /** Writes a query's rows in their order, and returns how many there were. */
  public long write(String query, Path file) {
    return portably(
        options -> RelationWriter.copy(engine, "(" + query + ")", file, options),
        () -> List.of(file));
  }

  /** Parquet lacks some types, such as enums; the file itself says what they became. */
  public Schema asStored(Schema columns, Path file) {
    Schema written = engine.schemaOf(file);
    return columns.map(
        column -> column.withType(written.get(columns.indexOf(column.name())).type()));
  }

  /** Writes rows as they come, whatever their partitions. */
  public StagedRows writeUnsorted(String query, Schema columns, Path file) {
    long rows = write(query, file);
    Schema stored = asStored(columns, file);
    return new StagedRows(List.of(new EncodedFile(file, null)), rows, stored, stored);
  }

  /**
   * Writes partial results, and notes which sources they are of. The encoder must not partition.
   */
  public StagedRows writePartials(String query, Schema columns, Path file) {
    StagedRows staged = writeUnsorted(query, columns, file);
    return staged.rows() == 0
        ? staged
        : new StagedRows(
            describe(List.of(file), staged.stored()),
            staged.rows(),
            staged.stored(),
            staged.schema());
  }

  /** {@code copy} takes the options of a COPY, and may be run twice. */
  private long portably(ToLongFunction<String> copy, Supplier<List<Path>> written) {
    String options = RelationWriter.parquetOptions(engine, rowGroupSize);
    if (usesVersion2) {
      long rows = copy.applyAsLong(options + ", PARQUET_VERSION V2");
      if (written.get().stream()
          .allMatch(file -> DeltaEncoding.isPortable(new LocalParquet(file).footer()))) {
        return rows;
      }
      usesVersion2 = false;
    }
    return copy.applyAsLong(options);
  }

  /**
   * Writes a file for each partition, or several, beside {@code folder}, which it uses meanwhile.
   *
   * @param query gives the columns of an encoded file, and {@code place}, the order of a source's
   *     rows
   */
  public List<EncodedFile> writeByPartition(String query, Schema columns, Path folder) {
    try {
      long rows =
          portably(
              options -> copyByPartition(query, columns, folder, options), () -> filesIn(folder));
      List<Path> files = new ArrayList<>();
      for (Path written : filesIn(folder)) {
        files.add(folder.resolveSibling(folder.getFileName() + "-" + files.size()));
        Disk.move(written, files.getLast());
      }
      List<EncodedFile> encoded = describe(files, columns);
      if (encoded.stream().mapToLong(file -> Objects.requireNonNull(file.partition()).rows()).sum()
          != rows) {
        throw new IllegalStateException("the partitions' files do not add up to " + rows + " rows");
      }
      return encoded;
    } finally {
      Disk.deleteTree(folder);
    }
  }

  private long copyByPartition(String query, Schema columns, Path folder, String options) {
    // DuckDB names folders after the key, so it is a hash: values can be too long, or differ only
    // in case.
    String copy =
        "COPY (SELECT *, hash(%s) AS part FROM (%s)) TO %s (%s, PARTITION_BY (part)%s)"
            .formatted(
                String.join(", ", keysOf(columns)),
                query,
                Sql.text(folder),
                options,
                engine.isVersion1() ? "" : ", ORDER_BY (source, place)");
    return engine.use(session -> {
      Disk.deleteTree(folder);
      session.run("SET SESSION partitioned_write_flush_threshold = " + Integer.MAX_VALUE);
      return session.run(copy);
    });
  }

  private static List<Path> filesIn(Path folder) {
    // A partition's files are numbered in the order of their rows.
    return Disk.tree(folder).stream()
        .filter(Files::isRegularFile)
        .sorted(
            Comparator.<Path>comparingInt(file -> file.toString().length())
                .thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  /** The partition columns as text, and a constant, so that there is always one. */
  private List<String> keysOf(Schema columns) {
    return Stream.concat(
            partitionBy.stream().map(name -> Sql.cast("c" + columns.indexOf(name), Plain.VARCHAR)),
            Stream.of("''"))
        .toList();
  }

  /** How many partitions a query's rows are of. It refuses too many. */
  public long countPartitions(String query, Schema columns) {
    long count =
        partitionBy.isEmpty()
            ? 1
            : Long.parseLong(
                engine.value(
                    "SELECT count(*) FROM (SELECT DISTINCT %s FROM (%s))"
                        .formatted(String.join(", ", keysOf(columns)), query)));
    requireFewEnough(count);
    return count;
  }

  public void requireFewEnough(long partitions) {
    if (partitions > MAX_PARTITIONS) {
      throw Failures.request(
          "--partition-by %s makes more than the limit of %s partitions. Choose a coarser column, with --overwrite."
              .formatted(String.join(",", partitionBy), Words.number(MAX_PARTITIONS)));
    }
  }

  /**
   * Reads back which sources the rows of some files are from. Each must have rows, all of one
   * partition.
   */
  public List<EncodedFile> describe(List<Path> files, Schema columns) {
    if (files.isEmpty()) {
      return List.of();
    }
    int width = partitionBy.size();
    List<String> keys = keysOf(columns);
    String changes =
        IntStream.range(0, width)
            .mapToObj(
                i -> " OR " + keys.get(i) + " IS DISTINCT FROM lag(" + keys.get(i) + ") OVER ()")
            .collect(Collectors.joining());
    String starts =
        "SELECT * FROM (SELECT %s, file_index, file_row_number, source, file_row_number = 0 OR source <> lag(source) OVER ()%s AS starts FROM %s) WHERE starts"
            .formatted(String.join(", ", keys), changes, Sql.parquet(files));
    List<List<RunStart>> startsByFile =
        engine.use(session -> {
          List<List<RunStart>> found =
              Stream.<List<RunStart>>generate(ArrayList::new).limit(files.size()).toList();
          session.forEachRow(
              starts,
              row ->
                  found
                      .get((int) row.number(width + 1))
                      .add(
                          new RunStart(
                              row.texts(width),
                              row.number(width + 2),
                              (int) row.number(width + 3))));
          return found;
        });
    return IntStream.range(0, files.size())
        .mapToObj(
            i -> new EncodedFile(files.get(i), partitionOf(files.get(i), startsByFile.get(i))))
        .toList();
  }

  private record RunStart(List<@Nullable String> values, long row, int source) {}

  private static PartitionRows partitionOf(Path file, List<RunStart> starts) {
    long rows = rowsIn(file);
    List<RowRuns.Run> runs = new ArrayList<>();
    for (int i = 0; i < starts.size(); i++) {
      long end = i + 1 < starts.size() ? starts.get(i + 1).row : rows;
      if (end <= starts.get(i).row || !starts.get(i).values.equals(starts.get(0).values)) {
        throw new IllegalStateException(
            "the rows of a file are out of order, or of two partitions");
      }
      runs.add(new RowRuns.Run(starts.get(i).source, end - starts.get(i).row));
    }
    return new PartitionRows(starts.get(0).values, RowRuns.of(runs));
  }
}
