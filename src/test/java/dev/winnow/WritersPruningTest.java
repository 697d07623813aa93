package dev.winnow;

import static dev.winnow.testing.RandomFiles.pick;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.LoadedFile;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.RandomFilter;
import dev.winnow.testing.RandomSelect;
import dev.winnow.testing.Run;
import dev.winnow.testing.Script;
import dev.winnow.testing.SplitRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.ObjectMapper;

/** Files of pyarrow, Polars and DuckDB give the rows of an unpruned scan, for fewer bytes. */
@Tag("downstream")
class WritersPruningTest extends PullTest {
  /** As {@code pruning_pool.py} prints it. The large columns have a few MB each. */
  record PoolFile(
      String path, String variant, int groupRows, List<String> large, boolean splitRows) {}

  /**
   * The proof, its design in {@code pruning_proofs.py}, the writers that can write it, the select,
   * the where, and the share of the file that may be served. One row group is a quarter.
   *
   * <p>A proof from metadata selects only what it filters, so that late materialisation saves
   * nothing. Chunks of nulls are tiny, so IS NOT NULL must spare another column, and its OR keeps a
   * cascade from doing that. Needles lie in every row group, so that only pages can be skipped.
   * Polars's footer does not tell whether a dictionary is complete.
   */
  private static final String PROOFS =
      """
      float statistics | floats | ALL | x | x BETWEEN 1000 AND 2000 | 0.4
      null counts, IS NULL | few-nulls | ALL | s | s IS NULL | 0.4
      null counts, IS NOT NULL | mostly-null | ALL | pad | (rare IS NOT NULL AND pad LIKE '%abc%') OR id < 0 | 0.4
      prefix, LIKE | prefixes | ALL | s | s LIKE 'bA%' | 0.4
      prefix, starts_with | prefixes | ALL | s | starts_with(s, 'bA') | 0.4
      column index | sorted-in-groups | pyarrow polars | s | s BETWEEN '05000' AND '05010' | 0.2
      Bloom filter | bloom | pyarrow duckdb | s | s = 'Needle' | 0.4
      dictionary | dictionary | pyarrow duckdb | s | s = '5 needles' | 0.4
      element statistics, index | number-lists | ALL | xs | xs[1] = 5 | 0.4
      element statistics, field | id-lists | ALL | xs | xs[2].id < 10000000000000000 | 0.4
      element statistics, list_contains | text-lists | ALL | tags | list_contains(tags, 'aNeedle') | 0.4
      element statistics, list_transform | id-lists | ALL | xs | list_contains(list_transform(xs, lambda x: x.id), 5) | 0.4
      COLUMNS projection, select | narrow-and-wide | ALL | COLUMNS('^[ab]$') | true | 0.2
      COLUMNS projection, where | narrow-and-wide | ALL | a | COLUMNS(['a', 'b']) > 5 | 0.2
      COLUMNS statistics | two-sorted | ALL | a, b | COLUMNS('^[ab]$') < 'aB' | 0.4
      leaf projection, list_transform | structs-in-lists | ALL | list_transform(v, lambda x: x.id) AS ids | true | 0.2
      leaf projection, comprehension | structs-in-lists | ALL | [x.id FOR x IN v] AS ids | true | 0.2
      leaf projection, index | structs-in-lists | ALL | v[1].id AS head | true | 0.2
      leaf projection, unnest | structs-in-lists | ALL | unnest(v).id AS item | true | 0.2
      cascade, row groups | state-in-one-group | ALL | state | lower(state) = 'x' AND long_text LIKE '%y%' | 0.4
      cascade, pages | state-in-each-group | pyarrow polars | state | state = 'x' AND long_text LIKE '%y%' | 0.2
      pages of a required column | required | pyarrow polars | v | NEEDLES | 0.2
      pages of lists | lists | pyarrow polars | v | NEEDLES | 0.2
      pages of required lists | required-lists | pyarrow polars | v | NEEDLES | 0.2
      pages of lists of structs | structs-in-lists | pyarrow polars | v | NEEDLES | 0.2
      pages of maps | maps | pyarrow | v | NEEDLES | 0.2
      pages cut short | one-page | ALL | v | id % 16384 = 1003 | 0.2
      dictionaries cut short | one-dictionary | pyarrow duckdb | v | id % 16384 = 1003 | 0.2
      pages of v2 lists without an index | v2-lists | pyarrow | v | NEEDLES | 0.4
      pages of v1 lists without an index | v1-lists | pyarrow | v | NEEDLES | 0.3
      the same, in Zstandard | v1-lists-zstd | pyarrow | v | NEEDLES | 0.7
      the same, in Brotli, which Java cannot open | v1-lists-brotli | pyarrow | v | NEEDLES | 1.1
      the same, of lists in lists | v1-lists-in-lists | pyarrow | v | NEEDLES | 0.3
      the same, of maps | v1-maps | pyarrow | v | NEEDLES | 0.3
      the same, with pages that split rows | split-rows | pyarrow | v | NEEDLES | 0.3
      """
          .replace("ALL", "pyarrow polars duckdb")
          .replace("NEEDLES", "id IN (1003, 17502, 34004, 50501)");

  private static final List<PoolFile> POOL = new ArrayList<>();
  private static final Map<PoolFile, LoadedFile> LOADED = new HashMap<>();

  @TempDir private static Path generated;

  @AfterAll
  static void dropTables() {
    LOADED.values().forEach(LoadedFile::close);
  }

