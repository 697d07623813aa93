package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.model.DataFiles;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import dev.winnow.testing.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What in a listing or a folder is not data. */
class StrayFilesTest extends PullTest {
  private static final List<String> STRAYS =
      List.of(
          "README.txt",
          "README.pdf",
          ".part-0.parquet.crc",
          "_committed_1",
          "manifest.csv",
          "_SUCCESS");

  private static byte[] row(int id) {
    return Oracle.parquet("SELECT " + id + " AS id");
  }

  private Run fetchFiles(Object pattern, Object... flags) {
    return Run.winnow("fetch", "--files", pattern, "--out", out, "--overwrite", flags);
  }

  @Test
  void documentsAndMarkersAreLeftOutWithANoteAndStillDownloaded() throws IOException {
    service.put(null, "_0_0_0.parquet", row(1));
    write("data/_0_0_0.parquet", row(1));
    for (String name : STRAYS) {
      service.putText(null, name, "file,size\nx,1\n");
      write("data/" + name, "file,size\nx,1\n");
    }
    fetch().exits(0, "left out 6 files");
    assertThat(pulled("*")).containsExactly("1");
    try (var web = new WebServer()) {
      String links =
          web.put("/_up/a.csv", "id\n1\n") + "\n" + web.put("/_up/README.txt", "Read me\n");
      assertThat(
              Run.with(Map.of(), links, "head", "--urls", "-", "--format", "csv")
                  .exits(0, "README.txt")
                  .lines())
          .containsExactly("id", "1");
    }
    fetchFiles(temp.resolve("data")).exits(0, "left out 6 files");
    assertThat(pulled("*")).containsExactly("1");
    assertThat(
            Run.winnow("query", temp + "/data/*", "FROM data", "--format", "csv")
                .exits(0, "left out 6 files")
                .lines())
        .containsExactly("id", "1");
    assertThat(
            command("download", "--out", temp.resolve("whole"), "--json")
                .succeeds()
                .number("files_listed"))
        .isEqualTo(7);
    fetchFiles(temp.resolve("data/README.txt")).succeeds();
    List<String> data =
        List.of(
            "citation.tsv",
            "ship_manifest_2024.txt",
            "manifest.csv",
            "license.csv.gz",
            "x.metadata.json");
    assertThat(DataFiles.of(data, name -> name).data()).isEqualTo(data);
  }

  @Test
  void excludeCuresAnyOtherFileAndTakesNoRowUnasked() {
    service.put("north", "a.parquet", row(1));
    service.put("south", "a.parquet", row(2));
    service.putText("south", "schema.json", "{}");
    fetch().exits(6, "schema.json", "--exclude");
    fetch("--exclude", "*.json").succeeds();
    assertThat(pulled("id")).containsExactly("1", "2");
    fetch("--exclude", "*.json", "--exclude", "south").exits(5, "south");
    assertThat(command("files", "--exclude", "s?uth/[a-c].*", "--json").succeeds().json())
        .hasSize(2);
  }

  @Test
  void sparksUnfinishedAttemptsAreLeftOutAndLinkedFoldersAreReadOnce() throws IOException {
    write("spark/day=1/part-0.parquet", row(1));
    write("spark/_temporary/0/day=1/part-0.parquet", row(1));
    write("elsewhere/part-0.parquet", row(2));
    Files.createSymbolicLink(temp.resolve("spark/more"), temp.resolve("elsewhere"));
    Files.createSymbolicLink(temp.resolve("spark/again"), temp.resolve("spark/day=1"));
    Files.createSymbolicLink(temp.resolve("elsewhere/loop"), temp.resolve("elsewhere"));
    for (String pattern : List.of("/spark", "/spark/**/*.parquet", "/spark/**")) {
      fetchFiles(temp + pattern).exits(0, "_temporary");
      assertThat(pulled("id")).containsExactly("1", "2");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/0.json, Delta Lake",
    "metadata/v1.metadata.json, Iceberg",
    ".hoodie/hoodie.properties, Hudi"
  })
  void aTableWithALogIsRefusedByName(String log, String format) {
    write("table/" + log, "{}");
    Path file = write("table/data/part-0.parquet", row(1));
    for (String pattern : List.of("/table", "/table/data/*.parquet")) {
      fetchFiles(temp + pattern).exits(2, format);
      Run.winnow("query", temp + pattern, "FROM data").exits(2, format);
    }
    fetchFiles(file).succeeds();
    service.put(null, "data/part-0.parquet", row(1));
    service.putText(null, log, "{}");
    fetch("--overwrite").exits(2, format);
  }
}
