package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PagedFile;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.RandomFiles;
import dev.winnow.testing.Run;
import java.nio.file.Path;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --in}, {@code --not-in} and {@code --table}. */
class ListsTest extends PullTest {
  @BeforeEach
  void putPlaces() {
    service.putParquet(
        null,
        "a",
        "FROM (VALUES (1, '01001', 'Smith, Jones'), (2, '37201', 'Zed'), (3, '37202', 'zip'), (4,"
            + " NULL, '')) t(id, zip, name)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "01001\n37201\n",
        "01001\r\n\r\n 37201 \r\n01001",
        "\uFEFFZIP\n\"01001\"\n\"\"\n37201\n",
        "My codes\n\nzip\n01001\n37201\n",
        "label,Zip\na,01001\nb,\n,\nc,37201\n",
        "My codes;\n;\nlabel;zip\r\na;01001\r\nc;37201\r\n",
        "label\tzip\na\t01001\nc\t37201\n"
      })
  void aListAsPeopleSaveIt(String text) {

    Run run = fetch("--in", "zip=" + write("list.csv", text)).succeeds();
    assertThat(pulled("id")).containsExactly("1", "2");
    assertThat(run.out()).contains("2 of 2 values matched");
  }

  @Test
  void saysWhichValuesDidNotMatch() {
    Run run =
        fetch("--select", "id", "--in", "zip=" + write("list.txt", "2108\n37201\n")).succeeds();
    assertThat(run.out()).contains("1 of 2 values matched", "Not matched: 2108", "leading zeros");
  }

  @Test
  void aCommaInAPlainListIsPartOfTheValue() {
    fetch("--in", "name=" + write("list.txt", "Smith, Jones\nBrown, Green\n")).succeeds();
    assertThat(pulled("id")).containsExactly("1");
  }

  @Test
  void aTableOfSeveralColumnsMustSayWhichOne() {
    Path list = write("list.csv", "code,label\n37201,a\n");
    fetch("--in", "zip=" + list).exits(2, "code, label");
    fetch("--in", "zip=" + write("empty.txt", "\n")).exits(2, "no values");
    fetch("--in", "zip=" + temp.resolve("absent.txt")).exits(2, "absent.txt");
    fetch("--in", "zip=" + list + ":CODE").succeeds();
    assertThat(pulled("id")).containsExactly("2");
  }

  @Test
  void allListsMustHoldAndANullIsInNone() {
    Path ids = write("ids.txt", "1\n002\n2.6\n4.0\nx\n");
    fetch(
            "--in",
            "id=" + ids,
            "--not-in",
            "zip=" + write("zips.parquet", Oracle.parquet("FROM (VALUES ('01001'), (NULL))")))
        .succeeds();
    assertThat(pulled("id")).containsExactly("2", "4");
  }

  @Test
  void anEarlierPullIsAListEvenByItsPartitionColumn() {
    fetch("--where", "id > 1", "--partition-by", "id").succeeds();
    Path earlier = out;
    out = temp.resolve("second");
    fetch("--not-in", "id=" + earlier).succeeds();
    assertThat(pulled("id")).containsExactly("1");
  }

  @Test
  void aListsValuesArePartOfTheRequestAndItsSpellingIsNot() {
    fetch("--in", "id=" + write("list.txt", "1\n2\n")).succeeds();
    fetch("--in", "id=" + write("other.txt", "id\r\n2\r\n1\r\n")).succeeds();
    fetch("--in", "id=" + write("list.txt", "1\n3\n")).exits(5, "--in");
  }

  @Test
  void aMillionIdsPruneLikeAnyFilter() {
    var file =
        new PagedFile()
            .optional("id", Type.INT64, 0, row -> (long) row)
            .optional("pad", Type.BYTE_ARRAY, 0, RandomFiles::padding);
    file.offsetIndex = true;
    service.put(null, "a.snappy.parquet", file.write(40_000));
    Oracle.run(
        "COPY (SELECT i + 39990 FROM range(1000000) t(i)) TO '"
            + temp.resolve("ids.txt")
            + "' (HEADER false)");
    assertThat(fetch("--in", "id=" + temp.resolve("ids.txt")).succeeds().out())
        .contains("10 of 1,000,000 values matched");
    assertPulled("*", "id >= 39990");
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() / 5);
  }

  @Test
  void aSideTableServesASubqueryAndIsPartOfTheRequest() {
    String near = "EXISTS (SELECT * FROM points p WHERE abs(p.x - id) < 0.5)";
    fetch("--table", "points=" + write("points.csv", "x,label\n1.2,a\n3.9,b\n"), "--where", near)
        .succeeds();
    assertThat(pulled("id")).containsExactly("1", "4");
    fetch("--table", "points=" + write("points.csv", "x,label\n1.2,a\n"), "--where", near)
        .exits(5, "--table");
  }
}
