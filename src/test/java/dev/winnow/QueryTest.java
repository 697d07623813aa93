package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTest extends PullTest {
  private Path numbers() {
    return write("in/numbers.csv", "zip,n\n01001,9007199254740993\n37201,2\n37201,3\n");
  }

  private static List<String> csv(Object path, String sql, Object... flags) {
    return Run.winnow("query", path, sql, "--format", "csv", flags).succeeds().lines();
  }

  @Test
  void printsATableCsvOrJsonWithEveryDigit() {
    String sql =
        "SELECT zip, sum(n) AS total, 0.1234567890123456789::DECIMAL(19,19) AS d, 'nan'::DOUBLE AS"
            + " x, NULL AS z, ['a,b'] AS l FROM data GROUP BY 1 ORDER BY 1;";
    assertThat(Run.winnow("query", numbers(), "SELECT zip, n FROM data ORDER BY n LIMIT 1").lines())
        .containsExactly("zip    n", "-----  -", "37201  2");
    assertThat(csv(numbers(), "@" + write("q.sql", "-- totals\n" + sql + " -- done\n")).get(1))
        .isEqualTo("01001,9007199254740993,.1234567890123456789,nan,,\"['a,b']\"");
    Run json = Run.winnow("query", numbers(), sql, "--json").succeeds();
    assertThat(json.json()).hasSize(2);
    assertThat(json.out())
        .contains(
            "{\"zip\":\"01001\",\"total\":9007199254740993,\"d\":0.1234567890123456789,\"x\":\"nan\",\"z\":null,\"l\":[\"a,b\"]}");
  }

  @Test
  void anIncompletePullIsRefusedUnlessAllowed() {
    putDays(1, 4, 8);
    fetch("--sample", "2").succeeds();
    Run.winnow("query", out, "FROM data").exits(3, "--allow-incomplete");
    assertThat(csv(out, "SELECT count(*) AS n FROM data", "--allow-incomplete"))
        .containsExactly("n", "16");
  }

  @Test
  void filesOfDifferentSchemasAndHiveFoldersChangeNoValue() {
    write("state=tn/in/zip=01001/a.parquet", Oracle.parquet("SELECT 1 AS v, 'ohio' AS state"));
    write("state=tn/in/zip=37201/a.parquet", Oracle.parquet("SELECT 1.6::DOUBLE AS \"V\""));
    write("state=tn/in/_SUCCESS", "");
    for (String path : List.of(temp + "/state=tn/in", temp + "/state=tn/in/*/*.parquet")) {
      assertThat(csv(path, "FROM data ORDER BY v"))
          .containsExactly("v,state,zip", "1.0,ohio,01001", "1.6,,37201");
    }
  }

  @Test
  void joinsFurtherTablesAndPivots() {
    Path names = write("names.csv", "zip;name\n01001;Agawam\n");
    assertThat(
            csv(
                numbers(),
                "SELECT name FROM data JOIN names USING (zip)",
                "--table",
                "names=" + names))
        .containsExactly("name", "Agawam");
    assertThat(csv(numbers(), "PIVOT (SELECT zip FROM data) ON zip USING count(*)"))
        .containsExactly("01001,37201", "1,2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"r.csv", "r.csv.gz", "r.parquet", "r"})
  void savesExactlyAndReplacesNothingUnlessTold(String name) {
    Path target = temp.resolve("saved").resolve(name);
    String sums = "SELECT zip, sum(n) AS total FROM data GROUP BY 1";
    assertThat(Run.winnow("query", numbers(), sums, "--out", target).succeeds().out())
        .contains("2 rows", "written, from 45 B of input");
    Run.winnow("query", numbers(), "SELECT 1", "--out", target).exits(5, "--overwrite");
    Run.winnow("query", numbers(), "SELECT error('late') FROM data", "--out", target, "--overwrite")
        .exits(2, "late");
    assertThat(csv(target, "FROM data ORDER BY 1"))
        .containsExactly("zip,total", "01001,9007199254740993", "37201,5");
    Run.winnow("query", target, "SELECT count(*) AS n FROM data", "--out", target, "--overwrite")
        .succeeds();
    assertThat(csv(target, "FROM data")).containsExactly("n", "2");
    assertThat(target.getParent().toFile().list()).allMatch(left -> left.startsWith("r"));
  }

  @Test
  void savesAPartitionedFolderThatReadsBackExactly() {
    Run.winnow("query", numbers(), "FROM data", "--out", out, "--partition-by", "zip").succeeds();
    assertThat(pulled("zip, n")).containsExactly("01001|9007199254740993", "37201|2", "37201|3");
    verify().succeeds();
    Run.winnow("query", out, "FROM data", "--out", out.resolve("inside.csv")).exits(5, "inside");
  }

  @Test
  void addsTablesToADatabaseFile() {
    Path database = temp.resolve("lab.duckdb");
    Run.winnow("query", numbers(), "FROM data", "--out", database).succeeds();
    Run.winnow("query", numbers(), "SELECT 1 AS n", "--out", database + ":my table").succeeds();
    Run.winnow("query", numbers(), "SELECT 2 AS n", "--out", database + ":My Table")
        .exits(5, "--overwrite");
    Run.winnow("query", numbers(), "SELECT 2 AS n", "--out", database + ":my table", "--overwrite")
        .succeeds();
    Run.winnow(
            "query",
            database + ":my table",
            "SELECT n + 1 AS n FROM data",
            "--out",
            database + ":my table",
            "--overwrite")
        .succeeds();
    Run.winnow("query", database + ":other", "FROM data").exits(2, "my table");
    Oracle.run("ATTACH '" + database + "' AS saved (READ_ONLY)");
    assertThat(Oracle.rows("SELECT count(*), (FROM saved.\"my table\") FROM saved.lab"))
        .containsExactly("3|3");
    Oracle.run("DETACH saved");
  }

  @Test
  void whatIsNotOneQueryIsRefused() {
    Run.winnow("query", numbers(), "SELECT 1; SELECT 2").exits(2, "one SELECT");
    Run.winnow("query", numbers(), "COPY data TO '" + temp.resolve("x.csv") + "'")
        .exits(2, "--out");
    Run.winnow("query", numbers(), "SELECT nn FROM data").exits(2, "nn");
    Run.winnow("query", write("bad.csv", "a,b\n1,2\n3\n"), "FROM data")
        .exits(6, "bad.csv", "line 3");
    Run.winnow("query", write("bad.parquet", "PAR1 and no more"), "FROM data")
        .exits(6, "bad.parquet");
  }
}
