package dev.winnow;

import static dev.winnow.testing.RandomFiles.pick;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.RandomFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded files, filters and selections, held against a plain query on the whole files. */
class RandomPullTest extends PullTest {
  /** The flags that choose the reader under test. */
  List<String> reader() {
    return List.of();
  }

  static IntStream seeds() {
    return IntStream.range(0, 30);
  }

  private static String predicate(Random random, int rows, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      return "("
          + predicate(random, rows, depth - 1)
          + pick(random, List.of(" AND ", " OR ", " AND NOT "))
          + predicate(random, rows, depth - 1)
          + ")";
    }
    int id = random.nextInt(rows);
    return pick(
        random,
        List.of(
            "id = " + id,
            "id IN (" + id + ", " + random.nextInt(2 * rows) + ")",
            "id BETWEEN " + id + " AND " + (id + 300),
            id + " > id",
            "id % 4001 = " + id % 4001,
            "n < -19",
            "n IS NULL",
            "x > 1e9",
            "s = 'é'",
            "s >= 'z'",
            "pad LIKE 'abc%'"));
  }

  private void assertSameAsPlainQuery(String select, String where) {
    out = temp.resolve("out" + (select + where).hashCode());
    fetch(reader(), "--select", select, "--where", where, "--partition-by", "none").succeeds();
    assertSame(
        pulled("*"), Oracle.rows("SELECT " + select + " FROM " + source() + " WHERE " + where));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void flatFilesOfAnyLayout(int seed) {
    var random = new Random(seed * 7919L);
    int rows = pick(random, List.of(1, 700, 9_000, 16_000));
    for (int file = 0, files = 1 + random.nextInt(3); file < files; file++) {
      service.put(
          null, file + ".parquet", RandomFiles.paged(random, rows, (long) file * rows).write(rows));
    }
    String select =
        pick(
            random,
            List.of(
                "*",
                "*",
                "pad, id",
                "* EXCLUDE (id, s)",
                "n * 2 AS twice, s || pad AS joined",
                "1 AS one"));
    assertSameAsPlainQuery(select, predicate(random, rows, 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nestedFiles(int seed) {
    var random = new Random(seed * 104729L);
    String query =
        """
        SELECT i AS id, nullif(i * 7 % 101 - 20, 3) AS n, CASE WHEN i % 5 > 0 THEN range(i % 4) END AS numbers, i / 8 AS x,
               CASE WHEN i % 7 > 0 THEN {'k': i % 9, 'tags': [md5(i::VARCHAR), NULL]} END AS thing, ['a', 'é', 'z'][i // 900 % 4] AS s,
               MAP {'m': [i]} AS lookup, sha256(i::VARCHAR) AS pad
        FROM range(7000) t(i)\
        """;

    service.put(
        null,
        "a.parquet",
        Oracle.parquet(
            query,
            ", ROW_GROUP_SIZE %d, COMPRESSION %s, PARQUET_VERSION %s"
                .formatted(
                    pick(random, List.of(2048, 4096, 99_999)),
                    pick(random, List.of("snappy", "zstd", "gzip", "lz4")),
                    pick(random, List.of("v1", "v2")))));
    String select =
        pick(
            random,
            List.of(
                "*",
                "thing.*, id",
                "unnest(numbers) AS number, pad",
                "lookup, thing.tags[1] AS tag"));
    assertSameAsPlainQuery(
        select,
        predicate(random, 7000, 1)
            + pick(random, List.of("", " AND thing.k < 5", " OR numbers = [0] AND id < 99")));
  }

  @Test
  void apacheParquetsTestFiles() throws IOException {
    Path folder = Path.of(System.getProperty("parquet.testing", "../shared/parquet-testing"));
    assumeTrue(Files.isDirectory(folder), "needs files of apache/parquet-testing in " + folder);
    for (Path file :
        filesIn(folder).stream().filter(path -> path.toString().endsWith(".parquet")).toList()) {
      // The older DuckDB that has an httpfs build cannot tell an INT96 timestamp's nanoseconds.
      if (!reader().isEmpty()
          && !Oracle.rows("SELECT name FROM parquet_schema('" + file + "') WHERE type = 'INT96'")
              .isEmpty()) {
        continue;
      }
      service.files().forEach(service::remove);
      service.put(null, file.getFileName().toString(), Files.readAllBytes(file));
      String from = " FROM '" + file + "'";
      List<String> names =
          Oracle.inOrder("SELECT '\"' || column_name || '\"' FROM (DESCRIBE" + from + ")");
      assertSameAsPlainQuery("*", "true OR '" + file.getFileName() + "' = ''");
      for (String name :
          List.of(names.get(0), names.get(names.size() - 1)).stream().distinct().toList()) {
        String last =
            Oracle.value("SELECT coalesce(max(" + name + ")::VARCHAR, '')" + from)
                .replace("'", "''");
        assertSameAsPlainQuery(
            "*", "%s::VARCHAR = '%s' AND '%s' <> ''".formatted(name, last, file.getFileName()));
      }
    }
  }
}
