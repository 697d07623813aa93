package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.support.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds of every source that is a remote tree of files. */
public abstract class RemoteSourceTest<T extends RemoteTree> extends PullTest {
  protected static final List<String> AWKWARD_NAMES =
      List.of("a b", "a+b", "a%20b", "a&b=c", "é東", "a#b", "a'b", "a?b", "a~b.");

  protected T tree;

  protected abstract T newTree();

  @BeforeEach
  protected void startTree() {
    tree = newTree();
  }

  @AfterEach
  protected void stopTree() {
    tree.close();
  }

  /** Ten ids from {@code first} on. */
  protected void put(String path, int first) {
    tree.files.put(
        path, Oracle.parquet("SELECT range AS id FROM range(%s, %s)".formatted(first, first + 10)));
  }

  protected void putLarge(String path, int day) {
    tree.files.put(path, Oracle.parquetInGroups(visits(LocalDate.of(2024, 1, day), 20_000), 5_000));
  }

  protected Run run(Map<String, String> more, String command, String dataset, Object... args) {
    Map<String, String> environment = new HashMap<>(tree.environment());
    environment.putAll(more);
    return Run.with(environment, "", command, "--dataset", dataset, args);
  }

  protected Run run(String command, String glob, Object... args) {
    return run(Map.of(), command, tree.address(glob), args);
  }

  protected Run pull(String glob, Object... args) {
    return run("fetch", glob, "--out", out, "--json", args);
  }