  static IntStream seeds() throws Exception {
    String printed = Script.generate("pruning_pool.py", generated);
    POOL.addAll(
        new ObjectMapper().readerFor(PoolFile.class).<PoolFile>readValues(printed).readAll());
    int first = Integer.getInteger("pruning.first", 0);
    return IntStream.range(first, first + Integer.getInteger("pruning.cases", 150));
  }

  /** The oracle reads the pages as their writer cut them. */
  private static LoadedFile load(PoolFile file) throws IOException {
    if (!LOADED.containsKey(file)) {
      Path path = Path.of(file.path());
      LOADED.put(file, new LoadedFile(path));
      if (file.splitRows()) {
        Files.write(path, SplitRows.of(Files.readAllBytes(path)));
      }
    }
    return LOADED.get(file);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void theRowsAreThoseOfAnUnprunedScan(int seed) throws Exception {
    var random = new Random(new Random(seed * 0x9E3779B97F4A7C15L).nextLong());
    PoolFile file = pick(random, POOL);
    Path path = Path.of(file.path());
    LoadedFile loaded = load(file);
    var filter =
        new RandomFilter(random, loaded, file.large(), file.groupRows(), temp.resolve("list.txt"));
    String select = RandomSelect.of(random, loaded.columns(), file.large());
    service.put(null, "a.parquet", Files.readAllBytes(path));
    try {
      fetch("--select", select, filter.flags()).succeeds();
      assertPulledRowsOf(loaded.query(select, filter.sql()));
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "seed %d, %s (%s)%n  select %s%n  where %s%n  flags %s%n%s"
              .formatted(
                  seed,
                  path.getFileName(),
                  file.variant(),
                  select,
                  filter.sql(),
                  filter.flags(),
                  e),
          e);
    }
  }

  static List<Arguments> proofs() {
    return PROOFS
        .lines()
        .map(line -> line.split(" \\| ", -1))
        .flatMap(row ->
            Stream.of(row[2].split(" ", -1))
                .map(writer -> Arguments.of(row[0], writer, row[1], row[3], row[4], row[5])))
        .toList();
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("proofs")
  void bytesAreReallySkipped(
      String proof, String writer, String design, String select, String where, double share)
      throws Exception {
    Path path = designed(design, writer);
    byte[] bytes = Files.readAllBytes(path);
    service.put(null, "a.parquet", design.equals("split-rows") ? SplitRows.of(bytes) : bytes);
    fetch("--select", select, "--where", where).succeeds();
    try (var loaded = new LoadedFile(path)) {
      assertPulledRowsOf(loaded.query(select, where));
    }
    assertThat(pulled("count(*)")).doesNotContain("0");
    assertThat((double) service.bytesServed.get() / (double) service.bytesStored())
        .as("the share served by %s, of %s's file", proof, writer)
        .isLessThan(share);
  }

  /** Polars gives each page of a dictionary chunk the whole chunk's null count, and sums them. */
  @ParameterizedTest
  @ValueSource(strings = {"half IS NULL", "half IS NOT NULL", "half = 4", "NOT (half > 4)"})
  void aFalseNullCountLosesNoRow(String where) throws Exception {
    Path path = designed("false-null-counts", "polars");
    assertThat(
            Oracle.rows(
                "SELECT stats_null_count = num_values FROM parquet_metadata('%s') WHERE column_id = 0"
                    .formatted(path)))
        .as("every chunk claims to be all null")
        .containsOnly("true");
    service.put(null, "a.parquet", Files.readAllBytes(path));
    fetch("--where", where).succeeds();
    try (var loaded = new LoadedFile(path)) {
      assertPulledRowsOf(loaded.query("*", where));
    }
    assertThat(pulled("count(*)")).doesNotContain("0");
  }

  /**
   * Polars joins its pages' bounds in the wrong order, and leaves out those of a page with a NaN.
   */
  @ParameterizedTest
  @ValueSource(strings = {"unsigned = 2147400000", "wide < -9000", "x BETWEEN 9990 AND 9995"})
  void wronglyJoinedBoundsLoseNoRow(String where) throws Exception {
    Path path = designed("wrongly-joined", "polars");
    service.put(null, "a.parquet", Files.readAllBytes(path));
    fetch("--where", where).succeeds();
    try (var loaded = new LoadedFile(path)) {
      assertPulledRowsOf(loaded.query("*", where));
    }
    assertThat(pulled("count(*)")).doesNotContain("0");
    assertThat(Run.winnow("query", path, "FROM data WHERE " + where, "--json").succeeds().json())
        .hasSize(pulled("*").size());
  }

  private static Path designed(String design, String writer) throws Exception {
    Path path = generated.resolve(design + "." + writer + ".parquet");
    if (!Files.exists(path)) {
      Script.generate("pruning_proofs.py", generated);
    }
    return path;
  }

  /** Compares digests, and takes the rows out of DuckDB only to show a difference. */
  private void assertPulledRowsOf(String query) {
    String pulled = "FROM " + Oracle.pulled(out);
    if (!digest(pulled).equals(digest(query))) {
      assertSame(Oracle.rows(pulled), Oracle.rows(query));
    }
  }

  private static String digest(String query) {
    return Oracle.value(
        "SELECT count(*), sum(hash(row(*COLUMNS(*)))) FROM (SELECT COLUMNS(*)::VARCHAR FROM ("
            + query
            + "))");
  }
}
