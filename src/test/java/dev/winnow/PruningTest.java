package dev.winnow;

import static dev.winnow.testing.PagedFile.bytesOf;
import static dev.winnow.testing.PagedFile.inTurn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PagedFile;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.RandomFiles;
import java.util.List;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is skipped, the rows are those of an unpruned scan. */
class PruningTest extends PullTest {
  /** The flags that choose the reader under test. */
  List<String> reader() {
    return List.of();
  }

  private void putWithStatistics(PagedFile file, int rows, Statistics statistics) {
    // Large enough not to arrive whole with its footer.
    file.optional("pad", Type.BYTE_ARRAY, 0, row -> RandomFiles.padding(row).repeat(400));
    file.editFooter =
        footer -> footer.row_groups.get(0).columns.get(0).meta_data.setStatistics(statistics);
    service.put(null, "a.parquet", file.write(rows));
  }

  private void putWide(boolean offsetIndex) {
    var file =
        new PagedFile()
            .optional("a", Type.INT64, 0, row -> (long) row)
            .optional(
                "b", Type.BYTE_ARRAY, 1, row -> row == 20_500 ? null : RandomFiles.padding(row))
            .optional("x1", Type.INT64, 0, row -> row % 9000 == 0 ? 1L : -1L)
            .optional("x2", Type.INT64, 0, row -> row % 2 == 0 ? 1L : null)
            .optional(
                "file_row_number", Type.BYTE_ARRAY, 0, row -> row == 31_000 ? "12" : "n" + row)
            .optional("pad", Type.BYTE_ARRAY, 0, RandomFiles::padding);
    file.offsetIndex = offsetIndex;
    service.put(null, "a.parquet", file.write(40_000));
  }

  @Test
  void statisticsThatLeaveOutNaNDoNotHideIt() {
    putWithStatistics(
        new PagedFile().optional("x", Type.DOUBLE, 0, inTurn(1.0, Double.NaN)),
        2,
        new Statistics().setMin_value(bytesOf(1.0)).setMax_value(bytesOf(1.0)));
    fetch(reader(), "--where", "x > 5").succeeds();
    assertThat(pulled("x")).containsExactly("nan");
  }

  @Test
  void deprecatedSignedStatisticsAreNoProof() {
    putWithStatistics(
        new PagedFile().optional("s", Type.BYTE_ARRAY, 0, inTurn("a", "z", "é")),
        3,
        new Statistics().setMin(bytesOf("é")).setMax(bytesOf("z")));
    fetch(reader(), "--where", "s = 'a'").succeeds();
    assertThat(pulled("s")).containsExactly("a");
  }

