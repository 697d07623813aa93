package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.PagedFile;
import dev.winnow.testing.PullTest;
import dev.winnow.testing.RandomFiles;
import java.util.Collections;
import java.util.function.IntFunction;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A page is fetched only as far as its wanted rows, and a wrong guess of how far changes no row.
 */
class CutPagesTest extends PullTest {
  private static final int ROWS = 20_000;

  private static PagedFile onePage(int dictionaryPages, IntFunction<Object> text) {
    var file =
        new PagedFile()
            .required("id", Type.INT32, 0, row -> row)
            .required("text", Type.BYTE_ARRAY, dictionaryPages, text);
    file.pageRows = () -> ROWS;
    return file;
  }

  /** Returns the share of the file that was served. */
  private double pull(byte[] file, String where) {
    service.put(null, "a.parquet", file);
    fetch("--where", where).succeeds();
    assertPulled("*", where);
    return (double) service.bytesServed.get() / (double) service.bytesStored();
  }

  @ParameterizedTest
  @CsvSource({"0, false", "0, true", "1, false"})
  void theRestOfAPageOrADictionaryIsLeft(int dictionaryPages, boolean offsetIndex) {
    PagedFile file = onePage(dictionaryPages, RandomFiles::padding);
    file.offsetIndex = offsetIndex;
    assertThat(pull(file.write(ROWS), "id IN (7, 3000)")).isLessThan(0.3);
  }

  @Test
  void soIsThatOfAPageInSnappy() {
    service.putParquet(
        null,
        "a",
        "SELECT i AS id, repeat(sha256(i::VARCHAR), 2) || md5(i::VARCHAR) AS text FROM range(60000)"
            + " r(i)");
    fetch("--where", "id IN (7, 6000)").succeeds();
    assertPulled("*", "id IN (7, 6000)");
    assertThat(service.bytesServed.get()).isLessThan(service.bytesStored() * 3 / 10);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void largeValuesAtTheStartAreFetchedAfterAll(int dictionaryPages) {
    PagedFile file =
        onePage(dictionaryPages, row -> RandomFiles.padding(row).repeat(row < 3000 ? 5 : 1));
    assertThat(pull(file.write(ROWS), "id = 3000")).isBetween(0.9, 1.1);
  }

  @Test
  void soIsADictionaryThatIsNotInTheOrderOfItsRows() {
    PagedFile file = onePage(1, RandomFiles::padding);
    file.editDictionary = Collections::reverse;
    assertThat(pull(file.write(ROWS), "id = 3000")).isBetween(0.9, 1.1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"checksums", "version 2", "gzip"})
  void otherPagesAreTakenWhole(String kind) {
    PagedFile file = onePage(0, RandomFiles::padding);
    file.checksums = kind.equals("checksums");
    file.version2 = kind.equals("version 2");
    file.gzip = kind.equals("gzip");
    assertThat(pull(file.write(ROWS), "id = 7")).isBetween(0.99, 1.1);
  }
}
