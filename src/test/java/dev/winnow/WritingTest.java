package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.duckdb.Sql;
import dev.winnow.support.Disk;
import dev.winnow.support.Tasks;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows are encoded once where they can be, and within the limits of memory and disk. */
class WritingTest extends PullTest {
  private String rowsOutOfOrder() {
    return Oracle.value(
        """
        SELECT count(*) FROM (SELECT id, lag(id) OVER (PARTITION BY filename, day ORDER BY file_row_number) AS before
        FROM read_parquet('%s/**/*.parquet', filename = true, file_row_number = true)) WHERE before > id
        """
            .formatted(out));
  }

  private List<String> groupRows() {
    return Oracle.rows(
        "SELECT row_group_num_rows FROM parquet_metadata('"
            + out
            + "/**/*.parquet') WHERE column_id = 0");
  }

  @Test
  void aFileOfOnePartitionKeepsTheRowGroupThatItWasStagedIn() {
    putDays(1, 4, 30_000);
    fetch("--partition-by", "day").succeeds();
    assertPulled("day, id, notes", "true");
    assertThat(groupRows()).containsExactly("30000", "30000", "30000", "30000");
  }

  @Test
  void largeFilesOfOneSizeAreJoinedWithoutDecoding() {
    for (int day = 1; day <= 4; day++) {
      putDays(day, day, 30_000);
      fetch("--partition-by", "none").succeeds();
    }
    assertThat(outputFiles()).hasSize(1);
    assertThat(groupRows()).containsExactly("30000", "30000", "30000", "30000");
    service.putParquet("2024-01-02", "data.snappy.parquet", visits("2024-01-02", 7));
    fetch("--partition-by", "none").succeeds();
    assertPulled("day, id, notes", "true");
    verify().succeeds();
  }

  @Test
  void batchesThatAreStagedByPartitionKeepTheirOrderAndCanBeRevised() {
    putDays(1, 10, 60_000);
    fetch("--partition-by", "state").succeeds();
    assertPulled("day, id, state, notes", "true");
    assertThat(outputFiles()).hasSizeLessThanOrEqualTo(8);
    assertThat(groupRows()).hasSizeGreaterThan(4);
    assertThat(rowsOutOfOrder()).isEqualTo("0");
    service.putParquet("2024-01-09", "data.snappy.parquet", visits("2024-01-09", 7));
    fetch("--partition-by", "state").succeeds();
    assertPulled("day, id, state, notes", "true");
    verify().succeeds();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CASE WHEN d = 1 THEN NULL ELSE {'a': [i, NULL], 'b': MAP {'k': i / 3}} END",
        "('POINT(' || d || ' ' || i || ')')::GEOMETRY",
        "(i * 10000000000000000::HUGEINT)::DECIMAL(38, 0)"
      })
  void rowGroupsOfEveryShapeAreJoined(String value) {
    for (int day = 1; day <= 4; day++) {
      service.putParquet(
          "2024-01-0" + day,
          "a",
          "SELECT d, i, %s AS v FROM (SELECT %s AS d), range(25000) t(i)".formatted(value, day));
    }
    fetch("--partition-by", "none", "--row-group-size", "25000").succeeds();
    assertPulled("d, i, v::VARCHAR", "true");
    verify().succeeds();
  }

  @Test
  void aJoinedFilesBoxHoldsAllItsGeometries() {
    for (int day = 1; day <= 4; day++) {
      service.putParquet(
          "2024-01-0" + day,
          "a",
          "SELECT ('POINT(%s ' || (i * %1$s) || ')')::GEOMETRY AS v FROM range(25000) t(i)"
              .formatted(day));
      fetch("--partition-by", "none").succeeds();
    }
    assertThat(groupRows()).hasSize(4);
    assertThat(
            Oracle.rows(
                "SELECT decode(value)::JSON -> 'columns' -> 'v' -> 'bbox' FROM"
                    + " parquet_kv_metadata('"
                    + out
                    + "/*.parquet')"))
        .containsExactly("[1.0,0.0,4.0,99996.0]");
  }

  @Test
  void twelveUpdatesWriteASmallMultipleOfTheirRows() {
    Map<Path, Long> written = new HashMap<>();
    for (int day = 1; day <= 12; day++) {
      putDays(day, day, 3000);
      fetch("--partition-by", "city").succeeds();
      outputFiles().forEach(file -> written.put(file, Disk.size(file)));
    }
    long kept = outputFiles().stream().mapToLong(Disk::size).sum();
    // A day's own files count twice, since a merge may have taken them within the same run.
    assertThat(kept + written.values().stream().mapToLong(Long::longValue).sum())
        .isLessThan(3 * kept);
    assertPulled("id, city", "true");
  }

  @Test
  void aRowGroupThatIsLargerThanTheMemoryLimitIsRead() {
    String texts = Sql.numbered(20, n -> "repeat(md5((i + %s)::VARCHAR), 8) AS t%<s".formatted(n));
    service.put(
        null,
        "a.parquet",
        Oracle.parquet(
            "SELECT i AS id, " + texts + " FROM range(50000) t(i)",
            ", COMPRESSION uncompressed, DATA_PAGE_SIZE_LIMIT 1000000"));
    fetch("--where", "id % 100 = 7", "--memory", "400MB").succeeds();
    assertPulled("id, t0, t19", "id % 100 = 7");
  }

  @Test
  void filesThatUnpackFarStayWithinTheScratchBound() {
    byte[] packed = CsvTest.gzip("id,note\n" + "1,the same words on every line\n".repeat(100_000));
    for (int i = 0; i < 40; i++) {
      service.put(null, i + ".csv.gz", packed);
    }
    long peak = 0;
    try (var tasks = new Tasks()) {
      // The bound is a quarter of --max-bytes.
      Future<Run> run =
          tasks.call(() -> fetch("--where", "id = 2", "--max-bytes", "60MB", "--threads", "2"));
      while (!Tasks.isDoneWithin(run, 5)) {
        File[] files = state().resolve("scratch").toFile().listFiles();
        peak = Math.max(peak, files == null ? 0 : Stream.of(files).mapToLong(File::length).sum());
      }
      Tasks.await(run).succeeds();
    }
    assertThat(peak).isBetween(3_000_000L, 25_000_000L);
  }
}
