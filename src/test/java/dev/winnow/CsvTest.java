package dev.winnow;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest extends PullTest {
  private static final String CLEAN =
      """
      id,Business Name,zip,score
      1,"Café, ""Le"" Bon",01001,1.5
      2,'Tis #1,37201,
      3,Zed,37202,2
      """;

  static byte[] gzip(String text) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private void put(String... texts) {
    for (int i = 0; i < texts.length; i++) {
      service.put("2024-01-0" + (i + 1), "a.csv.gz", gzip(texts[i]));
    }
  }

  static List<String> variations() {
    String withSemicolons = CLEAN.replace(",", ";").replace("é;", "é,");
    return List.of(
        CLEAN,
        withSemicolons,
        withSemicolons.replace(';', '\t'),
        withSemicolons.replace(';', '|'),
        "sep=;\n" + withSemicolons,
        "\uFEFF" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.strip(),
        CLEAN.replace("\n2", "\r\n2"),
        CLEAN.replace("\n2", "\n  \n2"),
        CLEAN.replace("\"\"Le\"\"", "\\\"Le\\\""),
        "Inspections\n\n" + CLEAN,
        "Inspections,,,\n,,,\n" + CLEAN,
        "\n\n" + CLEAN,
        CLEAN.replace("\n3", "\n\n,,,\n3") + "\n,,,\n");
  }

  @ParameterizedTest
  @MethodSource("variations")
  void aFileAsPeopleSaveItGivesTheSameRows(String text) {
    service.putText(null, "a.csv", text);
    fetch().succeeds();
    assertThat(outputSchemas())
        .containsExactly(
            List.of("id BIGINT", "Business Name VARCHAR", "zip VARCHAR", "score DOUBLE"));
    assertThat(pulled("*"))
        .containsExactly("1|Café, \"Le\" Bon|01001|1.5", "2|'Tis #1|37201|∅", "3|Zed|37202|2.0");
    assertThat(
            Run.winnow(
                    "query",
                    write("a.csv", text),
                    "SELECT count(*), max(zip), sum(score) FROM data",
                    "--format",
                    "csv")
                .succeeds()
                .lines())
        .last()
        .isEqualTo("3,37202,3.5");
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1.6, DOUBLE, 1.0",
    "37201, 01001, VARCHAR, 37201",
    "1.50, n/a, VARCHAR, 1.50",
    "1, 12345678901234567890, VARCHAR, 1",
    "1.5, 0.12345678901234567890123, VARCHAR, 1.5",
    "1.5, 12E3, VARCHAR, 1.5",
    "1.5, -1.25e-07, DOUBLE, 1.5",
    "7, +7, VARCHAR, 7",
    "true, yes, VARCHAR, true",
    "2024-01-05, 2024-01-05 10:00:00, TIMESTAMP, 2024-01-05 00:00:00",
    "2024-01-05, 01/02/2024, VARCHAR, 2024-01-05",
    "2024-01-05, 20240105, VARCHAR, 2024-01-05",
    "2024-01-05T10:00:00Z, 2024-01-05T10:00:00-05:00, VARCHAR, 2024-01-05T10:00:00Z"
  })
  void aLateValueInAnUnsampledFileWidensItsColumnAndEachFileMovesOnce(
      String usual, String late, String type, String shown) {
    String head = "k,v\n" + ("a," + usual + "\n").repeat(30_000);
    put(head, head + "z," + late + "\n", head);
    fetch().succeeds();
    assertThat(outputSchemas()).containsExactly(List.of("k VARCHAR", "v " + type));
    assertThat(pulled("DISTINCT k, v")).containsExactly("a|" + shown, "z|" + late);
    assertThat(service.bytesServed.get()).isEqualTo(service.bytesStored());
  }

  @Test
  void aFilteredColumnThatMustWidenGivesOneAnswerForAllFiles() {
    put("k,v\na,2\nb,1001\n", "k,v\n" + "c,1\n".repeat(30_000) + "d,1.6\n", "k,v\ne,3\n");
    fetch("--where", "v > 1 AND v < 2.5").succeeds();
    assertThat(pulled("k, v")).containsExactly("a|2.0", "d|1.6");
    put("k,v\nb,1001\n", "k,v\nd,01001\n", "k,v\ne,3\n");
    fetch("--where", "v = '01001'", "--overwrite").succeeds();
    assertThat(pulled("k, v")).containsExactly("d|01001");
  }

  @Test
  void textThatALaterRunBringsRestoresTheEarlierSpelling() {
    put("k,v\na,1.50\nb,2\n");
    fetch().succeeds();
    service.put("2024-01-02", "a.csv.gz", gzip("k,v\nc,n/a\n"));
    fetch().succeeds();
    assertThat(pulled("v")).containsExactly("1.50", "2", "n/a");
  }

  @Test
  void declaredTypesAreUsedButNeverRound() {
    put("k,v,zip\n" + "a,1,007\n".repeat(30_000) + "z,1.6,008\n");
    fetch("--types", "v=BIGINT").exits(6, "1.6", "--types");
    fetch("--types", "v=DECIMAL(5, 2),ZIP=int").succeeds();
    assertThat(pulled("DISTINCT v, zip")).containsExactly("1.00|7", "1.60|8");
    fetch("--all-text", "--overwrite").succeeds();
    assertThat(outputSchemas()).containsExactly(List.of("k VARCHAR", "v VARCHAR", "zip VARCHAR"));
  }

  @Test
  void emptyNumbersJsonHugeCellsAndFilesWithoutRows() {
    String json = "{\"a\": [1, \"x,\\ny\"]}\n";
    put(
        "n,cell\n",
        "n,cell\n\"\",\"" + json.replace("\"", "\"\"") + "\"\n5," + "x".repeat(5_000_000) + "\n",
        "");
    fetch().succeeds();
    assertThat(outputSchemas()).containsExactly(List.of("n BIGINT", "cell VARCHAR"));
    assertThat(pulled("n, CASE WHEN n = 5 THEN length(cell)::VARCHAR ELSE cell END"))
        .containsExactly("5|5000000", "∅|" + json);
  }

  @Test
  void lineEndsInsideACellAreItsOwn() {
    put("size,note\r\n6\" sub,\"a\r\n \nb $1\"\n7,c\r\n");
    fetch().succeeds();
    assertThat(pulled("size, note")).containsExactly("6\" sub|a\r\n \nb $1", "7|c");
  }

  @Test
  void columnsMayMoveBetweenFilesAndParquetMayComeBetween() {
    put("a,b\n1,x\n", "", "B,c,A\ny,true,2\n");
    service.putParquet("2024-01-02", "p", "SELECT 3 AS a, 'z' AS b");
    fetch("--where", "a > 0").succeeds();
    assertThat(pulled("a, b, c")).containsExactly("1|x|∅", "2|y|true", "3|z|∅");
  }

  @Test
  void aPartWithoutItsHeaderDoesNotLoseItsFirstRowInSilence() {
    put("a,b\n1,x\n", "2,y\n3,z\n", "a,b\n4,w\n");
    fetch().exits(6, "2024-01-02/a.csv.gz", "no header");
    put("a,b\n1,x\n", "a,b\n2,y\n", "3,z\n4,w\n");
    fetch("--overwrite").exits(6, "2024-01-03/a.csv.gz", "no header");
  }

  @Test
  void aFirstRowOfDataIsRefusedButYearsMayNameColumns() {
    for (String text :
        List.of("1,x\n2,y\n", "Memphis,1.5\nAkron,2\n", "2024-01-05,x\n2024-01-06,y\n")) {
      put(text);
      fetch().exits(6, "no header");
      Run.winnow("query", write("a.csv", text), "FROM data").exits(6, "a.csv", "no header");
    }
    put("city,2023,2024\nMemphis,1,2\n");
    fetch().succeeds();
    assertThat(pulled("city, \"2024\"")).containsExactly("Memphis|2");
  }

  @Test
  void monthsAreTrimmedByATextDate() {
    service.put("2024-01", "a.csv.gz", gzip("day,n\n2024-01-09,1\n2024-01-10,2\n"));
    fetch("--from", "2024-01-10", "--select", "n").succeeds();
    assertThat(pulled("n")).containsExactly("2");
  }

  @Test
  void aCutGzipIsAnError() {
    byte[] whole = gzip("a,b\n" + "1,2\n".repeat(50_000));
    service.put(null, "a.csv.gz", Arrays.copyOf(whole, whole.length - 4));
    fetch().exits(6, "a.csv.gz", "cut short");
  }

  @ParameterizedTest
  @ValueSource(strings = {"3,c,4,9\n4,d,5\n", "3,c,4,9\n", "3,c\n4,d,5\n", "3,\"c\"x,4\n4,d,5\n"})
  void aMalformedRowIsNamedOrCollectedOnce(String ending) throws IOException {
    put("id,name,v\n1,a,2\n2,b,3\n" + ending);
    fetch("--select", "id").exits(6, "2024-01-01/a.csv.gz", "line 4", "--rejects");
    Path rejects = temp.resolve("rejects.csv");
    for (int run = 0; run < 2; run++) {
      fetch("--select", "id", "--rejects", rejects).exits(0, "left out");
      assertThat(pulled("id"))
          .startsWith("1", "2")
          .doesNotContain("3")
          .hasSize((int) ending.lines().count() + 1);
      assertThat(Files.readAllLines(rejects))
          .hasSize(2)
          .last()
          .asString()
          .startsWith("2024-01-01/a.csv.gz,4,");
    }
  }

  @Test
  void rejectsNeverReplacesAnotherFile() {
    put(CLEAN);
    fetch("--rejects", write("thesis.csv", "mine")).exits(5, "did not write");
    fetch("--rejects", out.resolve("rejects.csv")).exits(2, "inside the output");
  }

  @Test
  void anotherEncodingIsRefusedUntilItIsNamed() {
    for (Charset charset : List.of(Charset.forName("windows-1252"), UTF_16)) {
      service.put(null, "a.csv", "name,price\nCafé,5 €\n".getBytes(charset));
      out = temp.resolve(charset.name());
      fetch().exits(6, "--encoding");
      fetch("--encoding", charset).succeeds();
      assertThat(pulled("*")).containsExactly("Café|5 €");
    }
  }

  @Test
  void aFileOfAnotherKindIsNotTakenForCsv() {
    service.putText(null, "notes.json", "{\"a\": 1,\n\"b\": 2}\n");
    fetch().exits(6, "neither Parquet nor CSV");
  }
}
