package dev.winnow;

import static dev.winnow.testing.Service.refuse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import dev.winnow.app.App;
import dev.winnow.app.Tuning;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.source.demo.LoopbackService;
import dev.winnow.sync.WaveSchedule;
import dev.winnow.testing.Child;
import dev.winnow.testing.Details;
import dev.winnow.testing.InstantClock;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every request has the same limits and retries, and every failure gets its own advice. */
class NetworkTest extends PullTest {
  private final AtomicInteger requests = new AtomicInteger();

  private Run fetchUrls(List<String> urls, Object... flags) {
    return Run.with(Map.of(), String.join("\n", urls), "fetch", "--urls", "-", "--out", out, flags);
  }

  private List<String> links() {
    return service.files().stream()
        .map(file -> service.http.linkTo(file, Instant.now().plusSeconds(600)))
        .toList();
  }

  /** With a clock that does not wait. Returns the notes. */
  private List<String> fetchAtOnce(SettingsBuilder request) {
    return new App(
            request.environment(service.environment()).out(out).build(),
            new Details(message -> {}),
            new Tuning(
                new InstantClock(),
                WaveSchedule.Thresholds.DEFAULT,
                0,
                Tuning.DEFAULT.splitBytes()))
        .fetch()
        .notes();
  }

  private SettingsBuilder dataset() {
    return new SettingsBuilder().dataset(service.http.url());
  }

