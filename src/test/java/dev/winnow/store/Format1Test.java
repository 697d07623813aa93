package dev.winnow.store;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.model.FileId;
import dev.winnow.support.Digest;
import dev.winnow.testing.Child;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;

/**
 * Folders that the first release wrote open whole, and are continued without reading anything
 * twice.
 */
class Format1Test extends PullTest {
  private static final Path FIXTURES = Path.of("src/test/resources/format-1");

  private List<Service.File> files;

  private void copyFixtures(String name) throws IOException {
    for (Path file : filesIn(FIXTURES)) {
      write(FIXTURES.relativize(file).toString(), Files.readAllBytes(file));
    }
    out = temp.resolve(name);
  }

  /** The source is the one that the fixtures were pulled from. */
  private void open(String name) throws IOException {
    copyFixtures(name);
    files =
        List.of(
            service.putText("2024-01-01", "a.csv", "n\n1\n2\n"),
            service.putText("2024-01-02", "a (1).csv", "n\n3\n4\n"),
            service.putText("2024-01-03", "a.csv", "n\n5\n6\n"));
  }

  private Path journal() {
    return state().resolve("journal");
  }

  private Run download(Object... flags) {
    return command("download", "--out", out, flags);
  }

  @Test
  void aFinishedPullIsCitedAndUpdatedAsBefore() throws IOException {
    open("computed");
    assertThat(
            Run.winnow("verify", out, "--json").succeeds().json().at("/dataset/version").asString())
        .isEqualTo("2024-04-01T00:00:00Z");
    service.putText("2024-01-04", "a.csv", "n\n7\n8\n");
    fetch("--where", "n % 2 = 1").succeeds();
    assertThat(service.distinctFilesRequested()).containsExactly("2024-01-04/a.csv");
    assertThat(pulled("n")).containsExactly("1", "3", "5", "7");
    assertThat(Files.readString(journal())).startsWith("winnow journal 2");

    service.remove(files.get(0));
    fetch("--where", "n % 2 = 1").exits(5, "2024-01-01");
    verify().succeeds();
  }

  @Test
  void aPullThatWasKilledWhilePublishingIsFinished() throws IOException {
    open("computed");
    List<String> lines = Files.readAllLines(journal());
    Files.write(journal(), lines.stream().takeWhile(line -> !line.contains("\"moved\"")).toList());
    Path waiting = outputFiles().get(1);
    Files.move(
        waiting,
        Files.createDirectories(state().resolve("outgoing")).resolve(waiting.getFileName()));
    verify().exits(3, "incomplete");

    fetch("--where", "n % 2 = 1").succeeds();
    assertThat(service.filesRequested).isEmpty();
    assertThat(pulled("n")).containsExactly("1", "3", "5");
    verify().succeeds();
  }

  @Test
  void aStoppedPullAndAStoppedOverwriteResume() throws IOException {
    open("stopped");
    verify().exits(3, "incomplete");
    fetch().succeeds();
    assertThat(pulled("count(*)")).containsExactly("6");
    verify().succeeds();

    out = temp.resolve("overwriting");
    fetch("--overwrite", "--where", "n > 1").succeeds();
    assertThat(pulled("n")).containsExactly("2", "3", "4", "5", "6");
    assertThat(service.distinctFilesRequested()).containsExactly("2024-01-03/a.csv");
    verify().succeeds();
  }

  @Test
  void aFileThatWasSkippedForBeingListedAsEmptyIsRead() throws IOException {
    open("computed");
    files.get(0).listedAsEmpty = true;
    Journals.edit(
        journal(),
        json ->
            json.replace(
                "\"name\":\"a.csv\",\"size\":6,\"version\":\"" + files.get(0).modifiedAt(),
                "\"name\":\"a.csv\",\"size\":0,\"version\":\"" + files.get(0).modifiedAt()));
    assertThat(Files.readString(journal())).contains("\"size\":0");
    fetch("--where", "n % 2 = 1").succeeds();
    assertThat(service.distinctFilesRequested()).containsExactly("2024-01-01/a.csv");
    assertThat(pulled("n")).containsExactly("1", "3", "5");
  }

  @Test
  void aRelativeGlobGoesOnFromItsOwnWorkingFolderOnly() throws Exception {
    write("one/a.csv", "n\n1\n");
    write("two/a.csv", "n\n2\n");
    Run.winnow("fetch", "--files", temp + "/one/*.csv", "--out", out).succeeds();
    Journals.edit(journal(), json -> json.replaceFirst("the files [^\"]*", "the files *.csv"));
    ProcessBuilder command = Child.command(Map.of(), "fetch", "--files", "*.csv", "--out", out);
    Child.finish(command.directory(temp.resolve("two").toFile()).start()).exits(5, "another pull");
    Child.finish(command.directory(temp.resolve("one").toFile()).start()).exits(0, "Read 0 of 1");
  }