  @Test
  void truncatedStatisticsAreOnlyBounds() {
    putWithStatistics(
        new PagedFile().optional("s", Type.BYTE_ARRAY, 0, inTurn("tennessee", "texas")),
        2,
        new Statistics().setMin_value(bytesOf("te")).setMax_value(bytesOf("tf")));
    fetch(reader(), "--where", "s = 'texas'").succeeds();
    assertThat(pulled("s")).containsExactly("texas");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "u32 = 4000000000",
        "u32 > 2147483648",
        "u64 >= 18446744073709550000",
        "u64 < 5",
        "small = -1.25",
        "small BETWEEN -2 AND -1.5",
        "big > 20.4",
        "big <= -20",
        "-20 >= big",
        "nothing IS NULL AND i = 4095",
        "nothing = 1 OR i = 2048",
        "i IN (0, 2047, 6000)",
        "d = '2024-01-01'",
        "d >= DATE '2040-10-01'",
        "d < TIMESTAMP '2024-01-01 00:00:01'",
        "t = '2024-01-01 00:34:08'",
        "t > DATE '2024-01-01' AND t < '2024-01-01 00:00:03'",
        "tz <= '2024-01-01 00:00:00'",
        "s > 'y'",
        "s = 'é6143'",
        "i = '77'",
        "i < 0.5",
        "i = 2.048e3",
        "NOT (i < 6143)",
        "s COLLATE NOCASE = 'A1'",
        "p.inner = 4096"
      })
  void everyTypeIsPrunedOnProofOnly(String where) {
    String query =
        """
        SELECT i, (i * 1000000 % 4294967295)::UINTEGER AS u32, CASE WHEN i < 5000 THEN i::UBIGINT ELSE 18446744073709551615::UBIGINT END AS u64,
               (i / 100 - 30)::DECIMAL(6, 2) AS small, (i / 100 - 30)::DECIMAL(30, 4) AS big, NULL::INT AS nothing,
               DATE '2024-01-01' + i::INT AS d, TIMESTAMP '2024-01-01' + to_seconds(i) AS t, t::TIMESTAMPTZ AS tz,
               ['a', 'z', 'é'][i // 2048 + 1] || i AS s, {'inner': i} AS p
        FROM range(6144) r(i)\
        """;
    service.put(null, "a.parquet", Oracle.parquet(query, ", ROW_GROUP_SIZE 2048"));
    fetch(reader(), "--where", where).succeeds();
    assertPulled("*", where);
  }

  @Test
  void rowGroupsThatCannotMatchAreNotFetched() {
    service.put(
        null,
        "a.parquet",
        Oracle.parquet(
            "SELECT lpad(i::VARCHAR, 6, '0') || sha256(i::VARCHAR) AS s FROM range(81920) r(i)",
            ", ROW_GROUP_SIZE 2048"));
    fetch(reader(), "--where", "s >= '080000'").succeeds();
    assertPulled("s", "s >= '080000'");
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() / 10);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "*|a = 1 OR b IS NULL",
        "a, pad|COLUMNS('x.*') > 0",
        "a, pad|a < 100 AND COLUMNS('x.*') > 0 AND COLUMNS(* EXCLUDE (b, pad, file_row_number)) >="
            + " 0",
        "a, pad|a < 100 AND least(*COLUMNS(* EXCLUDE (b, pad, file_row_number))) >= 0 AND pad IS"
            + " NOT NULL",
        "*|file_row_number = 'n39999'",
        "file_row_number::INT AS number, pad|a = 31000",
        "unnest([a, a + 1]) AS twice, pad|a IN (5, 25000)",
        "data AS whole|a = 7",
        "COLUMNS('x.*'), #1|a = 7",
        "* EXCLUDE (a) REPLACE (upper(b) AS b)|a = 7",
        "a + 1 AS next, next * 2 AS again|data.a = 7"
      })
  void noFillerGetsThroughAndNoMatchIsLost(String select, String where) {
    putWide(select.length() % 2 == 0);
    fetch(reader(), "--select", select, "--where", where).succeeds();
    assertSame(
        pulled("*"), Oracle.rows("SELECT " + select + " FROM " + source() + " WHERE " + where));
  }

  @Test
  void aRandomSampleHasOnlyRealRows() {
    putWide(true);
    fetch(reader(), "--where", "random() < 0.0005").succeeds();
    assertThat(pulled("*")).hasSizeBetween(1, 80).doesNotHaveDuplicates();
    assertThat(Oracle.rows("FROM " + Oracle.pulled(out) + " EXCEPT ALL FROM " + source()))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onlyThePagesOfMatchingRowsAreFetched(boolean offsetIndex) {
    putWide(offsetIndex);
    fetch("--where", "a = 5500").succeeds();
    assertPulled("*", "a = 5500");
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() / (offsetIndex ? 8 : 3));
  }

  @Test
  void aNumberComparedWithTextNamesTheFileTheValueAndTheCure() {
    service.putParquet("2024-01-01", "good", "SELECT '712190' AS naics_code");
    service.putParquet("2024-01-02", "bad", "SELECT '' AS naics_code");
    fetch(reader(), "--where", "naics_code = 712190")
        .exits(2, "2024-01-02/bad.snappy.parquet", "''", "quote the number");
    fetch(reader(), "--where", "naics_code = '712190'", "--overwrite").succeeds();
    assertThat(pulled("naics_code")).containsExactly("712190");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--select|count(*)",
        "--select|id, sum(id) OVER ()",
        "--select|DISTINCT id",
        "--select|id FROM data UNION SELECT 1",
        "--where|1=1); DROP TABLE x; --",
        "--where|true; SELECT 1",
        "--where|true) OR (true",
        "--where|true LIMIT 1",
        "--where|max(id) > 1"
      })
  void whatDoesNotWorkRowByRowIsRefusedBeforeAnyDataMoves(String option, String sql) {
    putDays(1, 1, 8);
    fetch(reader(), option, sql).exits(2, option);
    assertThat(service.filesRequested).isEmpty();
  }
}
