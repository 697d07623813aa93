package dev.winnow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists and side tables get the same care as the data. */
class SideFilesTest extends PullTest {
  @BeforeEach
  void putPlaces() {
    service.putText(
        null,
        "a.csv",
        "id,zip,type,day\n"
            + "1,02108,park,2024-01-02\n"
            + "2,37201,Niño,2024-02-01\n"
            + "3,00501,Smith; Jones,2024-03-01\n"
            + "4,99999,gym,2024-03-02\n");
  }

  private List<String> idsOf(Object... flags) {
    fetch(flags, "--overwrite").succeeds();
    return pulled("id");
  }

  @Test
  void aListHasAnEncodingOfItsOwn() {
    Path list = write("list.txt", "Niño\n".getBytes(ISO_8859_1));
    fetch("--in", "type=" + list).exits(2, "--list-encoding windows-1252");
    assertThat(idsOf("--in", "type=" + list, "--list-encoding", "windows-1252"))
        .containsExactly("2");
    assertThat(pulled("type")).containsExactly("Niño");
    List<String> table =
        List.of(
            "--table",
            "s=" + write("s.csv", "kind,n\nNiño,1\n".getBytes(ISO_8859_1)),
            "--where",
            "type IN (SELECT kind FROM s)");
    fetch(table).exits(6, "--list-encoding windows-1252");
    assertThat(idsOf(table, "--list-encoding", "windows-1252")).containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "park\ndiner\nType\nSmith; Jones\n",
        "type\npark\nBolt\nSmith; Jones\n",
        "Smith; Jones\npark\n",
        "\"6 inch\npark\n5\"\nSmith; Jones\r\n",
        "park\nSmith; Jones\nBrown; Green\n"
      })
  void noValueOfAPlainListIsTakenForATitle(String text) {
    for (String name : List.of("list.txt", "list.csv")) {
      assertThat(idsOf("--in", "type=" + write(name, text))).containsExactly("1", "3");
    }
  }

  @Test
  void aSideTableOfOneColumnKeepsAllItsRowsAndIsTrimmed() {
    assertThat(
            idsOf(
                "--table",
                "s=" + write("s.csv", "kind\npark\nSmith; Jones\n"),
                "--where",
                "type IN (FROM s)"))
        .containsExactly("1", "3");
    assertThat(
            idsOf(
                "--table",
                "s=" + write("s.csv", "zip,n\n02108 ,1\n 37201,2\n"),
                "--where",
                "zip IN (SELECT zip FROM s)"))
        .containsExactly("1", "2");
  }

  @Test
  void aSubqueryMaySelectOnlyItsOwnTablesColumns() {
    String table = "s=" + write("s.csv", "ZIP Code\n02108\n");
    for (String where :
        List.of(
            "zip IN (SELECT zip FROM s)",
            "zip IN (SELECT zip FROM (FROM s) UNION SELECT 'x')",
            "zip IN (SELECT zip FROM s a, s b)",
            "EXISTS (FROM s WHERE zip = data.zip)")) {
      fetch("--table", table, "--where", where).exits(2, "Did you mean \"ZIP Code\"");
    }
    assertThat(
            idsOf(
                "--table",
                table,
                "--where",
                "zip IN (SELECT zip FROM (SELECT \"ZIP Code\" AS zip FROM s)) AND zip IN (SELECT"
                    + " zip FROM s t(zip))"))
        .containsExactly("1");
    Run.winnow(
            "query",
            write("a.csv", "zip\n02108\n"),
            "FROM data WHERE zip NOT IN (SELECT trim(zip) FROM s)",
            "--table",
            table)
        .exits(2, "ZIP Code");
    assertThat(idsOf("--table", table, "--where", "zip IN (SELECT \"ZIP Code\" FROM s)"))
        .containsExactly("1");
  }

  @Test
  void aSideTableOfCodesAsNumbersGetsACureThatWorks() {
    String table = "s=" + write("s.csv", "zip,n\n501,1\n37201,2\n");
    fetch("--table", table, "--where", "zip IN (SELECT zip FROM s)")
        .exits(2, "lpad(CAST(column AS VARCHAR), 5, '0')");
    assertThat(
            idsOf(
                "--table",
                table,
                "--where",
                "zip IN (SELECT lpad(CAST(zip AS VARCHAR), 5, '0') FROM s)"))
        .containsExactly("2", "3");
  }

  @Test
  void aSideFilesNamesMayRecurAmongItsValues() {
    Path file = write("s.csv", "field,kind\nfield,park\n");
    assertThat(
            idsOf(
                "--table",
                "s=" + file,
                "--where",
                "type IN (SELECT kind FROM s)",
                "--in",
                "type=" + file + ":kind"))
        .containsExactly("1");
  }

  @Test
  void usDatesGetACureThatWorks() {
    Path days = write("s.csv", "d\n1/2/2024\n");
    for (String where : List.of("day IN (SELECT d FROM s)", "EXISTS (FROM s WHERE d = day)")) {
      fetch("--table", "s=" + days, "--where", where).exits(2, "strptime(column, '%m/%d/%Y')");
    }
    fetch("--not-in", "day=" + days + ":d").exits(2, "1/2/2024", "2024-01-05");
    assertThat(
            idsOf(
                "--table",
                "s=" + days,
                "--where",
                "day IN (SELECT strptime(d, '%m/%d/%Y') FROM s)"))
        .containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--in", "--not-in"})
  void aListThatHasLostItsZerosIsRefusedBeforeAnyRowIsStaged(String option) {
    List<String> list = List.of(option, "zip=" + write("list.txt", "2108.0\n501\n37201\n"));
    for (String more : List.of("--json", "--dry-run", "--shard=0/2")) {
      fetch(list, more).exits(2, "501 where the data has 00501", "--pad-list zip=5");
    }
    assertThat(outputFiles()).isEmpty();
    assertThat(String.join("", idsOf(list, "--pad-list", "zip=5")))
        .isEqualTo(option.equals("--in") ? "123" : "4");
    assertThat(String.join("", idsOf(list, "--pad-list", "zip=0")))
        .isEqualTo(option.equals("--in") ? "2" : "134");
    fetch(list, "--pad-list", "id=5").exits(2, "--pad-list");
  }

  @Test
  void aWorkbookIsAListOrASideTableWithItsZerosAndDates() throws IOException {
    Path file = temp.resolve("book.xlsx");
    try (OutputStream bytes = Files.newOutputStream(file);
        var book = new Workbook(bytes, "test", null)) {
      Worksheet sheet = book.newWorksheet("codes");
      sheet.value(0, 0, "My places");
      sheet.value(2, 0, "Zip");
      sheet.value(2, 1, "since");
      sheet.value(3, 0, "02108");
      sheet.value(4, 0, 501);
      sheet.style(4, 0).format("00000").set();
      sheet.value(4, 1, LocalDate.of(2024, 3, 1));
      sheet.style(4, 1).format("m/d/yy").set();
      book.newWorksheet("notes").value(0, 0, "none");
    }
    fetch("--in", "zip=" + file).exits(0, "My places", "\"codes\"");
    assertThat(pulled("id")).containsExactly("1", "3");
    assertThat(
            idsOf(
                "--table",
                "s=" + file,
                "--where",
                "day IN (SELECT since FROM s)",
                "--encoding",
                "utf-8",
                "--list-encoding",
                "utf-16"))
        .containsExactly("3");
    fetch("--in", "zip=" + write("cut.xlsx", Arrays.copyOf(Files.readAllBytes(file), 500)))
        .exits(2, "damaged");
  }

  @Test
  void aWorkbooksCellMaySpanLinesOrDays() throws IOException {
    Path file = temp.resolve("book.xlsx");
    try (OutputStream bytes = Files.newOutputStream(file);
        var book = new Workbook(bytes, "test", null)) {
      Worksheet sheet = book.newWorksheet("types");
      sheet.value(0, 0, "type");
      sheet.value(1, 0, "x\ngym\ny");
      sheet.value(2, 0, "park");
      sheet.value(3, 0, 1.25);
      sheet.style(3, 0).format("[h]:mm:ss").set();
    }
    assertThat(fetch("--in", "type=" + file).succeeds().out())
        .contains("1 of 3 values matched", "1.25");
    assertThat(pulled("id")).containsExactly("1");
  }

  @Test
  void aSavedWorkbookHoldsTextAsText() throws IOException {
    Path file = temp.resolve("result.xlsx");
    Path data = write("a.csv", "n\n1\n");
    Run.winnow(
            "query",
            data,
            "SELECT '01001' a, '=1+1' b, 1.5 c, 1234567890123456789 d, DATE '2024-01-05' e, NULL f,"
                + " true g, chr(27) || ' _x0041_ ' h",
            "--out",
            file)
        .succeeds();
    try (var book = new ReadableWorkbook(file.toFile())) {
      assertThat(
              book.getFirstSheet().read().get(1).stream()
                  .limit(5)
                  .map(cell -> cell.getType() + " " + cell.getRawValue()))
          .containsExactly(
              "STRING 01001",
              "STRING =1+1",
              "NUMBER 1.5",
              "STRING 1234567890123456789",
              "NUMBER 45296.0");
    }
    assertThat(Run.winnow("query", file, "FROM data", "--format", "csv").succeeds().lines())
        .endsWith("01001,=1+1,1.5,1234567890123456789,2024-01-05,,true,\u001b _x0041_ ");
    Run.winnow("query", data, "FROM range(1048576)", "--out", file, "--overwrite")
        .exits(2, "1,048,575 rows");
    Run.winnow("query", data, "SELECT repeat('x', 40000) AS long", "--out", file, "--overwrite")
        .exits(2, "\"long\"");
  }
}
