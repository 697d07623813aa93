package dev.winnow;

import static dev.winnow.testing.Service.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code download} follows the same plan, and keeps the same journal, as {@code fetch}. */
class DownloadTest extends PullTest {
  private Run download(Object... flags) {
    service.resetCounters();
    return command("download", "--out", out, flags);
  }

  private List<String> names() {
    return outputFiles().stream().map(file -> out.relativize(file).toString()).toList();
  }

  @Test
  void renamedFilesTakeTheOldOnesPlaceOnceAllHaveArrived() {
    Service.File old = service.putText("2024-01-01", "old.csv", "n\n1\n2\n");
    download().succeeds();
    service.remove(old);
    service.putText("2024-01-01", "new-1.csv", "n\n1\n");
    Service.File failing = service.putText("2024-01-01", "new-2.csv", "n\n2\n");
    service.onFile = exchange -> service.fileOf(exchange).equals(failing) && refuse(exchange, 500);
    download("--retries", "0").exits(3, "new-2.csv");
    assertThat(names()).containsExactly("2024-01-01/old.csv");
    verify().exits(3, "incomplete");

    service.onFile = exchange -> false;
    assertThat(download("--json").succeeds().number("files_revised")).isEqualTo(2);
    assertThat(service.filesRequested).containsExactly("2024-01-01/new-2.csv");
    assertThat(names()).containsExactly("2024-01-01/new-1.csv", "2024-01-01/new-2.csv");
    assertThat(verify().succeeds().out()).contains("2 files");
  }

  @Test
  void aWithdrawnFileStaysUntilItsRemovalIsAskedFor() {
    Service.File withdrawn = service.putText("2024-01-01", "a.csv", "one");
    service.putText("2024-01-02", "a.csv", "two");
    download().succeeds();
    service.remove(withdrawn);
    download().exits(5, "2024-01-01", "--withdrawn keep");
    download("--withdrawn", "keep").succeeds();
    assertThat(names()).hasSize(2);
    download("--withdrawn", "remove").succeeds();
    assertThat(names()).containsExactly("2024-01-02/a.csv");
  }

  @Test
  void aFlatFileOfTheListedNameAndSizeCountsAndIsNeverDeleted() {
    Service.File first = service.putText("2024-01-01", "2024-01-01--a.csv", "one");
    service.putText("2024-01-02", "2024-01-02--a.csv", "two");
    Path flat = write("out/2024-01-01--a.csv", "one");
    download().exits(0, "1 file of the listed name and size");
    assertThat(service.filesRequested).containsExactly("2024-01-02/2024-01-02--a.csv");
    verify().succeeds();

    service.remove(first);
    service.putText("2024-01-01", "2024-01-01--b.csv", "new");
    download().exits(5, "2024-01-01--a.csv", "did not write", "--withdrawn remove");
    assertThat(flat).hasContent("one");
    download("--withdrawn", "remove").exits(0, "set-aside");
    assertThat(names())
        .containsExactly("2024-01-01/2024-01-01--b.csv", "2024-01-02/2024-01-02--a.csv");
    assertThat(state().resolve("set-aside/2024-01-01--a.csv")).hasContent("one");
  }

  @Test
  void aFlatFileThatCouldBeEitherOfTwoCountsAsNeither() {
    service.putText("2024-01-01", "a.csv", "one");
    service.putText("2024-01-02", "a.csv", "two");
    write("out/a.csv", "two");
    download().exits(0, "did not write");
    assertThat(out.resolve("2024-01-01/a.csv")).hasContent("one");
  }

  @Test
  void verifyFindsRotAndDownloadRestoresIt() throws IOException {
    service.putText("2024-01-01", "a.csv", "one");
    download().succeeds();
    Path file = outputFiles().get(0);
    var modified = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.writeString(file, "ono"), modified);
    verify().exits(6, "2024-01-01/a.csv");
    download().exits(0, "restoring");
    assertThat(file).hasContent("one");
    verify().succeeds();
  }

  @Test
  void filesThatWereDeletedAfterUseComeBackOnlyWithinTheRange() throws IOException {
    service.putText("2024-01-01", "a.csv", "one");
    service.putText("2024-01-02", "a.csv", "two");
    download("--to", "2024-01-01").succeeds();
    Files.delete(outputFiles().get(0));
    download("--from", "2024-01-02").succeeds();
    assertThat(names()).containsExactly("2024-01-02/a.csv");
    verify().succeeds();
    Files.delete(outputFiles().get(0));
    download().succeeds();
    assertThat(names()).hasSize(2);
  }

  @Test
  void aFileListedAsEmptyIsSavedWhole() {
    service.putText("2024-01-01", "a.csv", "one").listedAsEmpty = true;
    download().succeeds();
    assertThat(out.resolve("2024-01-01/a.csv")).hasContent("one");
  }

  @Test
  void aDownloadAndAPullNeverTakeEachOthersFolder() {
    putDays(1, 1, 4);
    download().succeeds();
    fetch("--overwrite").exits(5, "winnow download");
    assertThat(names()).containsExactly("2024-01-01/data.snappy.parquet");
    out = temp.resolve("pull");
    fetch().succeeds();
    download().exits(5, "winnow fetch");
  }

  @Test
  void aFolderThatWasEmptiedTakesEitherCommand() throws IOException {
    putDays(1, 1, 4);
    download().succeeds();
    Files.delete(outputFiles().get(0));
    fetch().succeeds();
    assertPulled("id", "true");
    Files.delete(outputFiles().get(0));
    download().succeeds();
    assertThat(names()).containsExactly("2024-01-01/data.snappy.parquet");
    verify().succeeds();
  }

  @Test
  void anEditedFileThatWasWithdrawnIsNotLostByKeep() throws IOException {
    Service.File withdrawn = service.putText("2024-01-01", "a.csv", "one");
    service.putText("2024-01-02", "a.csv", "two");
    download().succeeds();
    Files.writeString(outputFiles().get(0), "edited");
    service.remove(withdrawn);
    download().exits(5, "2024-01-01");
    download("--withdrawn", "keep").exits(0, "cannot be restored");
    download().succeeds();
    assertThat(filesIn(state().resolve("damaged")))
        .singleElement()
        .satisfies(file -> assertThat(file).hasContent("edited"));
  }

  @Test
  void aFileThatWasDeletedDoesNotLaterPassForAReplacement() throws IOException {
    service.putText("2024-01-01", "a.csv", "one");
    Service.File withdrawn = service.putText("2024-01-01", "b.csv", "two");
    service.putText("2024-01-02", "a.csv", "three");
    download("--to", "2024-01-01").succeeds();
    Files.delete(outputFiles().get(0));
    download("--from", "2024-01-02").succeeds();
    service.remove(withdrawn);
    download().exits(5, "2024-01-01/b.csv");
    assertThat(out.resolve("2024-01-01/b.csv")).hasContent("two");
  }
}
