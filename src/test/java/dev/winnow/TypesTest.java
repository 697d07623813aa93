package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Child;
import dev.winnow.testing.PullTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files whose schemas differ end as one schema, with no value changed. */
class TypesTest extends PullTest {
  /** The flags that choose the reader under test. */
  List<String> reader() {
    return List.of();
  }

  /** One file a day. The padding keeps a file from arriving whole with its footer. */
  private void put(String... selects) {
    for (int i = 0; i < selects.length; i++) {
      putDay(i + 1, selects[i]);
    }
  }

  private void putDay(int day, String select) {
    service.putParquet(
        "2024-01-0" + day,
        "d" + day,
        "SELECT " + select + ", (SELECT string_agg(md5(i::VARCHAR)) FROM range(3000) t(i)) AS pad");
  }

  private void assertOneSchemaWith(String column) {
    assertThat(outputSchemas()).hasSize(1);
    assertThat(outputSchemas().get(0)).contains(column);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "1::BIGINT|1.6::DOUBLE|DOUBLE|1.0|1.6",
        "1::INT|9007199254740993::BIGINT|BIGINT|1|9007199254740993",
        "-1::BIGINT|18446744073709551615::UBIGINT|DECIMAL(38,0)|-1|18446744073709551615",
        "1234::DECIMAL(4,0)|0.125::DECIMAL(4,3)|DECIMAL(7,3)|0.125|1234.000",
        "DATE '2024-01-01'|TIMESTAMP '2024-01-02 03:04:05'|TIMESTAMP|2024-01-01 00:00:00|2024-01-02"
            + " 03:04:05",
        "1001|'01001'|VARCHAR|01001|1001",
        "[1]|[1.5::DOUBLE]|DOUBLE[]|[1.0]|[1.5]",
        "{'a': 1}|{'a': 2, 'b': 'x'}|STRUCT(a INTEGER, b VARCHAR)|{'a': 1, 'b': NULL}|{'a': 2, 'b':"
            + " x}"
      })
  void aTypeThatDiffersInAnUnsampledFileIsWidened(
      String usual, String odd, String type, String low, String high) {
    put(usual + " AS v", odd + " AS v", usual + " AS v");
    fetch(reader()).succeeds();
    assertOneSchemaWith("v " + type);
    assertThat(pulled("DISTINCT v")).containsExactly(low, high);
  }

  @Test
  void aLaterRunWidensTheEarlierFilesWithoutFetchingThemAgain() {
    put("1::BIGINT AS v");
    fetch(reader()).succeeds();
    putDay(2, "1.6::DOUBLE AS v, 'new' AS extra");
    service.resetCounters();
    fetch(reader()).succeeds();
    assertOneSchemaWith("v DOUBLE");
    assertThat(pulled("v, extra")).containsExactly("1.0|∅", "1.6|new");
    assertThat(service.distinctFilesRequested()).containsExactly("2024-01-02/d2.snappy.parquet");
  }

  @Test
  void aValueIsNotChangedByTheTypesThatItPassedThrough() {
    put("1::BIGINT AS v", "1.5::DOUBLE AS v");
    fetch(reader()).succeeds();
    putDay(3, "'x' AS v");
    fetch(reader(), "--from", "2024-01-03").succeeds();
    assertThat(pulled("v")).containsExactly("1", "1.5", "x");
    verify().succeeds();
  }

  @Test
  void anIntegerThatNoDoubleHoldsStopsThePullUntilTypesSettlesIt() {
    put("9007199254740993::BIGINT AS v", "1.5::DOUBLE AS v");
    fetch(reader())
        .exits(6, "\"v\"", "d1.snappy.parquet", "d2.snappy.parquet", "9007199254740993", "--types");
    assertThat(outputFiles()).isEmpty();
    fetch(reader(), "--types", "v=BIGINT").exits(6, "1.5");
    service.resetCounters();
    fetch(reader(), "--types", "v=DECIMAL(38,1)").succeeds();
    assertThat(pulled("v")).containsExactly("1.5", "9007199254740993.0");
    assertThat(service.filesRequested).isEmpty();
  }

  @Test
  void typesThatNothingJoinsLeaveTheEarlierRunIntact() {
    put("7 AS v");
    fetch(reader()).succeeds();
    putDay(2, "[1] AS v");
    fetch(reader()).exits(6, "no type holds both", "--types v=VARCHAR");
    assertThat(pulled("v")).containsExactly("7");
    fetch(reader(), "--types", "v=VARCHAR").succeeds();
    assertThat(pulled("v")).containsExactly("7", "[1]");
  }

  @Test
  void columnsThatAreMissingMovedOrCasedDifferentlyAreOneColumn() {
    put("1 AS a, 'x' AS b", "'y' AS \"B\", 2 AS \"A\"", "3 AS a, true AS c", "4 AS a, 'z' AS b");
    fetch(reader(), "--where", "b IS NULL OR b > 'x'").exits(6, "--types \"b=VARCHAR\"");
    fetch(reader(), "--where", "b IS NULL OR b > 'x'", "--types", "b=VARCHAR").succeeds();
    assertThat(outputSchemas())
        .containsExactly(List.of("a INTEGER", "b VARCHAR", "pad VARCHAR", "c BOOLEAN"));
    assertThat(pulled("a, b, c")).containsExactly("2|y|∅", "3|∅|true", "4|z|∅");
  }

  @Test
  void aFilterGivesOneAnswerEvenForDatesThatWereFilteredAtANarrowerType() {
    put("1001 AS zip");
    fetch(reader(), "--where", "zip = '01001'").succeeds();
    assertThat(pulled("zip")).containsExactly("1001");
    putDay(2, "'01001' AS zip");
    fetch(reader(), "--where", "zip = '01001'", "--from", "2024-01-02").exits(0, "zip VARCHAR");
    assertThat(pulled("zip, partition_key")).containsExactly("01001|2024-01-02");
  }

  @Test
  void aWiderIntegerInAFilterCostsNoSecondReading() {
    put("5::DECIMAL(2,0) AS n");
    fetch(reader(), "--where", "n > 1").succeeds();
    putDay(2, "500000::DECIMAL(9,0) AS n");
    service.resetCounters();
    fetch(reader(), "--where", "n > 1").succeeds();
    assertThat(pulled("n")).containsExactly("5", "500000");
    assertThat(service.distinctFilesRequested()).containsExactly("2024-01-02/d2.snappy.parquet");
  }

  @Test
  void aPartitionColumnThatWidensKeepsItsValues() {
    put("1 AS p");
    fetch(reader(), "--partition-by", "p").succeeds();
    putDay(2, "1.5::DOUBLE AS p");
    fetch(reader(), "--partition-by", "p").succeeds();
    assertThat(pulled("p")).containsExactly("1.0", "1.5");
  }

  @Test
  void computedValuesThatParquetLacksATypeForStayExact() {
    put("9007199254740993::BIGINT AS v");
    fetch(reader(), "--select", "list_sum([v, v, 1]) AS total, NULL AS nothing").succeeds();
    assertThat(pulled("total, nothing")).containsExactly("18014398509481987|∅");
    fetch(reader(), "--select", "to_microseconds(1) AS gap", "--overwrite").exits(0, "epoch");
    assertThat(pulled("gap")).containsExactly("00:00:00.000001");
  }

  @Test
  void theTimeZoneAndLocaleOfTheMachineChangeNothing() throws Exception {
    service.putParquet(null, "a", "SELECT 1704067199 + i AS seconds FROM range(2000) t(i)");
    var process =
        fetchInChild(
            reader(),
            "--select",
            "to_timestamp(seconds)::DATE AS day",
            "--where",
            "seconds < 1704067201");
    process.command().addAll(1, List.of("-Duser.language=ar", "-Duser.country=EG"));
    process.environment().put("TZ", "Pacific/Kiritimati");
    Child.finish(process.start()).succeeds();
    assertThat(pulled("day")).containsExactly("2023-12-31", "2024-01-01");
  }
}