  private static boolean askToWait(HttpExchange exchange, int seconds) throws IOException {
    exchange.getResponseHeaders().set("Retry-After", String.valueOf(seconds));
    return refuse(exchange, 429);
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 30})
  void pausesThatAddUpToMoreThanRetryForEndTheRun(int seconds) {
    putDays(1, 1, 4);
    service.onFile = exchange -> askToWait(exchange, seconds);
    assertThatThrownBy(() -> fetchAtOnce(dataset().retryFor(Duration.ofSeconds(10))))
        .hasMessageContaining("--retry-for");
    assertThat(service.filesRequested).hasSizeLessThanOrEqualTo(1 + 10 / seconds);
  }

  @Test
  void aLongPauseIsAnnounced() {
    putDays(1, 1, 4);
    service.onFile = exchange -> requests.incrementAndGet() == 1 && askToWait(exchange, 3000);
    assertThat(fetchAtOnce(dataset())).anyMatch(note -> note.contains("pause of 50 min"));
    assertPulled("id", "true");
  }

  @Test
  void aReplyThatTricklesIsAskedForAgain() {
    putDays(1, 3, 4);
    service.onFile =
        exchange -> {
          if (requests.incrementAndGet() == 3) {
            exchange.setStreams(
                null,
                new FilterOutputStream(exchange.getResponseBody()) {
                  @Override
                  public void write(byte[] bytes, int offset, int length) throws IOException {
                    for (int at = 0; at < length; at++) {
                      out.write(bytes[offset + at]);
                      out.flush();
                      LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
                    }
                  }
                });
          }
          return false;
        };
    fetch("--verbose").exits(0, "far slower");
    assertPulled("id, notes", "true");
  }

  @Test
  void aListOfUrlsKeepsToMaxConnections() {
    putDays(1, 12, 4);
    service.onFile =
        exchange -> {
          int now = requests.incrementAndGet();
          Thread.sleep(20);
          requests.decrementAndGet();
          return now > 2 && refuse(exchange, 400);
        };
    fetchUrls(links(), "--max-connections", "2").succeeds();
    assertPulled("id", "true");
  }

  @Test
  void aListOfUrlsWaitsOutASpellOfThrottling() {
    putDays(1, 1, 4);
    service.onFile = exchange -> requests.incrementAndGet() < 20 && refuse(exchange, 429);
    fetchAtOnce(new SettingsBuilder().urls(links()));
    assertPulled("id", "true");
  }

  @Test
  void oneUrlThatFailsStopsNoOtherAndCostsNoRow() {
    Service.File missing = putDays(1, 3, 4).get(1);
    Service.Fault notFound =
        exchange -> service.fileOf(exchange).equals(missing) && refuse(exchange, 404);
    service.onFile = notFound;
    fetchUrls(links()).exits(3, "HTTP 404", "Check the URL");
    assertPulled("id", "day <> '2024-01-02'");
    Run.with(Map.of(), String.join("\n", links()), "files", "--urls", "-").exits(3, "HTTP 404");

    service.onFile = exchange -> false;
    fetchUrls(links()).succeeds();
    service.onFile = notFound;
    fetchUrls(links(), "--withdrawn", "remove").exits(3, "HTTP 404");
    assertPulled("id", "true");
  }

  @Test
  void aLinkThatKeepsFailingIsRenewedBeforeTheLastRetries() {
    Service.File stuck = putDays(1, 3, 4).get(1);
    service.onFile =
        exchange ->
            service.fileOf(exchange).equals(stuck)
                && service.listings() == 1
                && refuse(exchange, 500);
    fetchAtOnce(dataset());
    assertPulled("id", "true");
  }

  @Test
  void anApiThatTakesTwelveSecondsIsWaitedFor() {
    putDays(1, 1, 4);
    service.onApi =
        exchange -> {
          Thread.sleep(12_000);
          return false;
        };
    assertThat(fetch("--verbose").succeeds().err()).doesNotContain("retrying");
    assertThat(service.apiRequests).hasSize(3);
  }

  @Test
  void aWeakEtagIsTheSameVersionAsItsStrongForm() {
    putDays(1, 1, 9_000);
    service.onFile =
        exchange -> {
          byte[] bytes = service.fileOf(exchange).bytes();
          String[] range = exchange.getRequestHeaders().getFirst("Range").split("[=-]", -1);
          exchange
              .getResponseHeaders()
              .set("ETag", requests.incrementAndGet() % 2 == 1 ? "W/\"a\"" : "\"a\"");
          exchange
              .getResponseHeaders()
              .set("Content-Range", "bytes " + range[1] + "-" + range[2] + "/" + bytes.length);
          LoopbackService.send(
              exchange, 206, bytes, Integer.parseInt(range[1]), Integer.parseInt(range[2]) + 1);
          return true;
        };
    fetch().succeeds();
    assertThat(requests).hasValueGreaterThan(1);
    assertPulled("id, notes", "true");
  }

  @Test
  void parquetThatIsStoredGzippedIsRead() throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(packed)) {
      gzip.write(Oracle.parquet(visits("2024-01-01", 9_000)));
    }
    service.put(null, "a.parquet", packed.toByteArray());
    service.onFile =
        exchange -> {
          exchange.getResponseHeaders().set("Content-Encoding", "gzip");
          return false;
        };
    fetch().succeeds();
    assertSame(pulled("*"), Oracle.rows(visits("2024-01-01", 9_000)));
  }

  @Test
  void aLoginInAUrlIsSentToItsOwnHostOnlyAndNeverShown() throws IOException {
    putDays(1, 1, 4);
    String target = links().get(0);
    service.onFile =
        exchange ->
            exchange.getRequestHeaders().containsKey("Authorization") && refuse(exchange, 400);
    service.onApi =
        exchange -> {
          exchange.getResponseHeaders().set("Location", target);
          return refuse(
              exchange,
              "Basic bWU6cEBzcw==".equals(exchange.getRequestHeaders().getFirst("Authorization"))
                  ? 302
                  : 401);
        };
    Run run =
        fetchUrls(
                List.of(service.http.url().replace("://", "://me:p%40ss@") + "/a.parquet"),
                "--verbose")
            .succeeds();
    assertPulled("id", "true");
    assertThat(run + Files.readString(state().resolve("journal"))).doesNotContain("p%40ss", "p@ss");
  }

  @Test
  void aColumnAndAnAggregationMeanDatesEvenWithoutAType() {
    putDays(1, 3, 4);
    service.metadata.put("partition_type", null);
    fetch("--from", "2024-01-03").succeeds();
    assertPulled("id", "day = '2024-01-03'");
  }

  @Test
  void aNativeLibraryThatWillNotLoadSaysWhatIsNeeded() throws Exception {
    Run run =
        Child.finish(
            Child.command(
                    Map.of(), "-Dos.arch=sparc", "query", write("a.csv", "n\n1\n"), "FROM data")
                .start());
    assertThat(run.exits(2, "glibc 2.25").err()).doesNotContain("a bug");
  }
}
