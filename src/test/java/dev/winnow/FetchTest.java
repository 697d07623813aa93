package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FetchTest extends PullTest {
  @Test
  void theDemoNeedsNoAccountAndSaysThatItIsSynthetic() {
    Object[] command = {
      "fetch",
      "--dataset",
      "demo",
      "--from",
      "2024-01-01",
      "--to",
      "2024-03-31",
      "--where",
      "state='tennessee'",
      "--out",
      out
    };
    assertThat(Run.winnow(command).exits(0, "synthetic").out())
        .contains("18,000 rows", "pl.scan_parquet");
    assertThat(pulled("DISTINCT state, min(local_date) OVER (), max(local_date) OVER ()"))
        .containsExactly("tennessee|2024-01-01|2024-03-31");
    assertThat(Run.winnow(command, "--json").succeeds().number("files_read")).isZero();
  }

  @Test
  void writesZstdFilesByPartitionKeyAndReportsTheFigures() {
    putDays(1, 3, 400);
    Run run = fetch("--where", TENNESSEE, "--json").succeeds();
    assertPulled("day, id, state, city, notes", TENNESSEE);
    assertThat(outputFolders())
        .containsExactly(
            "partition_key=2024-01-01", "partition_key=2024-01-02", "partition_key=2024-01-03");
    assertThat(Oracle.rows("SELECT DISTINCT compression FROM parquet_metadata('" + out + "/*/*')"))
        .containsExactly("ZSTD");
    assertThat(run.json().path("out").asString()).isEqualTo(out.toString());
    assertThat(run.number("rows")).isEqualTo(300);
    assertThat(run.number("files_listed")).isEqualTo(3).isEqualTo(run.number("files_read"));
    assertThat(run.number("bytes_listed")).isEqualTo(service.bytesStored());
    assertThat(run.number("bytes_transferred")).isEqualTo(service.bytesServed.get());
    assertThat(run.number("bytes_written"))
        .isEqualTo(outputFiles().stream().mapToLong(file -> file.toFile().length()).sum());
    assertThat(run.number("requests"))
        .isEqualTo(service.apiRequests.size() + service.filesRequested.size());
    assertThat(run.json().path("seconds").asDouble()).isPositive();
  }

  @Test
  void rowGroupsHold256000Rows() {
    service.putParquet(null, "many", "FROM range(600000)");
    fetch().succeeds();
    assertThat(
            Oracle.inOrder(
                "SELECT row_group_num_rows FROM parquet_metadata('"
                    + out
                    + "/*') ORDER BY row_group_id"))
        .containsExactly("256000", "256000", "88000");
  }

  @Test
  void unselectedColumnsAreNotTransferred() {
    putDays(1, 2, 30_000);
    fetch("--select", "city,state").succeeds();
    assertPulled("city, state", "true");
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() / 10);
  }

  @Test
  void partitionsByAnAliasAndByAColumnThatIsNotSelected() {
    putDays(1, 2, 60);
    fetch("--select", "id, upper(state) AS loud -- a comment", "--partition-by", "LOUD, city")
        .succeeds();
    assertThat(outputFolders()).hasSize(12).contains("loud=OHIO/city=Oak%20Ridge");
    assertSame(
        pulled("id, loud, city"), Oracle.rows("SELECT id, upper(state), city FROM " + source()));
  }

  @Test
  void thePartitionKeyCanBeNamedButIsNoPartOfTheStar() {
    putDays(1, 3, 8);
    fetch(
            "--select",
            "*, partition_key || '!' AS shout",
            "--where",
            "partition_key <> '2024-01-02'",
            "--partition-by",
            "none")
        .succeeds();
    assertThat(outputSchemas().get(0))
        .containsExactly(
            "day DATE",
            "id BIGINT",
            "state VARCHAR",
            "city VARCHAR",
            "notes VARCHAR",
            "shout VARCHAR");
    assertThat(pulled("DISTINCT day, shout"))
        .containsExactly("2024-01-01|2024-01-01!", "2024-01-03|2024-01-03!");
  }

  @Test
  void aSourceColumnNamedPartitionKeyWins() {
    service.putParquet("2024-01-01", "a", "SELECT 'own' AS partition_key, 1 AS n");
    fetch().succeeds();
    assertThat(outputFolders()).containsExactly("partition_key=own");
  }

  @Test
  void whereSeesTheSourcesColumnAndNotAnAliasOfTheSameName() {
    putDays(1, 2, 8);
    fetch(
            "--select",
            "id, city AS state",
            "--where",
            "@" + write("where.sql", "\uFEFF" + TENNESSEE + ";\r\n"))
        .succeeds();
    assertSame(
        pulled("id, state"),
        Oracle.rows("SELECT id, city FROM " + source() + " WHERE " + TENNESSEE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "--where|sate = 'x'|no column \"sate\" in --where. Did you mean \"state\"",
        "--select|id, cty|no column \"cty\" in --select. Did you mean \"city\"",
        "--select|* EXCLUDE (note)|Did you mean \"notes\"",
        "--partition-by|cty|Did you mean \"city\"",
        "--types|cty=INT|Did you mean \"city\"",
        "--types|city=WORDS|names no type",
        "--where|state = tennessee|single quotes",
        "--where|id LIKE '1%'|--types",
        "--select|*, upper(city) AS city|two columns named"
      })
  void aWrongNameFailsBeforeAnyBulkTransferAndLeavesNothing(
      String option, String sql, String message) {
    putDays(1, 2, 30_000);
    fetch(option, sql).exits(2, message);
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() / 20);
    assertThat(out).doesNotExist();
    assertThat(state()).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "day > current_date - 7",
        "day < now()",
        "day = today()",
        "age(day) > INTERVAL 1 DAY"
      })
  void theClockIsRefused(String where) {
    putDays(1, 1, 8);
    fetch("--where", where).exits(2, "Write the date out");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id IN (FROM 'other.csv')",
        "id IN (FROM read_csv('x'))",
        "id IN (SELECT id FROM data)",
        "id IN (FROM query('SELECT 1'))"
      })
  void aSubqueryCannotReadOtherFiles(String where) {
    putDays(1, 1, 8);
    fetch("--where", where).exits(2, "--table");
  }

  @Test
  void readingStartsWithTheFirstPage() {
    putDays(1, 6, 8);
    service.http.setPageSize(2);
    var firstFile = new CountDownLatch(1);
    var overlapped = new AtomicBoolean(true);
    service.onFile =
        exchange -> {
          firstFile.countDown();
          return false;
        };
    service.onApi =
        exchange -> {
          if (exchange.getRequestURI().toString().matches(".*page=[23].*")
              && !firstFile.await(20, TimeUnit.SECONDS)) {
            overlapped.set(false);
          }
          return false;
        };
    fetch().succeeds();
    assertThat(overlapped).isTrue();
    assertPulled("id", "true");
  }

  @Test
  void aTerminalGetsABarAndQuietGetsNothing() {
    putDays(1, 2, 8);
    Object[] command = {"fetch", "--dataset", service.http.url(), "--out", out};
    assertThat(Run.inTerminal(service.environment(), command).succeeds().err())
        .contains("\r[############] 2/2 files", "16 rows");
    assertThat(Run.inTerminal(service.environment(), command, "--quiet", "--overwrite"))
        .isEqualTo(new Run(0, "", ""));
  }

  @Test
  void noRowMatchesAndTheCommonestValuesSayWhy() {
    putDays(1, 2, 8);
    fetch("--where", "state = 'TN'")
        .exits(0, "no row matches", "commonest values of state are 'ohio', 'tennessee'");
  }

  @Test
  void aFailureIsJsonTooWhenJsonWasAskedFor() {
    assertThat(fetch("--json", "--from", "soon").exits(2).number("exit_code")).isEqualTo(2);
  }
}
