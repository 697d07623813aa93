package dev.winnow;

import static dev.winnow.testing.Service.refuse;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.winnow.source.demo.LoopbackService;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server that misbehaves costs time, and never a row. */
class TransferTest extends PullTest {
  private final AtomicInteger requests = new AtomicInteger();

  private void fetchAll(Object... flags) {
    fetch(flags).succeeds();
    assertPulled("id, notes", "true");
  }

  private static String rangeOf(HttpExchange exchange) {
    return exchange.getRequestHeaders().getFirst("Range");
  }

  @Test
  void aCutReplyGoesOnFromWhereItStopped() {
    putDays(1, 1, 9_000);
    // More cuts than --retries allows, since each of them brings something.
    service.onFile = exchange -> requests.incrementAndGet() <= 5 && Service.cut(exchange);
    fetchAll("--retries", "2");
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() + 70_000);
  }

  @Test
  void anotherRangeThanWasAskedForIsNeverUsed() {
    putDays(1, 1, 9_000);
    service.onFile =
        exchange -> {
          boolean wrong = requests.incrementAndGet() % 2 == 1;
          if (wrong) {
            byte[] bytes = service.fileOf(exchange).bytes();
            exchange.getResponseHeaders().set("Content-Range", "bytes 1-4000/" + bytes.length);
            LoopbackService.send(exchange, 206, bytes, 1, 4001);
          }
          return wrong;
        };
    fetchAll();
  }

  @Test
  void aServerThatIgnoresRangesSendsEachFileOnce() {
    putDays(1, 4, 9_000);
    service.onFile = service::ignoreRange;
    fetchAll();
    assertThat(service.filesRequested).hasSize(4);
  }

  @Test
  void aServerThatStopsHonouringRangesHalfWayIsSurvived() {
    putDays(1, 1, 30_000);
    service.onFile = exchange -> requests.incrementAndGet() > 1 && service.ignoreRange(exchange);
    fetchAll();
  }

  @ParameterizedTest
  @ValueSource(strings = {"text/html", "application/octet-stream"})
  void anErrorPageWithStatus200IsNeverData(String type) {
    service.putText(null, "a.csv", "id,name\n1,one\n2,two\n");
    var failing = new AtomicInteger(Integer.MAX_VALUE);
    service.onFile =
        exchange -> {
          if (failing.getAndDecrement() <= 0) {
            return false;
          }
          byte[] page = "<h1>Sorry</h1>".getBytes(UTF_8);
          exchange.getResponseHeaders().set("Content-Type", type);
          LoopbackService.send(exchange, 200, page, 0, page.length);
          return true;
        };
    fetch("--retries", "0").exits(3, "a.csv");
    command("download", "--out", temp.resolve("whole"), "--retries", "0").exits(3, "a.csv");
    assertThat(outputFiles()).isEmpty();
    assertThat(filesIn(temp.resolve("whole"))).isEmpty();
    failing.set(1);
    fetch().succeeds();
    assertThat(pulled("*")).containsExactly("1|one", "2|two");
  }

  @Test
  void linksAreSentUnchangedAndNeverWithHead() {
    service.put(null, "no-extension", Oracle.parquet(visits("2024-01-01", 2_000)));
    List<String> seen = new CopyOnWriteArrayList<>();
    service.onFile =
        exchange -> {
          seen.add(exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawQuery());
          return exchange.getRequestMethod().equals("HEAD") && refuse(exchange, 403);
        };
    fetchAll();
    assertThat(seen)
        .allMatch(request -> request.matches("GET expires=\\d+&secret=SIG%2F%2B\\*\\w+"));
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 403, 404, 410})
  void expiredLinksAreRenewedAPageAtATime(int status) {
    putDays(1, 20, 8);
    service.onFile = exchange -> service.listings() == 1 && refuse(exchange, status);
    fetchAll();
    assertThat(service.listings()).isBetween(2L, 8L);
  }

  @Test
  void linksAreRenewedBeforeTheyExpire() {
    putDays(1, 12, 8);
    service.http.setLinkLife(Duration.ofMillis(2500));
    service.onFile =
        exchange -> {
          Thread.sleep(250);
          return false;
        };
    fetchAll("--max-connections", "1");
    assertThat(service.listings()).isGreaterThan(1);
    assertThat(service.filesRequested).hasSizeLessThan(14);
  }

  @ParameterizedTest
  @ValueSource(ints = {9_000, 9_100})
  void aFileThatIsReplacedBetweenTwoReadsIsReadAgainFromItsFooter(int rows) {
    String query = "SELECT i AS id, md5('%s' || i) AS notes FROM range(%d) t(i)";
    service.put(
        null,
        "a.parquet",
        Oracle.parquet(query.formatted("old", 9_000), ", COMPRESSION uncompressed"));
    byte[] revised = Oracle.parquet(query.formatted("new", rows), ", COMPRESSION uncompressed");
    service.onFile =
        exchange -> {
          if (requests.incrementAndGet() == 2) {
            service.put(null, "a.parquet", revised);
          }
          return false;
        };
    fetchAll();
  }

  @Test
  void retryAfterIsWaitedOut() {
    putDays(1, 1, 8);
    List<Long> times = new CopyOnWriteArrayList<>();
    service.onFile =
        exchange -> {
          times.add(System.nanoTime());
          exchange.getResponseHeaders().set("Retry-After", "1");
          return times.size() == 1 && refuse(exchange, 429);
        };
    fetchAll();
    assertThat(Duration.ofNanos(times.get(1) - times.get(0))).isGreaterThan(Duration.ofMillis(990));
  }

  @Test
  void aCrowdedServerGetsFewerConnections() {
    putDays(1, 1, 8)
        .forEach(file ->
            IntStream.range(0, 500)
                .forEach(i -> service.put(file.key(), i + ".parquet", file.bytes())));
    var refused = new AtomicInteger();
    service.onFile =
        exchange -> {
          boolean crowded = service.inFlight.get() > 6;
          Thread.sleep(15);
          return crowded && refused.incrementAndGet() > 0 && refuse(exchange, 500);
        };
    assertThat(fetch("--json").succeeds().number("rows")).isEqualTo(501 * 8);
    assertThat(refused.get()).isBetween(1, 150);
  }

  @Test
  void maxConnectionsIsNeverPassed() {
    putDays(1, 12, 8);
    service.onFile =
        exchange -> {
          int now = requests.incrementAndGet();
          Thread.sleep(30);
          requests.decrementAndGet();
          return now > 3 && refuse(exchange, 400);
        };
    fetchAll("--max-connections", "3");
    assertThat(service.filesRequested).hasSize(12);
  }

  @Test
  void aStalledRequestIsReplaced() {
    putDays(1, 12, 8);
    service.onFile =
        exchange -> {
          if (requests.incrementAndGet() == 10) {
            new CountDownLatch(1).await();
          }
          return false;
        };
    fetchAll("--max-connections", "1");
    assertThat(service.filesRequested).hasSize(13);
  }

  @Test
  void aSlowTransferThatMovesIsLeftAlone() {
    putDays(1, 12, 8);
    service.onFile =
        exchange -> {
          if (requests.incrementAndGet() == 10) {
            exchange.setStreams(
                null,
                new FilterOutputStream(exchange.getResponseBody()) {
                  @Override
                  public void write(byte[] bytes, int offset, int length) throws IOException {
                    for (int at = 0, step = length / 8 + 1; at < length; at += step) {
                      out.write(bytes, offset + at, Math.min(step, length - at));
                      out.flush();
                      LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
                    }
                  }
                });
          }
          return false;
        };
    fetchAll("--max-connections", "1");
    assertThat(service.filesRequested).hasSize(12);
  }

  @Test
  void aListingThatShiftsBetweenPagesLosesAndDoublesNothing() {
    List<Service.File> files = putDays(1, 9, 8);
    service.http.setPageSize(2);
    service.onApi =
        exchange -> {
          if (exchange.getRequestURI().toString().contains("page=2")
              && requests.incrementAndGet() == 1) {
            service.remove(files.get(0));
          }
          return false;
        };
    fetchAll();
  }

  @Test
  void aListingInAnotherOrderEveryTimeIsPooledUntilItIsWhole() {
    putDays(1, 6, 8);
    service.http.setPageSize(3);
    var random = new Random(5);
    service.order =
        files -> {
          List<Service.File> shuffled = new ArrayList<>(files);
          Collections.rotate(shuffled, random.nextInt(6));
          return shuffled;
        };
    fetchAll();
  }

  @Test
  void aListingThatNeverAddsUpIsIncomplete() {
    putDays(1, 1, 8);
    service.onApi =
        exchange -> {
          boolean listing = exchange.getRequestURI().getPath().endsWith("/files");
          if (listing) {
            LoopbackService.sendJson(
                exchange,
                200,
                Map.of("download_links", List.of(), "total_files", 1, "total_pages", 1));
          }
          return listing;
        };
    fetch().exits(3, "never added up");
  }

  @Test
  void aServersNamesNeverBecomePaths() {
    byte[] bytes = Oracle.parquet(visits("2024-01-01", 8));
    service.put("../..", "../../x.parquet", bytes);
    service.put("CON", "CON", bytes);
    out = temp.resolve("deep/down/out");
    fetch().succeeds();
    command("download", "--out", temp.resolve("deep/down/whole")).succeeds();
    assertThat(filesIn(temp)).allMatch(file -> file.startsWith(temp.resolve("deep/down")));
    assertThat(pulled("DISTINCT partition_key")).containsExactly("../..", "CON");
    assertThat(filesIn(temp.resolve("deep/down/whole")))
        .extracting(file -> file.getFileName().toString())
        .containsExactly("%2E.%2F..%2Fx.parquet", "%43ON");
  }

  @Test
  void aFileThatKeepsFailingIsNamedAndDoesNotStopTheOthers() {
    Service.File broken = putDays(1, 5, 8).get(0);
    service.onFile = exchange -> service.fileOf(exchange).equals(broken) && refuse(exchange, 500);
    for (int run = 0; run < 2; run++) {
      fetch("--retries", "2").exits(3, "2024-01-01/data.snappy.parquet", "HTTP 500");
      assertPulled("id", "day > '2024-01-01'");
      verify().exits(3, "incomplete");
    }
    service.onFile = exchange -> false;
    service.resetCounters();
    fetchAll();
    assertThat(service.distinctFilesRequested()).containsExactly(broken.toString());
  }

  @Test
  void anOutageIsWaitedOutForAsLongAsRetryForSays() {
    putDays(1, 8, 8);
    var downUntil = new AtomicLong(Long.MAX_VALUE);
    service.onFile =
        exchange ->
            requests.incrementAndGet() > 3
                && System.nanoTime() < downUntil.get()
                && refuse(exchange, 503);
    fetch("--retries", "1", "--retry-for", "1s", "--max-connections", "2").exits(3, "--retry-for");
    downUntil.set(System.nanoTime() + Duration.ofSeconds(2).toNanos());
    fetch("--retries", "1").exits(0, "is not answering");
    assertPulled("id", "true");
  }

  @Test
  void connectionsThatAreDroppedWithoutAReplyAreRetried() {
    putDays(1, 1, 8);
    service.onFile =
        exchange -> {
          if (requests.incrementAndGet() <= 4) {
            throw new IOException("dropped on purpose");
          }
          return false;
        };
    fetchAll();
  }

  @Test
  void anAddressThatNeverAnsweredIsNotWaitedFor() {
    service.close();
    fetch().exits(3, "cannot reach http://127.0.0.1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cut", "footer", "pages"})
  void aDamagedFileIsNamedAndTheOthersAreKept(String damage) {
    byte[] bytes = putDays(1, 3, 400).get(1).bytes().clone();
    switch (damage) {
      case "cut" -> bytes = Arrays.copyOf(bytes, bytes.length / 2);
      case "footer" -> Arrays.fill(bytes, bytes.length - 300, bytes.length - 8, (byte) 0xFF);
      default -> Arrays.fill(bytes, 4, 3000, (byte) 0xFF);
    }
    service.put("2024-01-02", "data.snappy.parquet", bytes);
    fetch().exits(6, "2024-01-02/data.snappy.parquet");
    assertThat(pulled("DISTINCT day")).containsExactly("2024-01-01", "2024-01-03");
  }

  @Test
  void maxBytesStopsAtTheCapAndTheNextRunsGoOn() {
    putDays(1, 6, 9_000);
    long cap = service.bytesStored() * 2 / 5;
    int runs = 1;
    for (Run run = fetch("--max-bytes", cap); run.exit() != 0; run = fetch("--max-bytes", cap)) {
      run.exits(3, "--max-bytes");
      assertThat(service.bytesServed.getAndSet(0)).isLessThanOrEqualTo(cap);
      assertThat(++runs).isLessThan(6);
    }
    assertThat(runs).isGreaterThan(2);
    assertPulled("id", "true");
  }

  @Test
  void noSecretReachesAnyOutputOrFileEvenIfTheServerEchoesIt() throws IOException {
    putDays(1, 3, 8);
    var echo = new AtomicBoolean(true);
    Service.Fault echoing =
        exchange -> {
          String said =
              "http://x"
                  + exchange.getRequestURI()
                  + " "
                  + exchange.getRequestURI().getQuery()
                  + " "
                  + service.http.key();
          boolean answers =
              echo.get() && (rangeOf(exchange) != null || requests.incrementAndGet() == 1);
          if (answers) {
            LoopbackService.sendJson(exchange, 500, Map.of("detail", said));
          }
          return answers;
        };
    service.onFile = echoing;
    service.onApi = echoing;
    Run failed =
        fetch("--verbose", "--json", "--retries", "1", "--retry-for", "0").exits(3, "retrying");
    echo.set(false);
    var everything =
        new StringBuilder(
            failed
                + " "
                + fetch("--verbose").succeeds()
                + command("files")
                + fetch("--api-kee", service.http.key()));
    for (Path file : filesIn(temp)) {
      everything.append(new String(Files.readAllBytes(file), ISO_8859_1));
    }
    assertThat(everything).doesNotContain(service.http.key(), "SIG%2F", "SIG/");
  }
}
