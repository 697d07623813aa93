package dev.winnow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.support.Disk;
import dev.winnow.testing.Child;
import dev.winnow.testing.FakeBucket;
import dev.winnow.testing.RemoteSourceTest;
import dev.winnow.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BucketTest extends RemoteSourceTest<FakeBucket> {
  private static final Map<String, String> KEYS =
      Map.of(
          "AWS_ACCESS_KEY_ID",
          "TESTKEYID12345",
          "AWS_SECRET_ACCESS_KEY",
          "test-secret-key",
          "AWS_SESSION_TOKEN",
          "test-session-token");

  @Override
  protected FakeBucket newTree() {
    return new FakeBucket();
  }

  private Run fetchWith(Map<String, String> environment, String dataset, Object... args) {
    return run(environment, "fetch", dataset, "--out", out, "--verbose", args);
  }

  private List<String> signatures(String parameter) {
    return tree.queries.stream()
        .map(query -> query.get(parameter))
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  @Test
  void aPublicBucketSeesNoKeyAndLoadsNoLibrary() throws Exception {
    put("a.parquet", 0);
    Map<String, String> environment = new HashMap<>(KEYS);
    environment.putAll(tree.environment());
    Run run =
        Child.finish(
                Child.command(
                        environment,
                        "-Xlog:class+load",
                        "fetch",
                        "--dataset",
                        "s3://visits",
                        "--out",
                        out)
                    .start())
            .succeeds();
    assertThat(run.err())
        .contains("dev.winnow.source.s3.BucketTree")
        .doesNotContain("software.amazon");
    assertThat(signatures("X-Amz-Credential")).isEmpty();
  }

  @Test
  void keysReachNeitherAMessageNorTheState() throws IOException {
    put("a.parquet", 0);
    put("b.parquet", 10);
    tree.isPrivate = true;
    String echo =
        "<AWSAccessKeyId>TESTKEYID12345</AWSAccessKeyId><Token-0>test-session-token</Token-0>";
    tree.onFile =
        exchange ->
            exchange.getRequestURI().getPath().endsWith("b.parquet")
                && tree.send(
                    exchange,
                    403,
                    FakeBucket.error("SignatureDoesNotMatch", "Check your key.", echo));
    Run run = fetchWith(KEYS, "s3://visits").exits(3, "SignatureDoesNotMatch: Check your key.");
    assertThat(signatures("X-Amz-Security-Token")).containsExactly("test-session-token");
    String[] secrets = KEYS.values().toArray(String[]::new);
    assertThat(run.out() + run.err()).doesNotContain(secrets);
    assertThat(filesIn(state())).isNotEmpty();
    for (Path file : filesIn(state())) {
      assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(secrets);
    }
  }

  @Test
  void findsAProfileThroughAwsChainAndSaysWhenThereIsNone() throws Exception {
    put("a.parquet", 0);
    tree.isPrivate = true;
    Map<String, String> environment = new HashMap<>(tree.environment());
    environment.put(
        "AWS_SHARED_CREDENTIALS_FILE",
        write("credentials", "[lab]\naws_access_key_id = LABKEY\naws_secret_access_key = secret\n")
            .toString());
    environment.put("AWS_CONFIG_FILE", write("config", "").toString());
    Object[] command = {"fetch", "--dataset", "s3://visits", "--out", out};
    Child.finish(Child.command(environment, command).start())
        .exits(4, "is not public", "AWS_PROFILE");
    environment.put("AWS_PROFILE", "lab");
    Child.finish(Child.command(environment, command).start()).succeeds();
    assertThat(signatures("X-Amz-Credential"))
        .isNotEmpty()
        .allMatch(scope -> scope.startsWith("LABKEY/"));
  }

  @Test
  void googleGetsOnlyItsOwnKeys() {
    tree.encodesKeys = false;
    put("a+b %41&.parquet", 0);
    fetchWith(KEYS, "gs://visits", "--dry-run").succeeds();
    tree.isPrivate = true;
    fetchWith(KEYS, "gs://visits").exits(4, "another provider", "HMAC");
    assertThat(signatures("X-Amz-Credential")).isEmpty();
    fetchWith(
            Map.of("AWS_ACCESS_KEY_ID", "GOOG1TEST", "AWS_SECRET_ACCESS_KEY", "secret"),
            "gs://visits")
        .succeeds();
    assertHolds(0);
  }

  @Test
  void aConfigFileNamesNoEndpointAndAcceptsNoCharges() {
    fetchWith(
            Map.of(), "s3://visits", "--config", write("a.toml", "endpoint = 'http://127.0.0.1:1'"))
        .exits(2, "no setting \"endpoint\"");
    fetchWith(Map.of(), "s3://visits", "--config", write("b.toml", "requester-pays = true"))
        .exits(2, "as the flag");
    assertThat(
            fetchWith(Map.of(), "s3://key:secret@other.invalid/a")
                .exits(2, "names no bucket")
                .err())
        .doesNotContain("secret");
  }

  @Test
  void aBucketOfTheSameNameOnAnotherServerIsAnotherSource() {
    put("a.parquet", 0);
    pull("").succeeds();
    try (var other = new FakeBucket()) {
      other.files.putAll(tree.files);
      fetchWith(other.environment(), "s3://visits").exits(5, "holds another pull");
    }
  }

  @Test
  void paysOnlyWhenAsked() {
    put("a.parquet", 0);
    tree.isPrivate = true;
    tree.onApi =
        exchange ->
            !String.valueOf(exchange.getRequestURI().getQuery())
                    .contains("x-amz-request-payer=requester")
                && tree.send(
                    exchange,
                    403,
                    FakeBucket.error(
                        "AccessDenied",
                        "Anonymous users cannot invoke requests against Requester Pays buckets.",
                        ""));
    fetchWith(KEYS, "s3://visits").exits(4, "--requester-pays");
    assertThat(signatures("X-Amz-Credential")).isEmpty();
    fetchWith(KEYS, "s3://visits", "--requester-pays").succeeds();
    assertHolds(0);
  }

  @Test
  void takesTheRegionThatTheBucketStatesAndWaitsOutSlowDown() {
    put("a.parquet", 0);
    tree.isPrivate = true;
    var listings = new AtomicInteger();
    tree.onApi =
        exchange ->
            switch (listings.getAndIncrement()) {
              case 0 ->
                  tree.send(
                      exchange,
                      301,
                      FakeBucket.error("PermanentRedirect", "Moved.", ""),
                      "x-amz-bucket-region",
                      "eu-west-1");
              case 1 ->
                  tree.send(
                      exchange,
                      503,
                      FakeBucket.error("SlowDown", "Please reduce your request rate.", ""));
              case 2 ->
                  tree.send(
                      exchange,
                      403,
                      FakeBucket.error(
                          "AccessDenied", "Denied.", "<Region>other.invalid/</Region>"));
              default -> false;
            };
    fetchWith(KEYS, "s3://visits").succeeds();
    assertThat(signatures("X-Amz-Credential"))
        .isNotEmpty()
        .allMatch(scope -> scope.contains("/eu-west-1/s3/"));
  }

  @Test
  void anObjectThatChangesAfterItsListingIsListedAgain() {
    put("a.parquet", 100);
    int listedSize = tree.files.get("a.parquet").length;
    var once = new AtomicBoolean();
    tree.onFile =
        exchange -> {
          if (!once.getAndSet(true)) {
            put("a.parquet", 200);
          }
          return false;
        };
    pull("").succeeds();
    assertThat(tree.files.get("a.parquet")).hasSize(listedSize);
    assertHolds(200);
    assertThat(pull("").succeeds().number("files_read")).isZero();
  }

  @Test
  void skipsFolderMarkersAndKeepsDownloadsInTheirFolder() {
    put("table.parquet/0", 0);
    for (String marker : List.of("table.parquet", "table.parquet/", "table.parquet_$folder$")) {
      tree.files.put(marker, new byte[0]);
    }
    assertThat(run("files", "", "--json").succeeds().json().findValuesAsString("file_name"))
        .containsExactly("table.parquet/0");
    put("table.parquet", 10);
    put("a//b", 20);
    run("download", "", "--out", out).succeeds();
    assertThat(outputFiles().stream().map(file -> Disk.relative(out, file)))
        .containsExactlyInAnyOrder("a/%/b", "table.parquet/0", "table~2.parquet");
    put("../escape", 30);
    run("download", "", "--out", out).exits(6, "only dots");
    assertThat(temp.resolve("escape")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<html>Sign in</html>",
        "<ListBucketResult></ListBucketResult>",
        "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>",
        "<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>a</NextContinuationToken></ListBucketResult>",
        "<!DOCTYPE a [<!ENTITY b"
            + " 'false'>]><ListBucketResult><IsTruncated>&b;</IsTruncated></ListBucketResult>",
        "<ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>a"
      })
  void aListingThatIsNotWholeWithdrawsNothing(String reply) {
    put("a.parquet", 0);
    pull("").succeeds();
    tree.onApi = exchange -> tree.send(exchange, 200, reply);
    fetchWith(Map.of(), "s3://visits/", "--retries", "0", "--withdrawn", "remove")
        .exits(3, "the listing of s3://visits failed");
    assertHolds(0);
  }

  @Test
  void namesAMissingBucket() {
    fetchWith(Map.of(), "s3://other").exits(2, "NoSuchBucket");
  }
}
