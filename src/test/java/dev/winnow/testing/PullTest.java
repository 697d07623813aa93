package dev.winnow.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A service, an output folder, and the oracle's view of both. */
@Timeout(90)
public abstract class PullTest {
  protected static final String TENNESSEE = "state = 'tennessee'";

  private static final Map<String, byte[]> MADE = new ConcurrentHashMap<>();

  @TempDir protected Path temp;
  protected Path out;
  protected Service service;

  @BeforeEach
  protected void startService() throws IOException {
    temp = temp.toRealPath();
    out = temp.resolve("out");
    service = new Service();
  }

  @AfterEach
  protected void stopService() {
    assertThat(service.keyReachedTheFiles).as("the key reached the file host").isFalse();
    service.close();
  }

  /** A day of visits, in which most bytes are in {@code notes}. */
  protected static String visits(Object day, int rows) {
    return """
    SELECT DATE '%1$s' AS day, i + (DATE '%1$s' - DATE '2023-01-01') * 1000000 AS id,
           ['tennessee', 'ohio', 'texas', 'utah'][i %% 4 + 1] AS state,
           ['Memphis', 'Nashville', 'Oak Ridge'][i %% 3 + 1] AS city,
           sha256('%1$s' || i) || sha256(i || '%1$s') AS notes
    FROM range(%2$d) t(i)\
    """
        .formatted(day, rows);
  }

  /** One file for each of these days of January 2024. */
  protected List<Service.File> putDays(int first, int last, int rows) {
    List<Service.File> files = new ArrayList<>();
    for (int day = first; day <= last; day++) {
      String key = LocalDate.of(2024, 1, 1).plusDays(day - 1L).toString();
      files.add(
          service.put(
              key,
              "data.snappy.parquet",
              MADE.computeIfAbsent(visits(key, rows), Oracle::parquet)));
    }
    return files;
  }

  protected Run fetch(Object... args) {
    return command("fetch", "--out", out, args);
  }

  protected Run command(String name, Object... args) {
    return Run.with(service.environment(), "", name, "--dataset", service.http.url(), args);
  }

  protected ProcessBuilder fetchInChild(Object... args) {
    return Child.command(
        service.environment(), "fetch", "--dataset", service.http.url(), "--out", out, args);
  }

  /** The service's Parquet files as they are now, whole, as a relation named {@code data}. */
  protected String source() {
    try {
      Path folder = Files.createTempDirectory(temp, "source");
      int number = 0;
      for (Service.File file : service.files()) {
        Files.write(folder.resolve(number++ + ".parquet"), file.bytes());
      }
      return "read_parquet('" + folder + "/*.parquet', union_by_name = true) data";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  protected List<String> pulled(String columns) {
    return Oracle.rows("SELECT " + columns + " FROM " + Oracle.pulled(out));
  }

  protected void assertPulled(String columns, String where) {
    List<String> expected =
        Oracle.rows("SELECT " + columns + " FROM " + source() + " WHERE " + where);
    assertThat(expected).as("the oracle's rows").isNotEmpty();
    assertSame(pulled(columns), expected);
  }

  /** Tells of the first difference only, since a list of thousands would hide it. */
  protected static void assertSame(List<String> actual, List<String> expected) {
    for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
      if (!actual.get(i).equals(expected.get(i))) {
        assertThat(actual.get(i))
            .as("row %d of %d, where %d are expected", i, actual.size(), expected.size())
            .isEqualTo(expected.get(i));
      }
    }
    assertThat(actual.size()).as("rows").isEqualTo(expected.size());
  }

  /** The distinct schemas of the output's files. */
  protected List<List<String>> outputSchemas() {
    return outputFiles().stream()
        .map(file -> Oracle.columns("FROM read_parquet('" + file + "', hive_partitioning = false)"))
        .distinct()
        .toList();
  }

  protected List<Path> outputFiles() {
    return filesIn(out);
  }

  protected List<String> outputFolders() {
    return outputFiles().stream()
        .map(file -> out.relativize(file.getParent()).toString().replace('\\', '/'))
        .distinct()
        .toList();
  }

  protected static List<Path> filesIn(Path folder) {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  protected Path state() {
    return out.resolveSibling(out.getFileName() + ".winnow");
  }

  protected Path write(String name, String text) {
    return write(name, text.getBytes(UTF_8));
  }

  protected Path write(String name, byte[] bytes) {
    try {
      Files.createDirectories(temp.resolve(name).getParent());
      return Files.write(temp.resolve(name), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  protected Run verify() {
    return Run.winnow("verify", out);
  }
}
