package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.PullTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest extends PullTest {
  /** A row for every day from the first up to, but without, the end. */
  private static String days(String first, String end, String day) {
    return "SELECT %s AS day, epoch(d)::BIGINT AS seconds FROM range(TIMESTAMP '%s 23:59:59', TIMESTAMP '%s', INTERVAL 1 DAY) t(d)"
        .formatted(day, first, end);
  }

  private void putMonths(String day) {
    service.putParquet("2023-12", "a", days("2023-12-01", "2024-01-01", day));
    service.putParquet("2024-01", "a", days("2024-01-01", "2024-02-01", day));
    service.putParquet("2024-02", "a", days("2024-02-01", "2024-03-01", day));
    service.putParquet("2024-03", "a", days("2024-03-01", "2024-04-01", day));
  }

  private String extent() {
    return pulled("min(to_timestamp(seconds)::DATE), max(to_timestamp(seconds)::DATE), count(*)")
        .get(0);
  }

  @ParameterizedTest
  @CsvSource({
    "2024-01-05, 2024-01-07, 2024-01-05|2024-01-07|3",
    "2024-1-5, 2024/02/01, 2024-01-05|2024-02-01|28",
    "20240101, 20240101, 2024-01-01|2024-01-01|1",
    "2024-01, 2024-02, 2024-01-01|2024-02-29|60",
    "2024, 2024, 2024-01-01|2024-03-31|91"
  })
  void bothEndsAreIncludedInEverySpellingAndMonthsAreTrimmed(
      String from, String to, String expected) {
    putMonths("d");
    fetch("--from", from, "--to", to).succeeds();
    assertThat(extent()).isEqualTo(expected);
    assertThat(service.distinctFilesRequested()).noneMatch(file -> file.startsWith("2023"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "d::DATE",
        "d::TIMESTAMPTZ",
        "d::TIMESTAMP_NS",
        "d::VARCHAR",
        "strftime(d, '%Y-%m-%dT10:00:00-08:00')"
      })
  void trimsByAPartitionColumnOfAnyDateType(String day) {
    putMonths(day);
    fetch("--from", "2024-03-30").succeeds();
    assertThat(extent()).isEqualTo("2024-03-30|2024-03-31|2");
  }

  @ParameterizedTest
  @CsvSource({
    "01/02/2024, ambiguous",
    "2024-02-30, not a date",
    "yesterday, not a date",
    "2025, before --from"
  })
  void aDateThatIsNotClearIsRefused(String from, String message) {
    fetch("--from", from, "--to", "2024").exits(2, message);
  }

  @Test
  void yearlyKeysAreNotLostAtTheEdges() {
    service.putParquet("2023", "a", days("2023-01-01", "2024-01-01", "d"));
    service.putParquet("2024", "a", days("2024-01-01", "2025-01-01", "d"));
    fetch("--from", "2024-06-10", "--to", "2024-06-11").succeeds();
    assertThat(extent()).isEqualTo("2024-06-10|2024-06-11|2");
    assertThat(outputFolders()).containsExactly("partition_key=2024");
  }

  @Test
  void aWeekThatStartsBeforeTheRangeGivesItsLaterDays() {
    service.putParquet("2024-01-01", "a", days("2024-01-01", "2024-01-08", "d"));
    service.putParquet("2024-01-08", "a", days("2024-01-08", "2024-01-15", "d"));
    fetch("--from", "2024-01-06", "--to", "2024-01-09").succeeds();
    assertThat(extent()).isEqualTo("2024-01-06|2024-01-09|4");
  }

  @ParameterizedTest
  @CsvSource({"2024-01-01, 2024-01-08, week", "2024-01, 2024-02, month"})
  void saysWhenAPeriodDatedItsFirstDayIsLeftOut(String first, String second, String period) {
    for (String key : List.of(first, second)) {
      service.putParquet(key, "a", "SELECT DATE '" + (key + "-01").substring(0, 10) + "' AS day");
    }
    fetch("--from", "2024-01-03")
        .exits(0, "inside the " + period + " that starts on 2024-01-01", "left out");
    assertThat(pulled("count(*)")).containsExactly("1");
  }

  @Test
  void withoutThePartitionColumnThePartitionIsKeptWholeAndThatIsSaid() {
    service.metadata.put("partition_column", "ELSEWHERE");
    putMonths("d");
    fetch("--from", "2024-03-30").exits(0, "partition 2024-03", "kept whole");
    assertThat(extent()).isEqualTo("2024-03-01|2024-03-31|31");
    assertThat(fetch("--from", "2024-03-02", "--json").succeeds().number("files_read")).isZero();
  }

  @Test
  void aRangeWithoutDatePartitionsNeedsADateColumn() {
    service.putParquet(null, "a", days("2024-01-01", "2024-03-01", "d"));
    fetch("--from", "2024-02-01").exits(2, "--date-column");
    assertThat(service.filesRequested).isEmpty();
    fetch("--from", "2024-02-01", "--date-column", "seconds").exits(2, "to_timestamp(seconds)");
    fetch("--from", "2024-02-01", "--to", "2024-02-03", "--date-column", "to_timestamp(seconds)")
        .succeeds();
    assertThat(extent()).isEqualTo("2024-02-01|2024-02-03|3");
    fetch("--from", "2024-02-10", "--to", "2024-02-10", "--date-column", "to_timestamp(seconds)")
        .succeeds();
    assertThat(extent()).isEqualTo("2024-02-01|2024-02-10|4");
  }

  @Test
  void aDateColumnFindsItsRowsInTheNeighbouringPartition() {
    putMonths("d");
    fetch("--from", "2024-02-01", "--to", "2024-02-01", "--date-column", "day + INTERVAL 6 HOUR")
        .succeeds();
    assertThat(extent()).isEqualTo("2024-01-31|2024-01-31|1");
  }

  @Test
  void aRangeWithoutFilesGivesTheColumnsAndSaysWhatThereIs() {
    putDays(1, 2, 8);
    fetch("--from", "2025").exits(0, "no files are in this range", "2024-01-01 to 2024-01-02");
    assertThat(pulled("count(city)")).containsExactly("0");
  }

  @Test
  void deweysOwnFlagsTakeDatesOrCategories() {
    putMonths("d");
    fetch("--partition-key-after", "2024-01-01", "--partition-key-before", "2024-01-31").succeeds();
    assertThat(extent()).isEqualTo("2024-01-01|2024-01-31|31");
    service.files().forEach(service::remove);
    List.of("AL", "TN", "TX", "WY")
        .forEach(key -> service.putParquet(key, "a", "SELECT '" + key + "' AS region"));
    out = temp.resolve("regions");
    fetch("--partition-key-after", "TN", "--partition-key-before", "TX").succeeds();
    fetch("--partition-key-before", "AL").succeeds();
    assertThat(pulled("region")).containsExactly("AL", "TN", "TX");
  }
}
