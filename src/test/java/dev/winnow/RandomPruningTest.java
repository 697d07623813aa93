package dev.winnow;

import static dev.winnow.testing.RandomFiles.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PagedFile;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.RandomFiles;
import dev.winnow.testing.Run;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Seeded files whose values are clustered, so that metadata proves much, held against an unpruned
 * scan.
 */
class RandomPruningTest extends PullTest {
  private static final int ROWS = 8192;

  private static final byte[] PLACES =
      Oracle.parquet(
          """
          SELECT i AS id, CASE WHEN i = 7000 THEN 'nan' WHEN i = 4096 THEN '-0.0' ELSE ((i - 4096) / 10)::VARCHAR END::DOUBLE AS x,
            CASE WHEN i % 11 > 0 THEN {'xmin': (i / 10 + 0.1)::FLOAT, 'Inner': {'n': CASE WHEN i >= 2048 THEN i END, 'pad': md5('a' || i)},
              'tags': range(i % 3), 'pad': sha256('b' || i)} END AS box,
            ['ab', 'abé', 'b_', 'é'][i // 2048 + 1] || i AS s, sha256(i::VARCHAR) AS pad
          FROM range(8192) t(i)\
          """,
          ", ROW_GROUP_SIZE 2048");

  static IntStream seeds() {
    int first = Integer.getInteger("pruning.first", 0);
    return IntStream.range(first, first + Integer.getInteger("pruning.cases", 80));
  }

