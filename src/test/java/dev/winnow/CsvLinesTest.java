package dev.winnow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every line of a CSV file is the header, part of a row, a blank, a title that a note quotes, or a
 * listed reject.
 */
class CsvLinesTest extends PullTest {
  private Path put(String text) {
    service.putText(null, "a.csv", text);
    return write("a.csv", text);
  }

  private static List<String> csv(String settings) {
    return Stream.of(settings.split(" "))
        .filter(setting -> !setting.isEmpty())
        .map(setting -> "--csv=" + setting)
        .toList();
  }

  private List<String> queried(Path file, Object... flags) {
    Path saved = temp.resolve("saved.parquet");
    Run.winnow("query", file, "FROM data", "--out", saved, "--overwrite", flags).succeeds();
    return Oracle.rows("FROM '" + saved + "'");
  }

  static List<Arguments> readable() {
    return List.of(
        Arguments.of("brand\nAcme\nBolt\nSmith; Jones\n", "Acme/Bolt/Smith; Jones", ""),
        Arguments.of(
            "brand\nAcme\nSmith, Jones\nBrown, Green\n", "Acme/Brown, Green/Smith, Jones", ""),
        Arguments.of(
            "tags\npark|outdoor\nfood|bar\ngym|indoor\n", "food|bar/gym|indoor/park|outdoor", ""),
        Arguments.of("\n\"a,b\"\n\"x,y\"\nz\n", "x,y/z", ""),
        Arguments.of("Visits 2024\nk;n\na;1\n", "a|1", "\"Visits 2024\""),
        Arguments.of("Report\nBy me\n\nk,n,m\na,1,2\n", "a|1|2", "\"Report\", \"By me\""),
        Arguments.of(",n\nx,a\ny,b\n", "x|a/y|b", ""),
        Arguments.of("\"two\nlines\",n\nx,1\n", "x|1", ""),
        Arguments.of("Name, first;n\nx;1\ny;2\n", "x|1/y|2", ""),
        Arguments.of("k,n\na,1\nk,n\nb,2\n\uFEFFk,n\nc,3\n", "a|1/b|2/c|3", "repeat"),
        Arguments.of("k\u0001n\na,b\u00011\n", "a,b|1", ""),
        Arguments.of("k,n\na\0b,1\n", "a\0b|1", ""),
        Arguments.of("k,n\n\"C:\\\\temp\\\",1\n", "C:\\\\temp\\|1", ""),
        Arguments.of("k,n\n\"say \\\"hi\\\"\",\\N\nb,2\n", "b|2/say \"hi\"|∅", "read as null"),
        Arguments.of("k\tn\n\"a\nb\tc\"\t1\n\"d\te\"\t2\n", "a\nb\tc|1/d\te|2", ""),
        Arguments.of(
            "k,n,d\nNA,NA,NULL\nUS,10,2024-01-05\nN/A,N/A,\\N\n",
            "N/A|∅|∅/NA|∅|∅/US|10|2024-01-05",
            "read as null"),
        Arguments.of("\"Top 10\" stores\n\nk,n\na,1\n", "a|1", "Top 10"),
        Arguments.of("k, k ,,K\na,b,c,d\n", "a|b|c|d", ""),
        Arguments.of("k,n\nNA,1\n", "NA|1", ""),
        Arguments.of(
            "k,n\na,3.0412345678901234E-6\nb,36.162663999999999\nc,NaN\nd,inf\n",
            "a|3.0412345678901236e-06/b|36.162664/c|nan/d|inf",
            ""),
        Arguments.of("k;price;n\na;1,5;1.250\n", "a|1,5|1.250", "decimal_separator"),
        Arguments.of("k, n, zip\n\"a, b\", 1.50, 02108\n", "a, b|1.5|02108", "space after"),
        Arguments.of("k,d\na,1/2/2024\n", "a|1/2/2024", "dateformat"),
        Arguments.of(
            "k,n\na,1\nb,2\nc,#DIV/0!\n",
            "a|1/b|2/c|#DIV/0!",
            "\"n\" stays text, since it has \"#DIV/0!\""),
        Arguments.of("brand\nAcme\n\nSmith; Jones\nLee; Kim\n", "Acme/Lee; Kim/Smith; Jones", ""),
        Arguments.of(
            "k,n\na,1700000000.1234567\nb,1700000000.1234568\n",
            "a|1700000000.1234567/b|1700000000.1234568",
            ""),
        Arguments.of("k,n\n1,\"12 Main St\nMemphis, TN\"\n", "1|12 Main St\nMemphis, TN", ""),
        Arguments.of(
            "city,1/22/20,1/23/20,1/24/20\nAkron,5,7,9\n", "Akron|5|7|9", "taken for the header"));
  }

