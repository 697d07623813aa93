package dev.winnow.types;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.duckdb.Engine;
import dev.winnow.duckdb.Sql;
import dev.winnow.duckdb.SqlFailure;
import dev.winnow.model.Column;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Decimal;
import dev.winnow.model.SqlType.Nested;
import dev.winnow.model.SqlType.Temporal;
import dev.winnow.options.CsvOptions;
import dev.winnow.support.Tasks;
import dev.winnow.testing.Oracle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The common type of two, and the checked casts to it, with DuckDB in this process. */
class CommonTypeTest {
  private static final Tasks TASKS = new Tasks();
  private static final Engine ENGINE = new Engine(TASKS, Engine.Limits.SMALL, Map.of());
  private static final Types TYPES = new Types(ENGINE);
  private static final List<String> VALUES =
      List.of(
          "(-128)::TINYINT",
          "2147483647::INTEGER",
          "9007199254740993::BIGINT",
          "18446744073709551615::UBIGINT",
          "12.34::DECIMAL(4,2)",
          "0.125::DECIMAL(9,3)",
          "0.1::FLOAT",
          "1e100::DOUBLE",
          "DATE '2024-02-29'",
          "TIMESTAMP '2024-02-29 01:02:03.456789'",
          "TIMESTAMP_NS '2024-02-29 01:02:03.456789123'",
          "TIMESTAMPTZ '2024-02-29 01:02:03+00'",
          "'01001'",
          "true",
          "'x'::BLOB",
          "[1, 2]",
          "{'a': 1}",
          "uuid()");

  @AfterAll
  static void close() {
    ENGINE.close();
    TASKS.close();
  }

  private static SqlType typeOf(String value) {
    return ENGINE.describe("SELECT " + value).get(0).type();
  }

  @Test
  void aTypeIsSpelledAsDuckDbSpellsIt() {
    for (String value : VALUES) {
      assertThat(typeOf(value)).hasToString(Oracle.value("SELECT typeof(" + value + ")"));
    }
    assertThat(
            Stream.of("DECIMAL(4,2)", "DECIMAL(4,2)[]", "TIMESTAMP WITH TIME ZONE", "UUID")
                .map(SqlType::parse))
        .containsExactly(
            new Decimal(4, 2),
            new Nested("DECIMAL(4,2)[]"),
            Temporal.TIMESTAMPTZ,
            new SqlType.Other("UUID"));
  }

  @Test
  void everyValueSurvivesTheCastToACommonTypeOrIsRefused() {
    List<String> refused = new ArrayList<>();
    for (String value : VALUES.subList(0, VALUES.size() - 1)) {
      for (String other : VALUES) {
        Optional<SqlType> common = TYPES.common(typeOf(value), typeOf(other));
        assertThat(common).isEqualTo(TYPES.common(typeOf(other), typeOf(value)));
        try {
          common
              .map(type -> Casts.exact(value, typeOf(value), new Column("c", type)))
              .map(cast ->
                  ENGINE.value("SELECT CAST(" + Sql.cast(cast, typeOf(value)) + " AS VARCHAR)"))
              .ifPresent(back ->
                  assertThat(back)
                      .as("%s beside %s", value, other)
                      .isEqualTo(Oracle.value("SELECT " + value)));
        } catch (SqlFailure failure) {
          assertThat(failure.inexact()).isPresent();
          refused.add(value + " as " + common.orElseThrow());
        }
      }
    }
    assertThat(refused)
        .containsOnly(
            "9007199254740993::BIGINT as DOUBLE", "18446744073709551615::UBIGINT as DOUBLE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "INTEGER|DECIMAL(4,3)|DECIMAL(13,3)",
        "BIGINT|UBIGINT|DECIMAL(38,0)",
        "FLOAT|INTEGER|DOUBLE",
        "DATE|TIMESTAMP_MS|TIMESTAMP_MS",
        "DATE|TIMESTAMP WITH TIME ZONE|",
        "DATE|INTEGER|",
        "BLOB|VARCHAR|",
        "INTEGER[]|VARCHAR|"
      })
  void twoTypesHaveThisInCommon(String one, String other, String common) {
    assertThat(TYPES.common(SqlType.parse(one), SqlType.parse(other)).map(String::valueOf))
        .isEqualTo(Optional.ofNullable(common));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "7;-12|BIGINT",
        "7;1.5|DOUBLE",
        "7;007|VARCHAR",
        "2024-01-05;2024-01-05 10:00|TIMESTAMP",
        "true;FALSE|BOOLEAN",
        "12E3|VARCHAR"
      })
  void textTakesTheNarrowestTypeThatKeepsEveryValue(String values, String type) {
    assertThat(
            TextTypes.infer(
                    ENGINE,
                    "(SELECT unnest(string_split('" + values + "', ';')) AS v)",
                    List.of("v"),
                    List.of("v"),
                    TextRules.of(CsvOptions.NONE))
                .schema())
        .hasToString("v " + type);
  }
}
