package dev.winnow;

import static dev.winnow.testing.Service.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** {@code --urls}, {@code --files} and {@code download}. */
class SourcesTest extends PullTest {
  private String linksTo(List<Service.File> files) {
    return files.stream()
        .map(file -> service.http.linkTo(file, Instant.now().plusSeconds(600)))
        .collect(Collectors.joining("\r\n"));
  }

  private Run fetchUrls(String list) {
    return Run.with(service.environment(), list, "fetch", "--urls", "-", "--out", out, "--json");
  }

  @Test
  void urlsAreKnownByWhatIsLeftOfThemWithoutASignature() throws IOException {
    List<Service.File> files = putDays(1, 3, 2_000);
    assertThat(
            fetchUrls(
                    "\uFEFFlink\n# mine\n\n" + linksTo(files) + "\n" + linksTo(files.subList(0, 1)))
                .succeeds()
                .number("files_read"))
        .isEqualTo(3);
    assertThat(fetchUrls(linksTo(files)).succeeds().number("files_read")).isZero();
    service.putParquet("2024-01-02", "data", visits("2024-01-02", 5));
    assertThat(fetchUrls(linksTo(files)).succeeds().number("files_read")).isEqualTo(1);
    assertPulled("id, notes", "true");
    assertThat(Files.readString(state().resolve("journal"))).doesNotContain("secret");
  }

  @Test
  void anUnrelatedOrExpiredListRemovesNothing() {
    List<Service.File> files = putDays(1, 2, 8);
    fetchUrls(linksTo(files.subList(0, 1))).succeeds();
    fetchUrls(linksTo(files.subList(1, 2))).exits(5, "none of its URLs");
    assertThat(
            fetchUrls(service.http.linkTo(files.get(0), Instant.EPOCH)).exits(3, "expired").err())
        .doesNotContain("SIG");
    fetchUrls("ftp://example.test/a.csv?secret=1").exits(2, "not an http or https URL");
    assertPulled("id", "day = '2024-01-01'");
  }

  @Test
  void aUrlOfUnknownLengthAndFormatIsReadWhole() {
    Service.File file = service.put(null, "x", CsvTest.gzip("a,b\n1,2\n"));
    service.onFile =
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(file.bytes());
          }
          return true;
        };
    fetchUrls(linksTo(List.of(file))).succeeds();
    assertThat(pulled("*")).containsExactly("1|2");
  }

  @Test
  void localFilesOfAnyKindMirrorIntoTheOutputWhichIsNeverASource() throws IOException {
    write("in/a [1].parquet", Oracle.parquet("SELECT 1 AS n"));
    write("in/deep/b.csv.gz", CsvTest.gzip("n\n2\n"));
    Path withdrawn = write("in/deep/c.csv", "n\n3\n");
    out = temp.resolve("in/out");
    for (String glob : List.of(temp + "/in/**/*", temp + "/in/**/*")) {
      Run.winnow("fetch", "--files", glob, "--out", out).succeeds();
      assertThat(pulled("n")).containsExactly("1", "2", "3");
    }
    Files.delete(withdrawn);
    Run.winnow("fetch", "--files", temp + "/in/**/*", "--out", out).exits(5, "c.csv");
    Run.winnow("fetch", "--files", temp + "/in/**/*", "--out", out, "--withdrawn", "remove")
        .succeeds();
    assertThat(pulled("n")).containsExactly("1", "2");
    Run.winnow("fetch", "--files", temp + "/none/*.csv", "--out", temp.resolve("other"))
        .exits(2, "no file matches");
  }

  private Run download(Object... flags) {
    service.resetCounters();
    return command("download", "--out", out, flags);
  }

  @Test
  void downloadSavesWholeFilesByPartitionAndSplitsLargeOnes() {
    List<Service.File> files = putDays(1, 3, 8);
    byte[] large = new byte[9_000_000];
    new Random(1).nextBytes(large);
    service.put("2024-01-02", "large (1).bin", large);
    service.putText("2024-01-02", "empty.csv", "");
    service.onFile = exchange -> service.filesRequested.size() % 3 == 0 && Service.cut(exchange);
    Run.with(
            Map.of(),
            "",
            "download",
            "--dataset",
            service.http.url(),
            "--api-key",
            service.http.key(),
            "--partition-key-after",
            "2024-01-02",
            "--out",
            out)
        .succeeds();
    assertThat(outputFiles()).hasSize(4);
    assertThat(out.resolve("2024-01-02/large (1).bin")).hasBinaryContent(large);
    assertThat(out.resolve("2024-01-03/data.snappy.parquet"))
        .hasBinaryContent(files.get(2).bytes());
    assertThat(service.filesRequested)
        .filteredOn(name -> name.contains("large"))
        .hasSizeGreaterThan(4);
  }

  @Test
  void downloadResumesAndPicksUpARevisionOfTheSameSize() {
    service.putText("2024-01-01", "a.csv", "old");
    Service.File failing = service.putText("2024-01-02", "a.csv", "two");
    service.onFile = exchange -> service.fileOf(exchange).equals(failing) && refuse(exchange, 500);
    download("--retries", "0").exits(3, "2024-01-02/a.csv");
    assertThat(outputFiles()).hasSize(1);
    service.onFile = exchange -> false;
    download().succeeds();
    assertThat(service.filesRequested).containsExactly("2024-01-02/a.csv");
    service.putText("2024-01-01", "a.csv", "new");
    download().succeeds();
    assertThat(service.filesRequested).containsExactly("2024-01-01/a.csv");
    assertThat(out.resolve("2024-01-01/a.csv")).hasContent("new");
  }

  @Test
  void downloadReplacesNoFileOfTheUsersAndKeepsNamesApart() {
    service.putText(null, "a.csv", "lower");
    service.putText(null, "A.csv", "UPPER");
    Path mine = write("out/A.csv", "mine");
    download().exits(5, "did not write");
    assertThat(mine).hasContent("mine");
    out = temp.resolve("fresh");
    download().succeeds();
    assertThat(out.resolve("A.csv")).hasContent("UPPER");
    assertThat(out.resolve("a~2.csv")).hasContent("lower");
  }

  @Test
  void aHalfCopiedFolderTakesNoRowsAway() throws IOException {
    write("in/a.csv", "n\n1\n");
    Path late = write("in/b.csv", "n\n2\n");
    Run.winnow("fetch", "--files", temp.resolve("in"), "--out", out).succeeds();
    write("in/a.csv", "n\n10\n");
    Files.delete(late);
    Run.winnow("fetch", "--files", temp.resolve("in"), "--out", out).exits(5, "b.csv");
    assertThat(pulled("n")).containsExactly("1", "2");
  }
}