  /** The first id of each file that {@link #put} made. */
  protected void assertHolds(Integer... firsts) {
    assertThat(Oracle.rows("SELECT id FROM " + Oracle.pulled(out)))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(firsts)
                .flatMap(first -> IntStream.range(first, first + 10).mapToObj(String::valueOf))
                .toList());
  }

  @Test
  void readsOnlyTheNeededBytes() {
    putLarge("data/a.parquet", 1);
    putLarge("data/b.parquet", 2);
    pull("data/*.parquet", "--select", "id, city", "--where", TENNESSEE).succeeds();
    assertSame(
        pulled("id, city"),
        Oracle.rows(
            "SELECT id, city FROM (%s UNION ALL %s) WHERE %s"
                .formatted(visits("2024-01-01", 20_000), visits("2024-01-02", 20_000), TENNESSEE)));
    assertThat(tree.bytesServed.get())
        .isLessThan(tree.files.values().stream().mapToLong(bytes -> bytes.length).sum() / 4);
  }

  @ParameterizedTest
  @CsvSource({
    "'', 5",
    "data, 4",
    "data/, 4",
    "data/*, 2",
    "data/**/*.parquet, 4",
    "*/x/*, 1",
    "data/a.parquet, 1",
    "data/[b-z]*, 1",
    "**/a.parquet, 3",
    "d?ta/x/y/*, 1"
  })
  void takesAFileAFolderOrAGlob(String glob, int count) {
    tree.pageSize = 2;
    for (String path : List.of("data/a", "data/b", "data/x/a", "data/x/y/c", "database/a")) {
      put(path + ".parquet", tree.files.size() * 10);
    }
    assertThat(pull(glob).succeeds().number("rows")).isEqualTo(10L * count);
  }

  @Test
  void listsOnlyWhatTheGlobAndTheFilterReach() {
    for (String theme : List.of("base", "places", "roads")) {
      put("release/theme=" + theme + "/type=a/0.parquet", tree.files.size() * 10);
      put("release/theme=" + theme + "/type=b/0.parquet", tree.files.size() * 10);
    }
    put("older/theme=places/type=a/0.parquet", 100);
    pull("release/**", "--where", "theme = 'places' AND type <> 'a' AND id >= 0").succeeds();
    assertHolds(30);
    assertThat(pulled("DISTINCT theme, type")).containsExactly("places|b");
    assertThat(tree.distinctFilesRequested())
        .containsExactly("release/theme=places/type=b/0.parquet");
    assertThat(tree.listings)
        .isSubsetOf("release/", "release/theme=places/", "release/theme=places/type=b/");
  }

  @Test
  void theFoldersAboveTheGlobGiveColumnsToo() {
    put("theme=places/type=place/0", 0);
    pull("theme=places/type=place/*").succeeds();
    assertThat(Oracle.columns("FROM " + Oracle.pulled(out)))
        .containsExactly("id BIGINT", "theme VARCHAR", "type VARCHAR");
  }

  @Test
  void awkwardNamesAreReadAndDownloaded() {
    AWKWARD_NAMES.forEach(name -> put(name + "/" + name + ".parquet", tree.files.size() * 10));
    assertThat(pull("**", "--select", "id").succeeds().number("rows"))
        .isEqualTo(10L * AWKWARD_NAMES.size());
    Path saved = temp.resolve("saved");
    run("download", "", "--out", saved).succeeds();
    assertThat(
            filesIn(saved).stream()
                .map(file -> RemoteTree.versionOf(Disk.get(() -> Files.readAllBytes(file)))))
        .containsExactlyInAnyOrderElementsOf(
            tree.files.values().stream().map(RemoteTree::versionOf).toList());
    Run.winnow("verify", saved).succeeds();
  }

  @Test
  void updatesRevisesAndStopsAtAWithdrawal() {
    put("a/0.parquet", 0);
    put("b/0.parquet", 10);
    put("c/0.parquet", 20);
    pull("**").succeeds();
    put("a/0.parquet", 100);
    put("d/0.parquet", 30);
    tree.resetCounters();
    Run update = pull("**").succeeds();
    assertThat(List.of(update.number("files_new"), update.number("files_revised")))
        .containsExactly(1L, 1L);
    assertThat(tree.distinctFilesRequested()).containsExactly("a/0.parquet", "d/0.parquet");
    tree.files.remove("b/0.parquet");
    pull("**").exits(5, "b/");
    assertHolds(100, 10, 20, 30);
    pull("**", "--withdrawn", "remove").succeeds();
    assertHolds(100, 20, 30);
    verify().succeeds();
  }

  @Test
  void resumesAfterAFileHasFailed() {
    IntStream.range(0, 4).forEach(i -> put(i + ".parquet", 10 * i));
    tree.onFile =
        exchange ->
            exchange.getRequestURI().getPath().endsWith("2.parquet")
                && tree.send(exchange, 500, "");
    pull("*", "--retries", "1").exits(3);
    tree.onFile = exchange -> false;
    tree.resetCounters();
    pull("*").succeeds();
    assertThat(tree.distinctFilesRequested()).containsExactly("2.parquet");
    assertHolds(0, 10, 20, 30);
  }

  @Test
  void shardsAddUpToThePull() {
    IntStream.range(0, 6).forEach(i -> put("k=" + i + "/0.parquet", 10 * i));
    pull("**", "--shard", "0/2", "--where", "k <> 3").succeeds();
    pull("**", "--shard", "1/2", "--where", "k <> 3").succeeds();
    assertThat(pull("**", "--where", "k <> 3").succeeds().number("files_read")).isZero();
    assertHolds(0, 10, 20, 40, 50);
  }

  @Test
  void everyCommandLooksAtIt() {
    put("data/day=2024-01-01/0.parquet", 0);
    put("data/day=2024-01-02/0.parquet", 10);
    tree.files.put("README.md", "# Visits".getBytes(UTF_8));
    List<String> second = List.of("--date-column", "day", "--from", "2024-01-02");
    assertThat(run("info", "", "--json").succeeds().number("files")).isEqualTo(3);
    assertThat(
            run("files", "data", "--json", second)
                .succeeds()
                .json()
                .findValuesAsString("file_name"))
        .containsExactly("data/day=2024-01-02/0.parquet");
    assertThat(run("schema", "").succeeds().out()).contains("id", "BIGINT", "day", "DATE");
    assertThat(run("head", "", "-n", 1, "--format", "csv", second).succeeds().lines())
        .containsExactly("id,day", "10,2024-01-02");
    assertThat(run("profile", "", "--where", "day = '2024-01-01'").succeeds().out())
        .contains("2024-01-01")
        .doesNotContain("2024-01-02");
    assertThat(pull("", "--dry-run", second).succeeds().number("estimated_rows")).isEqualTo(10);
    run("download", "data", "--out", out, second).succeeds();
    assertThat(outputFolders()).containsExactly("day=2024-01-02");
    run("download", "data", "--out", out, "--date-column", "day", "--to", "2024-01-01").succeeds();
    assertThat(outputFolders()).containsExactly("day=2024-01-01", "day=2024-01-02");
  }

  @ParameterizedTest
  @CsvSource({
    "t/*.parquet, t/0.parquet, t/_delta_log/0.json, Delta",
    "t/k=1/part-*, t/k=1/part-0.parquet, t/_delta_log/0.json, Delta",
    "t/data/**, t/data/k=1/0.parquet, t/metadata/v1.metadata.json, Iceberg",
    "**/*.parquet, t/0.parquet, t/.hoodie/commit, Hudi"
  })
  void refusesATableWithALog(String glob, String file, String log, String format) {
    put(file, 0);
    tree.files.put(log, new byte[] {1});
    pull(glob).exits(2, format);
  }

  @Test
  void saysWhenNothingMatches() {
    put("data/a.parquet", 0);
    pull("Data/*").exits(2, "no file matches", "letter case");
    pull("data/b.parquet").exits(2, "no file matches");
  }
}
