package dev.winnow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.app.App;
import dev.winnow.app.Listener;
import dev.winnow.app.Tuning;
import dev.winnow.model.ScanProgress;
import dev.winnow.options.Settings;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.support.Clock;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** A real server, which checks signatures, their expiry and their region. */
@Tag("downstream")
class MinioTest extends PullTest {
  private static final String REGION = "us-west-2";
  private static final Map<String, String> KEYS =
      Map.of("AWS_ACCESS_KEY_ID", "testkey", "AWS_SECRET_ACCESS_KEY", "testsecret");
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir static Path storage;
  private static Process server;
  private static String endpoint;

  @BeforeAll
  @Timeout(60)
  static void startServer() throws Exception {
    String address;
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + free.getLocalPort();
    }
    endpoint = "http://" + address;
    var builder =
        new ProcessBuilder(
            Run.flatten(
                Path.of(System.getProperty("downstream.bin"), "minio"),
                "server",
                storage.resolve("data"),
                "--address",
                address,
                "--certs-dir",
                storage.resolve("certs")));
    builder
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER",
                "testkey",
                "MINIO_ROOT_PASSWORD",
                "testsecret",
                "MINIO_UPDATE",
                "off",
                "MINIO_BROWSER",
                "off",
                "MINIO_CALLHOME_ENABLE",
                "off",
                "MINIO_SITE_REGION",
                REGION));
    server =
        builder.redirectErrorStream(true).redirectOutput(storage.resolve("log").toFile()).start();
    while (status("PUT", "/public", new byte[0]) != 200) {
      assertThat(server.isAlive()).as(Files.readString(storage.resolve("log"))).isTrue();
      Thread.sleep(100);
    }
    String policy =
        """
        {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": "*",
          "Action": ["s3:GetObject", "s3:ListBucket"], "Resource": ["arn:aws:s3:::public", "arn:aws:s3:::public/*"]}]}
        """;
    assertThat(status("PUT", "/public?policy=", policy.getBytes(UTF_8))).isEqualTo(204);
    assertThat(status("PUT", "/private", new byte[0])).isEqualTo(200);
  }

  @AfterAll
  static void stopServer() throws InterruptedException {
    server.destroyForcibly().waitFor();
  }

  /** Zero if the server does not answer. */
  private static int status(String method, String target, byte[] body) {
    SdkHttpRequest unsigned =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.fromValue(method))
            .uri(URI.create(endpoint + target))
            .build();
    SdkHttpRequest signed =
        AwsV4HttpSigner.create()
            .sign(signing ->
                signing
                    .identity(AwsBasicCredentials.create("testkey", "testsecret"))
                    .request(unsigned)
                    .payload(() -> new ByteArrayInputStream(body))
                    .putProperty(AwsV4FamilyHttpSigner.SERVICE_SIGNING_NAME, "s3")
                    .putProperty(AwsV4HttpSigner.REGION_NAME, REGION)
                    .putProperty(AwsV4FamilyHttpSigner.DOUBLE_URL_ENCODE, false))
            .request();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(signed.getUri())
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
    signed.forEachHeader((name, values) -> {
      if (!name.equalsIgnoreCase("Host")) {
        request.header(name, values.get(0));
      }
    });
    return status(request.build());
  }

  private static int status(HttpRequest request) {
    try {
      return CLIENT.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    } catch (IOException | InterruptedException notYetUp) {
      return 0;
    }
  }

  private static void put(String path, byte[] bytes) {
    assertThat(status("PUT", "/" + SdkHttpUtils.urlEncodeIgnoreSlashes(path), bytes))
        .as(path)
        .isEqualTo(200);
  }

  private static void putId(String path, int id) {
    put(path, ("id\n" + id + "\n").getBytes(UTF_8));
  }

  private static Map<String, String> environment(Map<String, String> more) {
    Map<String, String> environment = new HashMap<>(KEYS);
    environment.put("AWS_ENDPOINT_URL", endpoint);
    environment.putAll(more);
    return environment;
  }

  private Run pull(Map<String, String> more, String path, Object... args) {
    return Run.with(
        environment(more), "", "fetch", "--dataset", "s3://" + path, "--out", out, "--json", args);
  }

  @ParameterizedTest
  @ValueSource(strings = {"public", "private"})
  void awkwardKeys(String bucket) {
    List<String> names =
        List.of(
            "a b", "a+b", "a%20b", "a&b;c", "é東", "a#b", "a'b(c)!", "a?b", "a~b.", "a*b", "a[1]",
            "a:b@c,$");
    names.forEach(
        name -> putId(bucket + "/awk ward+/" + name + "/" + name + ".csv", names.indexOf(name)));
    put(bucket + "/awk ward+/marker/", new byte[0]);
    pull(Map.of(), bucket + "/awk ward+").succeeds();
    assertThat(pulled("id")).isEqualTo(Oracle.rows("FROM range(" + names.size() + ")"));
  }

  @Test
  @Timeout(300)
  void thousandsOfObjectsOverSeveralPages() {
    byte[] same = Oracle.parquet("SELECT 1 AS id");
    IntStream.range(0, 2500)
        .parallel()
        .forEach(i -> put("private/many/n=" + i + "/0.parquet", same));
    IntStream.range(0, 2500)
        .parallel()
        .forEach(
            i -> assertThat(status("PUT", "/public/many/" + i + ".parquet", same)).isEqualTo(200));
    assertThat(pull(Map.of(), "public/many/*.parquet").succeeds().number("rows")).isEqualTo(2500);
    Run some =
        pull(Map.of(), "private/many/**", "--where", "n % 1000 = 499", "--overwrite").succeeds();
    assertThat(pulled("n")).containsExactlyInAnyOrder("499", "1499", "2499");
    assertThat(some.number("requests")).isLessThan(20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"public", "private"})
  void aRevisedObjectReplacesItsRows(String bucket) {
    putId(bucket + "/revised/a.csv", 1);
    putId(bucket + "/revised/b.csv", 2);
    pull(Map.of(), bucket + "/revised").succeeds();
    putId(bucket + "/revised/a.csv", 3);
    assertThat(pull(Map.of(), bucket + "/revised").succeeds().number("files_revised")).isEqualTo(1);
    assertThat(pulled("id")).containsExactly("2", "3");
  }

  @Test
  void theWrongRegionIsPutRightAndWrongKeysMatterOnlyWhereTheyAreNeeded() {
    putId("public/keys/a.csv", 1);
    putId("private/keys/a.csv", 2);
    Map<String, String> stale = Map.of("AWS_SECRET_ACCESS_KEY", "anothersecret");
    pull(stale, "public/keys", "--dry-run").succeeds();
    assertThat(pull(stale, "private/keys").exits(4).out())
        .contains("SignatureDoesNotMatch")
        .doesNotContain("testkey", "anothersecret");
    pull(Map.of("AWS_REGION", "eu-central-1"), "private/keys").succeeds();
    assertThat(pulled("id")).containsExactly("2");
  }

  /** By a clock that is nearly six hours slow, a signature has seconds left as it is made. */
  @Test
  void anExpiredSignatureIsMadeAgain() {
    put("private/expiry/a.parquet", Oracle.parquet(visits("2024-01-01", 20_000)));
    Clock slow =
        new Clock() {
          @Override
          public Instant now() {
            return Instant.now().minus(Duration.ofHours(6)).plusSeconds(4);
          }

          @Override
          public void sleep(long millis) {
            Clock.SYSTEM.sleep(millis);
          }
        };
    var tuning = new Tuning(slow, Tuning.DEFAULT.waves(), 0, Tuning.DEFAULT.splitBytes());
    Settings settings =
        new SettingsBuilder()
            .dataset("s3://private/expiry")
            .out(out)
            .environment(environment(Map.of()))
            .build();
    var waited = new AtomicBoolean();
    Listener pausesAfterTheFooter =
        new Listener() {
          @Override
          public void notice(String message) {}

          @Override
          public void progress(ScanProgress progress) {}

          @Override
          public void detail(String message) {
            if (message.startsWith("the source has") && !waited.getAndSet(true)) {
              HttpRequest later =
                  HttpRequest.newBuilder(
                          URI.create(new App(settings, this, tuning).files(true).get(0).link()))
                      .build();
              assertThat(status(later)).isEqualTo(200);
              while (status(later) != 403) {
                Clock.SYSTEM.sleep(200);
              }
            }
          }
        };
    assertThat(new App(settings, pausesAfterTheFooter, tuning).fetch().rows()).isEqualTo(20_000);
    assertThat(waited).isTrue();
  }
}
