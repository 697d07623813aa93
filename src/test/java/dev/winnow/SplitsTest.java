package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.app.App;
import dev.winnow.app.Pull;
import dev.winnow.app.Tuning;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Failure;
import dev.winnow.sync.WaveSchedule;
import dev.winnow.testing.Details;
import dev.winnow.testing.InstantClock;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PagedFile;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.RandomFiles;
import dev.winnow.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;

/** Files that are read in several splits. */
class SplitsTest extends PullTest {
  private static final int GROUPS = 20;
  private static final String OPTIONS = ", ROW_GROUP_SIZE 2048, COMPRESSION uncompressed";
  private static final byte[] LARGE = Oracle.parquet(visits("2024-01-01", GROUPS * 2048), OPTIONS);

  /** Each row group is a split. */
  private static final Tuning TUNING =
      new Tuning(new InstantClock(), WaveSchedule.Thresholds.DEFAULT, 0, 1);

  private SettingsBuilder request() {
    return new SettingsBuilder()
        .environment(service.environment())
        .dataset(service.http.url())
        .out(out)
        .partitionBy(List.of("city"))
        .retries(0)
        .maxConnections(2);
  }

  private static Pull.Report run(SettingsBuilder request) {
    return new App(request.build(), new Details(message -> {}), TUNING).fetch();
  }

  /** Fails the ranges of the file's third quarter, and so stops with the first half staged. */
  private void interrupt(SettingsBuilder request) {
    var staged = new CountDownLatch(GROUPS / 2);
    service.onFile =
        exchange -> {
          long start =
              Long.parseLong(
                  exchange.getRequestHeaders().getFirst("Range").replaceAll("bytes=|-.*", ""));
          if (start < LARGE.length * 0.49 || start > LARGE.length * 0.98) {
            return false;
          }
          staged.await(20, TimeUnit.SECONDS);
          return Service.refuse(exchange, 404);
        };
    var listener =
        new Details(message -> {
          if (message.startsWith("staged ")) {
            IntStream.range(0, Integer.parseInt(message.replaceAll(".* of | files?", "")))
                .forEach(i -> staged.countDown());
          }
        });
    assertThatThrownBy(() -> new App(request.maxConnections(32).build(), listener, TUNING).fetch())
        .isInstanceOf(Failure.class);
    assertThat(outputFiles()).as("the rows of half a file").isEmpty();
    service.onFile = exchange -> false;
    service.resetCounters();
  }

  private void assertWholeAndIntact() {
    assertPulled("id, city, notes", "true");
    verify().succeeds();
    assertThat(filesIn(state().resolve("staged"))).isEmpty();
  }

  @Test
  void aFileCountsOnceAndIsNotReadAgain() {
    service.put(null, "a.parquet", LARGE);
    assertThat(run(request()).filesRead()).isEqualTo(1);
    assertWholeAndIntact();
    assertThat(run(request()).filesRead()).isZero();
  }

  @Test
  void anInterruptedPullRepeatsOnlyTheSplitsThatWereNotStaged() {
    service.put(null, "a.parquet", LARGE);
    interrupt(request());
    run(request());
    assertThat(service.bytesServed.get()).isLessThan(LARGE.length * 55L / 100);
    assertWholeAndIntact();
  }

  @Test
  void theSplitsOfAnOlderVersionAreDropped() {
    service.put(null, "a.parquet", LARGE);
    interrupt(request());
    service.put(null, "a.parquet", Oracle.parquet(visits("2024-01-02", GROUPS * 2048), OPTIONS));
    run(request());
    assertWholeAndIntact();
  }

  @Test
  void aVersionThatTheListingDoesNotTellApartIsKnownByItsFooter() {
    byte[] bytes = LARGE.clone();
    byte[] revised =
        Oracle.parquet(
            "SELECT * REPLACE (id + 1 AS id) FROM (" + visits("2024-01-01", GROUPS * 2048) + ")",
            OPTIONS);
    assertThat(revised).hasSameSizeAs(bytes);
    service.put(null, "a.parquet", bytes);
    interrupt(request());
    System.arraycopy(revised, 0, bytes, 0, bytes.length);
    run(request());
    assertWholeAndIntact();
  }

  @Test
  void aDamagedStagedSplitIsReadAgain() throws IOException {
    service.put(null, "a.parquet", LARGE);
    interrupt(request());
    Files.writeString(filesIn(state().resolve("staged")).get(0), "damaged");
    run(request());
    assertWholeAndIntact();
  }

  @Test
  void aShardsUnfinishedFileIsTakenOver() {
    service.put(null, "a.parquet", LARGE);
    interrupt(request().shard(0, 1));
    run(request());
    assertThat(service.bytesServed.get()).isLessThan(LARGE.length * 55L / 100);
    assertWholeAndIntact();
  }

  @Test
  void aLostOutputFileOrARevisionReplacesEverySplit() throws IOException {
    service.put(null, "a.parquet", LARGE);
    run(request());
    Files.delete(outputFiles().get(0));
    run(request());
    assertWholeAndIntact();
    service.put(null, "a.parquet", Oracle.parquet(visits("2024-01-02", 3 * 2048), OPTIONS));
    run(request());
    assertWholeAndIntact();
  }

  @Test
  void aThousandRowGroupsCostRequestsOnlyWhereRowsAreWanted() {
    var file =
        new PagedFile()
            .required("id", Type.INT64, 0, row -> (long) row)
            .required("pad", Type.BYTE_ARRAY, 0, RandomFiles::padding);
    file.groupRows = 50;
    file.editFooter =
        footer ->
            IntStream.range(0, 1000)
                .forEach(group ->
                    footer
                        .row_groups
                        .get(group)
                        .columns
                        .get(0)
                        .meta_data
                        .setStatistics(
                            new org.apache.parquet.format.Statistics()
                                .setMin_value(PagedFile.bytesOf(group * 50L))
                                .setMax_value(PagedFile.bytesOf(group * 50L + 49))));
    service.put(null, "a.parquet", file.write(50_000));
    fetch("--where", "id IN (7, 25007)").succeeds();
    assertPulled("*", "id IN (7, 25007)");
    assertThat(service.filesRequested).hasSizeLessThanOrEqualTo(6);
  }
}
