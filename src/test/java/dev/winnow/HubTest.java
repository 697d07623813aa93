package dev.winnow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.FakeBucket;
import dev.winnow.testing.FakeHub;
import dev.winnow.testing.RemoteSourceTest;
import dev.winnow.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HubTest extends RemoteSourceTest<FakeHub> {
  private static final String DATASET = "hf://datasets/lab/visits";

  @Override
  protected FakeHub newTree() {
    return new FakeHub();
  }

  @AfterEach
  void theTokenStaysWithTheHub() throws IOException {
    assertThat(tree.tokenReachedTheCdn).isFalse();
    for (Path file : filesIn(state())) {
      assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(FakeHub.TOKEN, "Expires=");
    }
  }

  private Run fetchWith(Map<String, String> environment, String dataset, Object... args) {
    return run(environment, "fetch", dataset, "--out", out, args);
  }

  @Test
  void resolvesEachFileOnceAndRecordsTheCommit() {
    putLarge("a.parquet", 1);
    putLarge("b.parquet", 2);
    pull("*", "--select", "id, notes", "--where", "id % 10000 = 1").succeeds();
    assertThat(tree.resolves).containsExactlyInAnyOrder("a.parquet", "b.parquet");
    assertThat(tree.filesRequested).hasSizeGreaterThan(3);
    assertThat(Run.winnow("verify", out, "--json").out()).contains(tree.commit());
  }

  @ParameterizedTest
  @CsvSource({
    "HF_TOKEN,",
    "HF_TOKEN_PATH, .",
    "HF_HOME, token",
    "XDG_CACHE_HOME, huggingface/token",
    "HOME, .cache/huggingface/token"
  })
  void findsTheTokenWhereTheHubsToolsKeepIt(String variable, String below) {
    tree.gated = true;
    put("a.parquet", 0);
    tree.files.put("b.csv", "id\n10\n11\n12\n13\n14\n15\n16\n17\n18\n19\n".getBytes(UTF_8));
    if (below != null) {
      write(below.equals(".") ? "place" : "place/" + below, FakeHub.TOKEN + "\n");
    }
    Run run =
        fetchWith(
                Map.of(variable, below == null ? FakeHub.TOKEN : temp.resolve("place").toString()),
                DATASET,
                "--verbose")
            .succeeds();
    assertHolds(0, 10);
    assertThat(run.out() + run.err()).doesNotContain(FakeHub.TOKEN);
  }

  @Test
  void namesTheCureForEachRefusal() {
    put("a.parquet", 0);
    tree.gated = true;
    fetchWith(Map.of(), DATASET).exits(4, "gated", "HF_TOKEN");
    fetchWith(Map.of("HF_TOKEN", "hf_another"), DATASET)
        .exits(4, "Accept its terms at " + tree.origin + "/datasets/lab/visits");
    fetchWith(Map.of(), "hf://datasets/lab/other").exits(4, "does not exist or is private");
    fetchWith(Map.of(), DATASET + "@v9").exits(2, "no revision \"v9\"");
    fetchWith(Map.of(), "hf://lab/visits").exits(2, "hf://datasets/OWNER/NAME");
    tree.onApi =
        exchange -> tree.send(exchange, 401, "{\"error\": \"bad token " + FakeHub.TOKEN + "\"}");
    assertThat(fetchWith(Map.of("HF_TOKEN", FakeHub.TOKEN), DATASET).exits(4, "bad token").err())
        .doesNotContain(FakeHub.TOKEN);
  }

  @Test
  void aNextPageOnAnotherHostGetsNoToken() throws IOException {
    try (var other = new FakeBucket()) {
      List<Object> seen = new CopyOnWriteArrayList<>();
      other.onApi =
          exchange ->
              seen.add(exchange.getRequestHeaders().containsKey("Authorization"))
                  && other.send(exchange, 200, "[]");
      tree.onApi =
          exchange ->
              exchange.getRequestURI().getPath().contains("/tree/")
                  && tree.send(
                      exchange,
                      200,
                      "[]",
                      "Link",
                      "<" + other.origin + "/?list-type=2>; rel=\"next\"");
      fetchWith(Map.of("HF_TOKEN", FakeHub.TOKEN), DATASET).exits(2, "no file matches");
      assertThat(seen).containsOnly(false);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "v1.0, v1.0",
    "refs/pr/7, refs/pr/7",
    "~parquet, refs/convert/parquet",
    "refs%2Fconvert%2Fparquet, refs/convert/parquet"
  })
  void takesARevision(String typed, String known) {
    tree.revisions.clear();
    tree.revisions.add(known);
    put("default/train/0000.parquet", 0);
    fetchWith(Map.of(), DATASET + "@" + typed + "/default/train/*").succeeds();
    assertHolds(0);
  }

  @Test
  void refusesAPartialConversion() {
    tree.revisions.add("refs/convert/parquet");
    put("default/partial-train/0000.parquet", 0);
    fetchWith(Map.of(), DATASET + "@~parquet/**")
        .exits(2, "first 5 GB", "--dataset " + DATASET + "`");
    fetchWith(Map.of(), DATASET + "@" + tree.commit()).exits(2, "first 5 GB");
    fetchWith(Map.of(), DATASET + "@~parquet/default/train/*").exits(2, "partial-SPLIT");
    assertThat(tree.filesRequested).isEmpty();
  }

  @Test
  void waitsForTheQuotaInPlaceOfRunningIntoIt() {
    IntStream.range(0, 20).forEach(i -> put(i + ".parquet", 10 * i));
    tree.resolvesAWindow = 8;
    Run run = pull("*").succeeds();
    assertThat(run.number("rows")).isEqualTo(200);
    assertThat(run.json().path("notes").toString()).contains("quota");
    assertThat(tree.refusals).hasValue(0);
  }

  @Test
  void aPauseBeyondRetryForEndsTheRun() {
    put("a.parquet", 0);
    tree.onApi =
        exchange ->
            exchange.getRequestURI().getPath().contains("/resolve/")
                && tree.send(exchange, 429, "{}", "RateLimit", "\"resolvers\";r=0;t=290");
    fetchWith(Map.of(), DATASET, "--retry-for", "1m").exits(3, "quota", "--retry-for");
    assertThat(tree.refusals).hasValue(1);
  }

  @Test
  void aLinkIsResolvedAgainWhenItIsRefused() {
    putLarge("a.parquet", 1);
    tree.onFile = exchange -> tree.generation.compareAndSet(0, 1) && tree.filesRequested.isEmpty();
    assertThat(pull("*", "--select", "notes").succeeds().number("rows")).isEqualTo(20_000);
    assertThat(tree.resolves).hasSize(2);
  }

  @Test
  void manyFoldersCostFewCalls() {
    IntStream.range(0, 40)
        .forEach(
            i -> tree.files.put("data/" + i + "/train/0.csv", ("id\n" + i + "\n").getBytes(UTF_8)));
    assertThat(run("files", "data/*/train/*", "--json").succeeds().json()).hasSize(40);
    assertThat(tree.listings).containsExactly("data/", "data/");
  }

  @Test
  void aHubLinkWorksInAListOfUrls() {
    putLarge("a.parquet", 1);
    tree.gated = true;
    Map<String, String> environment = Map.of("HF_ENDPOINT", tree.origin, "HF_TOKEN", FakeHub.TOKEN);
    String link = tree.origin + "/datasets/lab/visits/resolve/main/a.parquet?download=true";
    assertThat(
            Run.with(
                    environment,
                    link,
                    "fetch",
                    "--urls",
                    "-",
                    "--select",
                    "id, notes",
                    "--out",
                    out,
                    "--json")
                .succeeds()
                .number("rows"))
        .isEqualTo(20_000);
    assertThat(tree.resolves).hasSize(1);
    assertThat(tree.refusals).hasValue(0);
  }

  @Test
  void anyRedirectThatServesOnlyItsOwnRangeIsFollowedEachTime() {
    putLarge("a.parquet", 1);
    tree.onApi =
        exchange ->
            exchange.getRequestURI().getPath().equals("/short.parquet")
                && tree.send(
                    exchange, 302, "", "Location", "/datasets/lab/visits/resolve/main/a.parquet");
    Run run =
        Run.with(
            Map.of(),
            tree.origin + "/short.parquet",
            "fetch",
            "--urls",
            "-",
            "--select",
            "id, notes",
            "--out",
            out,
            "--json");
    assertThat(run.succeeds().number("rows")).isEqualTo(20_000);
  }
}