  private static String term(Random random) {
    int row =
        random.nextBoolean() ? random.nextInt(ROWS) : 2048 * random.nextInt(5) - random.nextInt(2);
    String operator = pick(random, List.of(" = ", " < ", " <= ", " > ", " >= "));
    return pick(
        random,
        List.of(
            "x" + operator + (row - 4096) / 10.0,
            "x > " + (row - 4096) / 10.0 + " AND x < " + (row - 4000) / 10.0,
            "data.box.xmin" + operator + (row + 1) / 10.0,
            "box.xmin BETWEEN " + (row + 1) / 10.0 + " AND " + (row + 1) / 10.0,
            "box.\"inner\".n" + operator + row,
            "box.inner.n IS " + pick(random, List.of("", "NOT ")) + "NULL",
            "box IS NULL",
            "box.pad.length() = 64 AND id < 9",
            "len(box.tags) = 2",
            "s LIKE '"
                + pick(random, List.of("ab%", "abé2%", "b_4%", "_b%", "é%", "%7", "ab2047", "c%"))
                + "'",
            "starts_with(s, '" + pick(random, List.of("b_", "abé", "")) + "')"));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theRowsAreThoseOfAnUnprunedScan(int seed) {
    var random = new Random(new Random(seed * 0x9E3779B97F4A7C15L).nextLong());
    String where =
        term(random)
            + pick(
                random,
                List.of(
                    "",
                    "",
                    " AND " + term(random),
                    " OR " + term(random),
                    " AND NOT (" + term(random) + ")"));
    String select =
        pick(
            random,
            List.of(
                "id",
                "id, box.xmin, box.tags",
                "id, box.inner AS i",
                "*",
                "id, box.*",
                "id, box.inner.n + 1 AS m"));
    service.put(null, "a.parquet", PLACES);
    fetch("--select", select, "--where", where).succeeds();
    assertThatCode(() ->
            assertSame(
                pulled("*"),
                Oracle.rows("SELECT " + select + " FROM " + source() + " WHERE " + where)))
        .as("%s WHERE %s", select, where)
        .doesNotThrowAnyException();
  }

  @Test
  void aFilterOnAFieldOfASelectedFieldLosesNoRow() {
    service.put(null, "a.parquet", PLACES);
    fetch("--select", "box.inner AS i", "--where", "box.inner.n IS NULL").succeeds();
    assertThat(pulled("count(*)")).containsExactly("2606");
    assertThat(
            Run.winnow(
                    "query",
                    write("a.parquet", PLACES),
                    "SELECT box.inner FROM data WHERE box.inner.n IS NULL",
                    "--json")
                .succeeds()
                .json())
        .hasSize(2606);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "*|x >= 300 AND x < 400|2",
        "*|box.xmin BETWEEN 700 AND 800|2",
        "*|box.inner.n > 6200|2",
        "*|s LIKE 'é%'|2",
        "*|box.inner.n IS NOT NULL AND id < 4096|2",
        "box.xmin, box.inner.n|true|4"
      })
  void bytesAreReallySkipped(String select, String where, int times) {
    service.put(null, "a.parquet", PLACES);
    // A filter on every column leaves a probe nothing to add to what the metadata proves.
    fetch(
            "--select",
            select,
            "--where",
            select.equals("*") ? where + " AND COLUMNS(*)::VARCHAR IS DISTINCT FROM ''" : where)
        .succeeds();
    assertSame(
        pulled("*"), Oracle.rows("SELECT " + select + " FROM " + source() + " WHERE " + where));
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() / times);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void pagesOfRequiredColumnsAreSkipped(boolean offsetIndex) {
    var file =
        new PagedFile()
            .required("id", Type.INT64, 0, row -> (long) row)
            .required("pad", Type.BYTE_ARRAY, 1, RandomFiles::padding);
    file.offsetIndex = offsetIndex;
    service.put(null, "a.parquet", file.write(40_000));
    fetch("--where", "id IN (3, 5500)").succeeds();
    assertPulled("*", "id IN (3, 5500)");
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() / 3);
  }

  /**
   * Each row group has its own values, which span the whole range, so that statistics prove
   * nothing.
   */
  private static final byte[] WITH_BLOOM_FILTERS =
      Oracle.parquet(
          """
          SELECT k AS id, (k - 9000)::INT AS n, (k + 4294900000)::UINTEGER AS u, (k % 200 - 100)::TINYINT AS tiny, k / 4 AS x, 'é' || sha256(k::VARCHAR) AS s, {'s': md5(k::VARCHAR)} AS box
          FROM (SELECT i % 2048 * 10 + i // 2048 AS k FROM range(20480) t(i))\
          """,
          ", ROW_GROUP_SIZE 2048, DICTIONARY_SIZE_LIMIT 4096, BLOOM_FILTER_FALSE_POSITIVE_RATIO"
              + " 0.001");

  @ParameterizedTest
  @MethodSource("seeds")
  void bloomFiltersRuleOutOnlyWhatIsAbsent(int seed) {
    var random = new Random(new Random(seed * 0x9E3779B97F4A7C15L).nextLong());
    Supplier<String> term =
        () -> {
          int k = random.nextInt(21_000);
          return pick(
              random,
              List.of(
                  "id = " + k,
                  "id IN (" + k + ", " + (k + 13) + ")",
                  "n = " + (k - 9000),
                  "u = " + (k + 4294900000L),
                  "tiny = -" + k % 100,
                  "x = " + k / 4.0,
                  "id = " + k + ".0",
                  "n = " + (k + (1L << 32)),
                  "s = '" + Oracle.value("SELECT 'é' || sha256('" + k + "')") + "'",
                  "box.s = '" + Oracle.value("SELECT md5('" + k + "')") + "'"));
        };
    String where =
        term.get()
            + pick(random, List.of("", " OR ", " OR NOT ", " AND NOT "))
                .replaceFirst(".+", "$0" + term.get());
    service.put(null, "a.parquet", WITH_BLOOM_FILTERS);
    fetch("--select", "id, s", "--where", where).succeeds();
    assertSame(pulled("*"), Oracle.rows("SELECT id, s FROM " + source() + " WHERE " + where));
  }

  @Test
  void aListIsLookedUpInBloomFilters() {
    service.put(null, "a.parquet", WITH_BLOOM_FILTERS);
    String value = Oracle.value("SELECT 'é' || sha256('777')");
    fetch("--select", "s", "--in", "s=" + write("list.txt", value + "\néabsent\n")).succeeds();
    assertThat(pulled("s")).containsExactly(value);
    assertThat(service.bytesServed.get()).isLessThan(20_480 * 64 / 2);
  }

  @Test
  void aStructThatDiffersBetweenFilesIsReadAtOneType() {
    service.putParquet("a", "a", "SELECT {'n': 1, 'pad': 'x'} AS s");
    service.putParquet("b", "a", "SELECT {'pad': 'y'} AS s");
    service.putParquet("c", "a", "SELECT {'n': 2.5::DOUBLE, 'pad': 'z'} AS s");
    fetch("--select", "s.n", "--where", "s.n IS NULL OR s.n < 3").succeeds();
    assertThat(pulled("n")).containsExactly("1.0", "2.5", "∅");
  }
}
