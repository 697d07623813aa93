package dev.winnow;

import static dev.winnow.testing.Service.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.winnow.testing.FakeBucket;
import dev.winnow.testing.FakeHub;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.RemoteTree;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real extension, whose file the property {@code httpfs.extension} names. */
@Tag("httpfs")
class HttpfsTest {
  private static List<String> httpfs() {
    return List.of(
        "--reader",
        "httpfs",
        "--httpfs-extension",
        Objects.requireNonNull(System.getProperty("httpfs.extension"), "httpfs.extension"));
  }

  @Nested
  class Pruning extends PruningTest {
    @Override
    List<String> reader() {
      return httpfs();
    }
  }

  @Nested
  class RandomPulls extends RandomPullTest {
    @Override
    List<String> reader() {
      return httpfs();
    }
  }

  @Nested
  class Types extends TypesTest {
    @Override
    List<String> reader() {
      return httpfs();
    }
  }

  @Nested
  class Sources extends PullTest {
    @Test
    void duckDbReadsAPrivateBucket() {
      var bucket = new FakeBucket();
      bucket.isPrivate = true;
      pullFrom(bucket, Map.of("AWS_ACCESS_KEY_ID", "id", "AWS_SECRET_ACCESS_KEY", "secret"));
    }

    @Test
    void duckDbReadsAGatedDatasetWithoutItsToken() {
      var hub = new FakeHub();
      hub.gated = true;
      pullFrom(hub, Map.of("HF_TOKEN", FakeHub.TOKEN));
      assertThat(hub.tokenReachedTheCdn).isFalse();
    }

    private void pullFrom(RemoteTree tree, Map<String, String> secrets) {
      try (tree) {
        var byDuckDb = new AtomicInteger();
        tree.onFile =
            exchange ->
                String.valueOf(exchange.getRequestHeaders().getFirst("User-Agent"))
                        .contains("duckdb")
                    && byDuckDb.incrementAndGet() < 0;
        for (int k = 1; k <= 3; k++) {
          tree.files.put(
              "k=" + k + "/a b.parquet", Oracle.parquet(visits("2024-01-0" + k, 20_000)));
        }
        Map<String, String> environment = new HashMap<>(secrets);
        environment.putAll(tree.environment());
        Run.with(
                environment,
                "",
                "fetch",
                "--dataset",
                tree.address("**"),
                "--where",
                "k > 1 AND " + TENNESSEE,
                "--out",
                out,
                httpfs())
            .succeeds();
        assertThat(
                Oracle.rows("SELECT k, day, count(*) FROM " + Oracle.pulled(out) + " GROUP BY ALL"))
            .containsExactly("2|2024-01-02|5000", "3|2024-01-03|5000");
        assertThat(byDuckDb).hasPositiveValue();
      }
    }
  }

  @Nested
  class Faults extends PullTest {
    private boolean isDuckDb(HttpExchange exchange) {
      return String.valueOf(exchange.getRequestHeaders().getFirst("User-Agent")).contains("duckdb");
    }

    @Test
    void duckDbTrustsTheCertificatesOfSslCertFile() throws Exception {
      byte[] bytes = Oracle.parquet(visits("2024-01-01", 30_000));
      var byDuckDb = new AtomicInteger();
      HeldCertificate certificate =
          new HeldCertificate.Builder().addSubjectAlternativeName("127.0.0.1").build();
      try (var server = new MockWebServer()) {
        server.useHttps(
            new HandshakeCertificates.Builder()
                .heldCertificate(certificate)
                .build()
                .sslSocketFactory());
        server.setDispatcher(
            new Dispatcher() {
              @Override
              public MockResponse dispatch(RecordedRequest request) {
                byDuckDb.addAndGet(
                    String.valueOf(request.getHeaders().get("User-Agent")).contains("duckdb")
                        ? 1
                        : 0);
                String range = request.getHeaders().get("Range");
                if (range == null) {
                  return new MockResponse.Builder()
                      .setHeader("Content-Length", bytes.length)
                      .build();
                }
                int[] ends =
                    Stream.of(range.substring("bytes=".length()).split("-"))
                        .mapToInt(Integer::parseInt)
                        .toArray();
                return new MockResponse.Builder()
                    .code(206)
                    .setHeader("ETag", "1")
                    .setHeader(
                        "Content-Range", "bytes %s-%s/%s".formatted(ends[0], ends[1], bytes.length))
                    .body(new okio.Buffer().write(bytes, ends[0], ends[1] - ends[0] + 1))
                    .build();
              }
            });
        server.start(InetAddress.getLoopbackAddress(), 0);
        Path urls = write("urls.txt", "https://127.0.0.1:" + server.getPort() + "/a.parquet");
        Run.with(
                Map.of("SSL_CERT_FILE", write("ca.pem", certificate.certificatePem()).toString()),
                "",
                "fetch",
                httpfs(),
                "--urls",
                urls,
                "--select",
                "id",
                "--retries",
                "0",
                "--out",
                out)
            .succeeds();
      }
      assertThat(pulled("count(*)")).containsExactly("30000");
      assertThat(byDuckDb).hasPositiveValue();
    }

    @Test
    void duckDbReadsOnlyTheNeededColumnsAndTheRerunNothing() {
      putDays(1, 4, 30_000);
      var byDuckDb = new AtomicInteger();
      service.onFile = exchange -> isDuckDb(exchange) && byDuckDb.incrementAndGet() < 0;
      fetch(httpfs(), "--select", "id, city", "--where", TENNESSEE, "--partition-by", "city")
          .succeeds();
      assertPulled("id, city", TENNESSEE);
      assertThat(byDuckDb).hasValueGreaterThan(4);
      assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() / 4);
      assertThat(
              fetch(
                      "--select",
                      "id, city",
                      "--where",
                      TENNESSEE,
                      "--partition-by",
                      "city",
                      "--json")
                  .succeeds()
                  .number("files_read"))
          .isZero();
    }

    @Test
    void aBatchWhoseLinksExpiredIsRepeatedWithFreshOnes() {
      putDays(1, 4, 9_000);
      var expired = new AtomicInteger();
      service.onFile =
          exchange ->
              service.listings() == 1
                  && (isDuckDb(exchange) || expired.get() > 0)
                  && expired.incrementAndGet() > 0
                  && refuse(exchange, 403);
      Run run = fetch(httpfs(), "--verbose").exits(0, "fresh links");
      assertPulled("id, notes", "true");
      assertThat(run.err()).doesNotContain("SIG");
    }

    @Test
    void aFileThatDuckDbCannotGetIsNamedWithoutItsLink() {
      Service.File broken = putDays(1, 3, 9_000).get(1);
      service.onFile =
          exchange ->
              isDuckDb(exchange)
                  && service.fileOf(exchange).equals(broken)
                  && refuse(exchange, 404);
      assertThat(fetch(httpfs(), "--retries", "1").exits(3, broken.toString()).err())
          .doesNotContain("SIG");
      assertPulled("id", "day <> '2024-01-02'");
    }

    @Test
    void aRefusedHeadHasNoEffect() {
      putDays(1, 2, 9_000);
      service.onFile =
          exchange -> exchange.getRequestMethod().equals("HEAD") && refuse(exchange, 403);
      fetch(httpfs()).succeeds();
      assertPulled("id", "true");
    }
  }
}