  @ParameterizedTest
  @MethodSource("readable")
  void isRead(String text, String rows, String note) {
    Path file = put(text);
    Run run = fetch().exits(0, note);
    assertThat(String.join("/", pulled("*"))).isEqualTo(rows);
    assertThat(String.join("/", queried(file))).isEqualTo(rows);
    assertThat(run.err().isEmpty()).as(run.err()).isEqualTo(note.isEmpty());
  }

  static List<Arguments> ambiguous() {
    return List.of(
        Arguments.of(
            "zzw-00,tennessee,Shop,0\nzzw-01,ohio,Bar,1\n",
            "--csv header=false",
            "header=false names=key,state,name,n",
            "zzw-00|tennessee|Shop|0/zzw-01|ohio|Bar|1"),
        Arguments.of(
            "Memphis,TN\nKnoxville,TN\n",
            "--csv header=false",
            "header=false names=city,state",
            "Knoxville|TN/Memphis|TN"),
        Arguments.of("city,10\nAkron,5\n", "--csv header=true", "header=true", "Akron|5"),
        Arguments.of(
            "key,\"city\" name,visits\nk,Akron,3\n", "--csv quote=", "quote=", "k|Akron|3"),
        Arguments.of("k\tn\n\"6 inch\t1\nb\t2\n", "--csv quote=", "quote=", "\"6 inch|1/b|2"),
        Arguments.of(
            "n\tk\n1\t\"6 inch\n2\tb\n3\t5\"\n", "--csv quote=", "quote=", "1|\"6 inch/2|b/3|5\""),
        Arguments.of("n\tk\n1\t\"a\n2\tb\"\n", "--csv quote='\"'", "quote='\"'", "1|a\n2\tb"),
        Arguments.of("Report,Q one\nBy,me\n\nk,n,m\na,1,2\n", "--csv skip=3", "skip=3", "a|1|2"),
        Arguments.of("Report:,Q1,\nBy:,me,\n,,\nk,n,m\na,1,2\n", "--csv skip=3", "skip=3", "a|1|2"),
        Arguments.of("Visits, all\n\nk,n\na,1\n", "--csv skip=2", "skip=2", "a|1"),
        Arguments.of("Who,,What,\nk,l,n,m\na,b,1,2\n", "--csv skip=1", "skip=1", "a|b|1|2"),
        Arguments.of("\"a\"^\"b\"\n\"x\"^\"y\"\n", "--csv delim=", "delim=^", "x|y"),
        Arguments.of("\"Brand\" name\nAcme\n", "--csv quote=", "quote=", "Acme"),
        Arguments.of("\"Top\n\nk,n\na,1\n\"b\",2\n", "--csv skip=", "skip=2", "a|1/b|2"),
        Arguments.of("k1,NA,5\nk2,7,6\n", "--csv header=false", "header=false", "k1|∅|5/k2|7|6"),
        Arguments.of(
            "#c,d,e\n#d\nk,n\nA,#fff\n\"B\n#\",a#b\n", "comment=", "comment=#", "A|#fff/B\n#|a#b"),
        Arguments.of("a,true\nb,false\n", "--csv header=false", "header=false", "a|true/b|false"),
        Arguments.of(
            "\"x\",\"y\"\n\"r\",3,\"a\"\n\"s\",4,\"b\"\n",
            "--csv names=row,x,y",
            "names=row,x,y",
            "r|3|a/s|4|b"),
        Arguments.of(
            "k,t,u\n1,\"x,y\n2,x,y\n3,x\",y\n", "--csv quote=", "quote=", "1|\"x|y/2|x|y/3|x\"|y"),
        Arguments.of(
            "note\n".repeat(12) + "k,n\na,1\nb,2\n", "--csv skip=12", "skip=12", "a|1/b|2"),
        Arguments.of("k,n\na,1\n# the end\n", "comment=", "comment=#", "a|1"),
        Arguments.of(
            "k,n\n\"\\\"a\\\"\",1\n\"C:\\temp\",2\n",
            "--csv escape='\\'",
            "escape='\\'",
            "\"a\"|1/C:temp|2"));
  }