  @Test
  void aDownloadIsVerifiedAndUpdated() throws IOException {
    open("download");
    assertThat(verify().succeeds().out()).contains("3 files");
    Run.winnow("download", "--files", write("other/b.csv", "n\n9\n"), "--out", out)
        .exits(5, "Nothing was removed");
    download("--to", "2024-01-02").succeeds();
    assertThat(service.filesRequested).isEmpty();

    service.putText("2024-01-03", "a.csv", "n\n7\n8\n");
    assertThat(download("--json").succeeds().number("files_revised")).isEqualTo(1);
    assertThat(out.resolve("2024-01-03/a.csv")).hasContent("n\n7\n8\n");
    assertThat(outputFiles()).hasSize(3);
    verify().succeeds();
  }

  @Test
  void aDownloadedFileWhoseSourceIsUnknownLeavesOnlyWhenAsked() throws IOException {
    open("download");
    service.remove(files.get(0));
    service.put("2024-01-01", "renamed.csv", files.get(0).bytes());
    download().exits(5, "2024-01-01/a.csv", "--withdrawn remove");
    download("--withdrawn", "remove").succeeds();
    assertThat(out.resolve("2024-01-01").toFile().list()).containsExactly("renamed.csv");
  }

  @Test
  void aDownloadThatWasKilledBeforeARenameGetsTheNewVersion() throws IOException {
    open("download");
    Service.File revised = service.putText("2024-01-01", "a.csv", "n\n8\n9\n");
    String fingerprint =
        new FileId(revised.key(), revised.name(), 6, revised.modifiedAt()).fingerprint();
    write("download.winnow/partial/" + fingerprint, revised.bytes());
    Files.writeString(
        state().resolve("downloads"),
        "\n" + Digest.of("2024-01-01/a.csv") + " " + fingerprint,
        APPEND);
    verify().exits(3, "incomplete");
    download().succeeds();
    assertThat(out.resolve("2024-01-01/a.csv")).hasContent("n\n8\n9\n");
    verify().succeeds();
  }

  @Test
  void aFolderThatWasReadByOtherRulesStaysWholeAndOfOneSchema() throws IOException {
    copyFixtures("types");
    String row =
        "SELECT %s::DECIMAL(38, 0) AS n, '{\"a\": 1}'::JSON AS j, INTERVAL 1 DAY AS i,"
            + " '00000000-0000-0000-0000-000000000001'::UUID AS u";

    service.putParquet("2024-01-01", "a", row.formatted(1));
    service.putText("2024-01-02", "a.csv", "n,x\n2,NA\n3,1.50\n");
    service.putText("2024-01-02", "README.txt", "x\nRead me\n");
    verify().succeeds();
    service.putParquet("2024-01-03", "a", row.formatted(4));
    service.putText("2024-01-04", "a.csv", "n,x\n5,NA\n6,2.50\n");
    fetch().exits(5, "README.txt", "--withdrawn remove");
    fetch("--withdrawn", "remove").succeeds();
    assertThat(service.distinctFilesRequested())
        .containsExactly("2024-01-03/a.snappy.parquet", "2024-01-04/a.csv");
    assertThat(outputSchemas())
        .singleElement()
        .asInstanceOf(InstanceOfAssertFactories.LIST)
        .containsExactlyInAnyOrder(
            "n DECIMAL(38,0)", "j VARCHAR", "i VARCHAR", "u VARCHAR", "x VARCHAR");
    assertThat(pulled("n, x, j, i, right(u, 2)"))
        .containsExactly(
            "1|∅|{\"a\": 1}|1 day|01",
            "2|NA|∅|∅|∅",
            "3|1.50|∅|∅|∅",
            "4|∅|{\"a\": 1}|1 day|01",
            "5|NA|∅|∅|∅",
            "6|2.50|∅|∅|∅");
    verify().succeeds();
  }

  /** That release took no column from folders, so its rows lack one that new rows have. */
  @Test
  void rowsFromKeyedFoldersAreReadAgainOnceAnotherFileArrives() throws IOException {
    copyFixtures("keyed");
    service.putText(null, "zip=01001/a.csv", "n\n1\n");
    service.putText(null, "zip=37201/a.csv", "n\n2\n");
    assertThat(fetch("--json").succeeds().number("files_read")).isZero();
    assertThat(pulled("*")).containsExactly("1", "2");
    service.putText(null, "zip=37202/a.csv", "n\n3\n");
    fetch().succeeds();
    assertThat(pulled("*")).containsExactly("1|01001", "2|37201", "3|37202");
    verify().succeeds();
  }

  @Test
  void updateSaysWhatTheStateLacksAndOverwriteReadsAllAgain() throws IOException {
    open("computed");
    assertThat(Run.winnow("info", out).succeeds().out())
        .contains("--where 'n % 2 = 1'", "Also needs  --from and --to");
    Run.with(service.environment(), "", "update", out).exits(2, "--from and --to");
    Run.with(
            service.environment(),
            "",
            "update",
            out,
            "--dataset",
            service.http.url(),
            "--from",
            "2024-01-03")
        .succeeds();
    service.putText("2024-01-04", "a.csv", "n\n7\n8\n");
    Run.with(service.environment(), "", "update", out).succeeds();
    assertThat(pulled("n")).containsExactly("1", "3", "5", "7");
    assertThat(
            fetch("--where", "n % 2 = 1", "--overwrite", "--json").succeeds().number("files_read"))
        .isEqualTo(4);
  }
}
