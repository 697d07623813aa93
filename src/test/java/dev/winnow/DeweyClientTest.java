package dev.winnow;

import static dev.winnow.testing.Service.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.source.demo.LoopbackService;
import dev.winnow.source.dewey.DatasetAddress;
import dev.winnow.testing.Child;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeweyClientTest extends PullTest {
  private static final String URL =
      "https://" + DatasetAddress.HOST + "/api/v1/external/data/prj_abc__fldr_xyz";
  private static final String CSV = "a,b\n1,2\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "prj_abc__fldr_xyz",
        " prj_abc__fldr_xyz/files ",
        URL,
        URL + "/",
        URL + "/files/",
        URL + "/files?page=2",
        URL + "/metadata",
        DatasetAddress.HOST + "/api/v1/external/data/prj_abc__fldr_xyz"
      })
  void everyPastedFormIsOneAddress(String pasted) {
    DatasetAddress address = DatasetAddress.parse(pasted);
    assertThat(address.id()).isEqualTo("prj_abc__fldr_xyz");
    assertThat(address.url()).isEqualTo(URL);
  }

  @ParameterizedTest
  @CsvSource({
    "https://" + DatasetAddress.HOST + "/external-api/v3/products/1/files, retired",
    "http://host.invalid/api/v1/external/data/x, unencrypted",
    "../secrets, not a dataset",
    "https://" + DatasetAddress.HOST + "@host.invalid/data/x, not a dataset"
  })
  void anAddressThatCannotWorkIsRefused(String pasted, String message) {
    Run.with(service.environment(), "", "info", "--dataset", pasted).exits(2, message);
  }

  @ParameterizedTest
  @CsvSource({"401, 4", "403, 4", "400, 2", "404, 2", "422, 2", "500, 3"})
  void anErrorCarriesTheServicesOwnWords(int status, int exit) {
    service.onApi = exchange -> refuse(exchange, status);
    fetch("--retries", "1").exits(exit, "refused on purpose");
  }

  @Test
  void aPullGoesOnWithoutADescription() {
    putDays(1, 1, 8);
    service.onApi =
        exchange ->
            exchange.getRequestURI().getPath().endsWith("/describe") && refuse(exchange, 500);
    fetch().exits(0, "citation are not available");
  }

  @Test
  void aMissingKeyIsNamedBeforeAnyRequest() {
    Run.winnow("info", "--dataset", service.http.url()).exits(4, "DEWEY_API_KEY");
    assertThat(service.apiRequests).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(doubles = {100_001, 1e30})
  void aListingOfTooManyPagesIsRefused(double pages) {
    service.onApi =
        exchange -> {
          boolean lists = exchange.getRequestURI().getPath().endsWith("/files");
          if (lists) {
            LoopbackService.sendJson(
                exchange,
                200,
                Map.of("download_links", List.of(), "total_files", 0, "total_pages", pages));
          }
          return lists;
        };
    command("files").exits(3, "over 100,000 pages");
  }

  @Test
  void aReplyOverTheLimitIsRefused() {
    byte[] endless = new byte[33_000_000];
    service.onApi =
        exchange -> {
          LoopbackService.send(exchange, 200, endless, 0, endless.length);
          return true;
        };
    command("info").exits(6, "limit of 32.0 MB");
  }

  @Test
  void anOlderLinkGetsTheKeyAtTheApiOnlyAndIsResolvedOnce() {
    Service.File file = putDays(1, 1, 30_000).get(0);
    var redirects = new AtomicInteger();
    service.onApi =
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          if (path.endsWith("/files")) {
            var entry =
                Map.of(
                    "link",
                    service.http.url() + "/link",
                    "file_name",
                    file.name(),
                    "partition_key",
                    file.key(),
                    "file_size_bytes",
                    file.bytes().length);
            LoopbackService.sendJson(
                exchange,
                200,
                Map.of("download_links", List.of(entry), "total_files", 1, "total_pages", 1));
          } else if (path.endsWith("/link")) {
            redirects.incrementAndGet();
            exchange
                .getResponseHeaders()
                .set("Location", service.http.linkTo(file, Instant.now().plusSeconds(600)));
            refuse(
                exchange,
                service.http.key().equals(exchange.getRequestHeaders().getFirst("X-API-Key"))
                    ? 302
                    : 401);
          }
          return path.endsWith("/files") || path.endsWith("/link");
        };
    fetch().succeeds();
    assertPulled("id", "true");
    assertThat(redirects).hasValue(1);
    assertThat(service.filesRequested).hasSizeGreaterThan(2);
  }

  private static MockWebServer serverOfOneFile() {
    var server = new MockWebServer();
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            return new MockResponse.Builder().body(CSV).build();
          }
        });
    return server;
  }

  @Test
  void theProxyVariablesAreHonoured() throws Exception {
    try (MockWebServer proxy = serverOfOneFile()) {
      proxy.start(InetAddress.getLoopbackAddress(), 0);
      Map<String, String> environment = new HashMap<>(service.environment());
      environment.put("http_proxy", "localhost:" + proxy.getPort());
      Run.with(environment, "http://data.invalid/a.csv", "fetch", "--urls", "-", "--out", out)
          .succeeds();
      assertThat(pulled("*")).containsExactly("1|2");
      assertThat(proxy.takeRequest().getRequestLine()).startsWith("GET http://data.invalid/a.csv");

      Object[] ofJava = {"-Dhttp.proxyHost=localhost", "-Dhttp.proxyPort=" + proxy.getPort()};
      Child.finish(
              Child.command(
                      Map.of(),
                      ofJava,
                      "files",
                      "--urls",
                      write("urls.txt", "http://data.invalid/b.csv"))
                  .start())
          .exits(0, "b.csv");
    }
  }

  @Test
  void httpsNeedsATrustedCertificate() throws Exception {
    HeldCertificate certificate =
        new HeldCertificate.Builder().addSubjectAlternativeName("127.0.0.1").build();
    try (MockWebServer server = serverOfOneFile()) {
      server.useHttps(
          new HandshakeCertificates.Builder()
              .heldCertificate(certificate)
              .build()
              .sslSocketFactory());
      server.start(InetAddress.getLoopbackAddress(), 0);
      Path urls = write("urls.txt", "https://127.0.0.1:" + server.getPort() + "/a.csv");
      Run.winnow("fetch", "--urls", urls, "--out", out)
          .exits(3, "cannot reach https://127.0.0.1", "SSL_CERT_FILE");
      Path other = write("other.pem", new HeldCertificate.Builder().build().certificatePem());
      Run.with(Map.of("SSL_CERT_FILE", other.toString()), "", "files", "--urls", urls)
          .exits(3, "cannot reach");
      Path pem = write("ca.pem", certificate.certificatePem());
      Run.with(Map.of("SSL_CERT_FILE", pem.toString()), "", "files", "--urls", urls).succeeds();
      Object[] trusting = {
        "-Djavax.net.ssl.trustStore=" + trustStoreOf(certificate),
        "-Djavax.net.ssl.trustStorePassword=test"
      };
      Child.finish(Child.command(Map.of(), trusting, "fetch", "--urls", urls, "--out", out).start())
          .succeeds();
      // No native provider is built for this processor, so Java's own takes over.
      Object[] withoutNative = {
        "-Dos.arch=other", "-Xlog:class+load:file=" + temp.resolve("classes")
      };
      Child.finish(
              Child.command(
                      Map.of("SSL_CERT_FILE", pem.toString()),
                      withoutNative,
                      "files",
                      "--urls",
                      urls)
                  .start())
          .succeeds();
      assertThat(temp.resolve("classes")).content().contains("sun.security.ssl.ServerHello");
      assertThat(pulled("*")).containsExactly("1|2");
    }
  }

  private Path trustStoreOf(HeldCertificate certificate)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setCertificateEntry("server", certificate.certificate());
    Path file = temp.resolve("trust.p12");
    try (OutputStream stream = Files.newOutputStream(file)) {
      store.store(stream, "test".toCharArray());
    }
    return file;
  }
}