  @ParameterizedTest
  @MethodSource("ambiguous")
  void isRefusedWithTheSettingThatReadsIt(
      String text, String advice, String settings, String rows) {
    Path file = put(text);
    fetch().exits(6, "a.csv", advice);
    Run.winnow("query", file, "FROM data").exits(6, "a.csv", advice);
    if (!text.startsWith("Memphis")) {
      Run.winnow("query", write("b.csv", "n\n1\n"), "FROM s", "--table", "s=" + file)
          .exits(6, "a.csv", "Save it as");
    }
    fetch(csv(settings), "--overwrite").succeeds();
    assertThat(String.join("/", pulled("*"))).isEqualTo(rows);
    assertThat(String.join("/", queried(file, csv(settings)))).isEqualTo(rows);
  }

  @Test
  void theSettingsForValuesApplyOnlyToColumnsThatTheyFit() {
    Path file = put("k^d^x^note\na^1/2/2024^1,5^1,5\nb^12/31/2024^-^why\n");
    List<String> settings = csv("delim=^ dateformat=%m/%d/%Y decimal_separator=, nullstr=-");
    for (String where : List.of("true", "d > '2024-01-01' AND coalesce(x, 0) < 2")) {
      fetch(settings, "--where", where, "--overwrite").succeeds();
      assertThat(pulled("*"))
          .containsExactly("a|2024-01-02|1.5|1,5", "b|2024-12-31|∅|why")
          .isEqualTo(queried(file, settings));
    }
    fetch(csv("delim=^"), "--where", "true").exits(5, "--csv nullstr");
    fetch(csv("sep=,")).exits(2, "delim");
    fetch(csv("skip=two")).exits(2, "number of lines");
  }

  @Test
  void aRowOfNullsIsARowAndAShortYearIsNoDate() {
    put("d,n\n1/2/2024,1\nnil,nil\n1/3/24,2\n");
    fetch(csv("nullstr=nil dateformat=%m/%d/%Y")).succeeds();
    assertThat(pulled("*")).containsExactly("1/2/2024|1", "1/3/24|2", "∅|∅");
  }

  @Test
  void aQueryTooRefusesAPartWithoutItsHeader() {
    write("parts/a.csv", "k,name\nk1,Ann\n");
    write("parts/b.csv", "k2,Bob\nk3,Cy\n");
    Path parts = temp.resolve("parts");
    Run.winnow("query", parts, "FROM data").exits(6, "b.csv", "--csv header=false");
    assertThat(queried(parts, csv("header=false names=k,name")))
        .containsExactly("k1|Ann", "k2|Bob", "k3|Cy");
  }

  @Test
  void partsThatShareOneCellByChanceOrANoteAmongParquetAreRefused() {
    write("parts/a.csv", "k0,ohio,Cafe\nk1,utah,Bar\n");
    write("parts/b.csv", "k2,iowa,Cafe\nk3,utah,Bar\n");
    write("noted/a.txt", "Pulled in March\nAsk Jo first\n");
    write("noted/b.parquet", Oracle.parquet("SELECT 1 AS n"));
    for (String folder : List.of("parts", "noted")) {
      Run.winnow("query", temp.resolve(folder), "FROM data").exits(6, "--exclude");
      Run.winnow("fetch", "--files", temp.resolve(folder), "--out", temp.resolve("of-" + folder))
          .exits(6, "--exclude");
    }
  }

  @Test
  void aHeaderInAnotherEncodingCostsNoRow() {
    service.put(null, "a.csv", "año,k\nx,y\nz,w\n".getBytes(ISO_8859_1));
    fetch().exits(6, "line 1", "--encoding windows-1252");
    fetch("--encoding", "windows-1252").succeeds();
    assertThat(pulled("año")).containsExactly("x", "z");
  }

