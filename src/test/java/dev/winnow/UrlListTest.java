package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import dev.winnow.testing.WebServer;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which URLs are the same file, within a list and from one run to the next. */
class UrlListTest extends PullTest {
  private WebServer web;

  @BeforeEach
  void startWebServer() throws IOException {
    web = new WebServer();
  }

  @AfterEach
  void stopWebServer() {
    web.close();
  }

  private Run run(String command, List<String> urls, Object... flags) {
    return Run.with(
        Map.of(), String.join("\n", urls), command, "--urls", "-", "--out", out, "--json", flags);
  }

  private static String csv(String value) {
    return "state,n\n" + value + ",1\n";
  }

  private List<String> freshLinks() {
    return service.files().stream()
        .map(file -> service.http.linkTo(file, Instant.now().plusSeconds(600)))
        .toList();
  }

  private List<String> states(String parameter) {
    return Stream.of("TN", "KY", "GA")
        .map(state -> web.put("/export.csv?" + parameter + "=" + state, csv(state)))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"st", "skip", "sku", "token", "secret"})
  void aParameterThatLooksLikeASignatureMayChooseTheFile(String parameter) {
    run("fetch", states(parameter)).succeeds();
    assertThat(pulled("state")).containsExactly("GA", "KY", "TN");
    assertThat(run("fetch", states(parameter)).succeeds().number("files_read")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"date", "etag"})
  void filesOfOneSizeAndTimeAreStillThree(String validator) {
    web.lastModified = "Mon, 01 Jan 2024 00:00:00 GMT";
    web.etagOf = body -> validator.equals("etag") ? "\"659200-d\"" : null;
    run("fetch", states("X-Amz-Signature")).succeeds();
    assertThat(pulled("state")).containsExactly("GA", "KY", "TN");
    run("fetch", states("X-Amz-Signature").subList(1, 3), "--withdrawn", "remove").succeeds();
    assertThat(pulled("state")).containsExactly("GA", "KY");
  }

  @Test
  void equalFilesAtTwoPathsAreTwo() {
    run("fetch", List.of(web.put("/a.csv", csv("TN")), web.put("/b.csv", csv("TN")))).succeeds();
    assertThat(pulled("state")).containsExactly("TN", "TN");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fetch", "download"})
  void freshLinksWithNewPathsResume(String command) {
    List<Service.File> files = putDays(1, 3, 4);
    run(command, freshLinks()).succeeds();
    assertThat(run(command, freshLinks()).succeeds().number("files_read")).isZero();

    service.putParquet(files.get(1).key(), "data", visits("2024-01-02", 2));
    assertThat(run(command, freshLinks()).succeeds().number("files_revised")).isEqualTo(1);
    assertThat(Run.winnow("query", out, "SELECT count(*) FROM data", "--format", "csv").lines())
        .endsWith("10");
  }

  @Test
  void anUnknownKindOfSignatureResumes() {
    run("fetch", List.of(web.put("/a.csv?OSSAccessKeyId=1&auth=x", csv("TN")))).succeeds();
    Run again = run("fetch", List.of(web.put("/a.csv?OSSAccessKeyId=1&auth=y", csv("TN"))));
    assertThat(again.succeeds().number("files_read")).isZero();
    assertThat(pulled("state")).containsExactly("TN");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileWhoseVersionTheServerDoesNotTellIsReadAgain(boolean tellsLength) {
    web.tellsLength = tellsLength;
    web.etagOf = body -> null;
    run("fetch", List.of(web.put("/a.csv", csv("TN")))).succeeds();
    run("fetch", List.of(web.put("/a.csv", csv("KY")))).exits(0, "ETag");
    assertThat(pulled("state")).containsExactly("KY");
  }

  @Test
  void downloadKeepsFilesOfOneNameFromTwoFolders() {
    List<String> january = List.of(web.put("/2024-01/part-0.csv", csv("TN")));
    List<String> february = List.of(web.put("/2024-02/part-0.csv", csv("KY")));
    for (List<String> urls : List.of(january, february, january, february)) {
      run("download", urls).succeeds();
    }
    assertThat(outputFiles()).hasSize(2);
    assertThat(out.resolve("part-0.csv")).hasContent(csv("TN"));
    assertThat(out.resolve("part-0~2.csv")).hasContent(csv("KY"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"fetch", "download"})
  void anotherListIsNoRevisionOfTheFirst(String command) {
    run(command, List.of(web.put("/a.csv", csv("TN")))).succeeds();
    List<String> other = List.of(web.put("/b.csv", csv("KY")));
    run(command, other).exits(5, "none of its URLs");
    run(command, other, "--withdrawn", "keep").succeeds();
    assertThat(
            Run.winnow("query", out, "SELECT state FROM data ORDER BY 1", "--format", "csv")
                .lines())
        .containsExactly("state", "KY", "TN");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fetch", "download"})
  void anOverlappingListTakesNoFileAway(String command) {
    List<String> urls =
        Stream.of("TN", "KY", "GA")
            .map(state -> web.put("/" + state + ".csv", csv(state)))
            .toList();
    run(command, urls.subList(0, 2)).succeeds();
    run(command, urls.subList(1, 3)).exits(5, "TN.csv");
    web.put("/KY.csv", csv("Kentucky"));
    run(command, urls.subList(1, 2)).exits(5, "TN.csv");
    run(command, urls.subList(1, 3), "--withdrawn", "keep").succeeds();
    assertThat(
            Run.winnow("query", out, "SELECT state FROM data ORDER BY 1", "--format", "csv")
                .lines())
        .containsExactly("state", "GA", "Kentucky", "TN");
  }

  @Test
  void equalFilesInTwoFoldersOfSignedListsAreBothSaved() {
    for (String month : List.of("01", "02")) {
      String signature = "?X-Amz-Signature=" + month;
      run(
              "download",
              List.of(
                  web.put("/" + month + "/a.csv" + signature, csv(month)),
                  web.put("/" + month + "/empty.csv" + signature, "state,n\n")))
          .succeeds();
    }
    assertThat(outputFiles()).hasSize(4);
  }

  @Test
  void aKeptFolderDoesNotStandInForAnotherOfItsSize() {
    run("fetch", List.of(web.put("/01/a.csv", csv("T".repeat(20_000))))).succeeds();
    run("fetch", List.of(web.put("/02/a.csv", csv("K".repeat(20_000)))), "--withdrawn", "keep")
        .succeeds();
    assertThat(pulled("left(state, 1)")).containsExactly("K", "T");
  }
}
