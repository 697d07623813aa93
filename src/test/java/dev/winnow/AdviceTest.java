package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.support.Disk;
import dev.winnow.testing.Oracle;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each refusal names a cure, and the cure works when it is followed. */
class AdviceTest extends PullTest {
  @BeforeEach
  void putPlaces() {
    service.putParquet(
        null,
        "a",
        "FROM (VALUES (722511, '37201', 0), (445110, '01001', 7)) t(naics_code, zipcode, visits)");
    service.putParquet(null, "b", "SELECT 111110 AS naics_code, '99999' AS zipcode, 1 AS visits");
  }

  @Test
  void likeOnANumber() {
    fetch("--where", "naics_code LIKE '722%'").exits(2, "CAST(column AS VARCHAR) LIKE");
    fetch("--where", "CAST(naics_code AS VARCHAR) LIKE '722%'").succeeds();
    assertThat(pulled("zipcode")).containsExactly("37201");
  }

  @Test
  void aFunctionOfAnExtension() {
    assertThat(
            fetch("--where", "ST_Contains(zipcode, zipcode)")
                .exits(2, "spatial", "does not load")
                .err())
        .doesNotContain("INSTALL");
  }

  @Test
  void anotherFilterAfterASample() {
    fetch("--sample", "1").succeeds();
    fetch("--sample", "1", "--where", "visits > 0").exits(5, "delete this one");
    Disk.deleteTree(out);
    fetch("--sample", "1", "--where", "visits > 0").succeeds();
  }

  @Test
  void aFilterThatIsNoCondition() {
    fetch("--where", "visits").exits(2, "not a condition", "double quotes");
    fetch("--where", "visits>5").succeeds();
    assertThat(pulled("zipcode")).containsExactly("01001");
  }

  @Test
  void aMissingComma() {
    fetch("--select", "naics_code zipcode").exits(2, "comma", "AS");
    fetch("--select", "naics_code AS zipcode, visits n").succeeds();
    assertThat(pulled("zipcode, n")).contains("445110|7");
  }

  @Test
  void aColumnNameCannotSteerTheTerminalThroughAPipe() {
    Path file = write("a.parquet", Oracle.parquet("SELECT 1 AS \"a\u001b[2J\\\""));
    assertThat(Run.winnow("schema", file, "--postgres").succeeds().out())
        .contains("U&\"a\\001b[2J\\005c\" INTEGER")
        .doesNotContain("\u001b");
  }

  @Test
  void aLambdaOfDuckDb1() {
    assertThat(
            fetch("--select", "list_transform([visits], x -> x + 1) AS n")
                .exits(2, "lambda x")
                .err())
        .doesNotContain("SET");
    fetch("--select", "list_transform([visits], lambda x: x + 1) AS n").succeeds();
  }

  @Test
  void aDivisionByZero() {
    assertThat(fetch("--select", "1 // visits AS n").exits(2, "TRY(").err()).doesNotContain("SET");
    fetch("--select", "TRY(1 // visits) AS n", "--overwrite").succeeds();
  }
}