  @Test
  void oneFilesDecimalCommasSpeakForTheNext() {
    write("parts/a.csv", "k;v;w\na;1,5;2\n");
    write("parts/b.csv", "k;v;w\nb;2;1.250\n");
    assertThat(queried(temp.resolve("parts"))).containsExactly("a|1,5|2", "b|2|1.250");
  }

  @Test
  void aFilterDoesNotHideASuspectRow() {
    put("n\tk\n1\t\"6 inch\n2\tb\n3\t5\"\n4\tc\n");
    fetch("--all-text", "--where", "n IN (SELECT '2') AND n::INT = 2").exits(6, "--csv quote=");
  }

  @Test
  void oneFilesEscapeIsNotTheNextOnes() {
    service.putText(null, "a.csv", "k,n\n\"\\\"a\\\"\",1\n");
    service.putText(null, "b.csv", "k,n\n\"x\\\\y\",2\n");
    fetch().succeeds();
    assertThat(pulled("k")).containsExactly("\"a\"", "x\\\\y");
  }

  @Test
  void aNullMarkerMeansTheSameWhateverFileComesFirst() {
    service.putText("a", "a.csv", "k,n\na,NA\n");
    fetch().succeeds();
    assertThat(pulled("n")).containsExactly("NA");
    service.putText("b", "a.csv", "k,n\nb,9\nc,10\n");
    fetch().succeeds();
    assertThat(pulled("max(n), count(n)")).containsExactly("10|2");
    service.putText("c", "a.csv", "k,n\nd,US\n");
    fetch().succeeds();
    assertThat(pulled("n")).containsExactly("10", "9", "NA", "US");
  }

  @Test
  void aLateNullMarkerInAFilteredColumnIsNoted() {
    put("k,n\n" + "a,1\n".repeat(20_000) + "b,NULL\nc,7\n");
    fetch("--where", "n > 5 OR n IS NULL", "--select", "k").exits(0, "read as null");
    assertThat(pulled("k")).containsExactly("b", "c");
  }

  @Test
  void aLongIntegerIsNotRoundedAmongFloats() {
    service.putText("a", "a.csv", "k,n\na,1.5\n");
    fetch().succeeds();
    service.putText("b", "a.csv", "k,n\nb,9007199254740993\n");
    fetch().exits(6, "9007199254740993", "--types n=VARCHAR");
    fetch("--types", "n=VARCHAR").succeeds();
    assertThat(pulled("n")).containsExactly("1.5", "9007199254740993");
  }

  @Test
  void aTimeWithAnOffsetCountsByUtc() {
    put("t,n\n2024-01-01 23:00:00.000 -0800,1\n2024-01-01 01:00:00.000 -0800,2\n");
    fetch("--date-column", "t", "--from", "2024-01-02").succeeds();
    assertThat(pulled("*")).containsExactly("2024-01-01 23:00:00.000 -0800|1");
    fetch("--date-column", "t", "--from", "2024-01-02", "--types", "t=TIMESTAMPTZ", "--overwrite")
        .succeeds();
    assertThat(pulled("*")).containsExactly("2024-01-02 07:00:00+00|1");
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 5001})
  void aBadQuoteIsTheSameWhereverItIs(int line) throws IOException {
    put(
        "\"k\",\"n\"\n"
            + "\"a\nb\",1\n"
            + "a,1\n".repeat(line - 4)
            + "\"b\"x,2\n"
            + "c,3\n".repeat(3));
    fetch().exits(6, "line " + (line - 1), "--rejects");
    Path rejects = temp.resolve("rejects.csv");
    fetch("--rejects", rejects).succeeds();
    assertThat(pulled("count(*)")).containsExactly("" + line);
    assertThat(Oracle.rows("SELECT line, row FROM '" + rejects + "'"))
        .containsExactly(line + "|\"b\"x,2");
  }

  @Test
  void rejectsNeverStandForRowsThatAreNotListed() {
    for (String rest :
        List.of(
            "\"open,2\n" + ("y".repeat(50) + ",3\n").repeat(500_000),
            "x".repeat(33_000_000) + ",2\nc,3\n",
            "\"open,2\nc,3\n\"d\",4\n")) {
      put("k,n\na,1\n" + rest);
      fetch("--rejects", temp.resolve("rejects.csv")).exits(6, "a.csv: line 3");
    }
  }

  @Test
  void aQuoteThatNeverClosesIsSeenInABatchOfManyFilesToo() {
    for (int i = 0; i < 30; i++) {
      service.putText(null, i + ".csv", "k,n\n\"a\",1\n" + (i % 3 == 1 ? "b,\"2\nc,\"\"3\n" : ""));
    }
    fetch("--threads", "1").exits(6, "could not read 10 files", "line 3");
    assertThat(pulled("count(*)")).containsExactly("20");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows", "rows.gz", "rows.csv"})
  void jsonIsNamedAsSuch(String name) {
    for (String text :
        List.of(
            "{\"a\": 1, \"b\": 2}\n{\"a\": 3, \"b\": 4}\n",
            "{\n \"type\": \"FeatureCollection\",\n \"features\": []\n}",
            "[\n{\"a\": 1}]")) {
      byte[] bytes = name.endsWith("gz") ? CsvTest.gzip(text) : text.getBytes(UTF_8);
      service.put(null, name, bytes);
      fetch().exits(6, "JSON");
      Run.winnow("query", write(name, bytes), "FROM data").exits(6, "JSON");
    }
  }

  private static byte[] packed(String ending, String... texts) throws IOException {
    var bytes = new ByteArrayOutputStream();
    if (ending.equals("zip")) {
      try (var zip = new ZipOutputStream(bytes)) {
        zip.putNextEntry(new ZipEntry("__MACOSX/._a.csv"));
        zip.putNextEntry(new ZipEntry("a.csv"));
        zip.setLevel(0);
        zip.write(String.join("", texts).getBytes(UTF_8));
      }
      return bytes.toByteArray();
    }
    for (String text : texts) {
      try (OutputStream member =
          new CompressorStreamFactory()
              .createCompressorOutputStream(
                  Map.of("gz", "gz", "zst", "zstd", "bz2", "bzip2").get(ending), bytes)) {
        member.write(text.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zst", "bz2", "zip"})
  void aPackedFileIsReadWholeOrNotAtAll(String ending) throws IOException {
    String name = "a.csv." + ending;
    byte[] whole = packed(ending, "k,n\na,1\n", "b,2\n");
    int second =
        ending.equals("zip")
            ? new String(whole, ISO_8859_1).indexOf("b,2")
            : packed(ending, "k,n\na,1\n").length;
    byte[] flipped = whole.clone();
    flipped[second] ^= 1;
    for (byte[] damaged :
        List.of(flipped, Arrays.copyOf(whole, second + 1), Arrays.copyOf(whole, second + 5))) {
      service.put(null, name, damaged);
      fetch().exits(6, name, "damaged");
    }
    service.put(null, name, whole);
    fetch().succeeds();
    assertThat(pulled("*")).containsExactly("a|1", "b|2").isEqualTo(queried(write(name, whole)));
  }

  @Test
  void theStartOfALargeFileMayEndWithinACell() {
    put(
        "n,k\n"
            + IntStream.range(0, 2000)
                .mapToObj(i -> i + ",\"" + "line\n".repeat(200) + "\"\n")
                .collect(Collectors.joining()));
    assertThat(command("head", "-n", 3, "--select", "n", "--format", "csv").succeeds().lines())
        .containsExactly("n", "0", "1", "2");
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() / 2);
  }

  @Test
  void thousandsOfColumnsAreTypedLikeAFew() {
    Function<IntFunction<String>, String> line =
        cell -> IntStream.range(0, 2000).mapToObj(cell).collect(Collectors.joining(",", "", "\n"));
    put(
        line.apply(i -> "v" + i)
            + line.apply(i -> List.of("1", "1.5", "007", "NA").get(i % 4))
            + line.apply(i -> "2"));
    fetch("--memory", "1GB").succeeds();
    assertThat(outputSchemas().get(0))
        .hasSize(2000)
        .endsWith("v1996 BIGINT", "v1997 DOUBLE", "v1998 VARCHAR", "v1999 BIGINT");
  }
}
