package dev.winnow.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.csv.TextFiles;
import dev.winnow.csv.TextSettings;
import dev.winnow.duckdb.Engine;
import dev.winnow.http.Http;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Dates;
import dev.winnow.model.FileTypes;
import dev.winnow.model.Messages;
import dev.winnow.model.Partitioning;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.StagedRows;
import dev.winnow.options.CsvOptions;
import dev.winnow.options.HttpPolicy;
import dev.winnow.options.Settings;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.ParsedQuery;
import dev.winnow.query.SourceTypes;
import dev.winnow.support.Disk;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Tasks;
import dev.winnow.testing.InstantClock;
import dev.winnow.testing.MemoryFile;
import dev.winnow.testing.Oracle;
import dev.winnow.types.TextRules;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files in memory, through the whole pipeline, into a list. */
@Timeout(60)
class ScanPipelineTest implements RowSink, Messages {
  @TempDir Path temp;
  private final Tasks tasks = new Tasks();
  private final Engine engine = new Engine(tasks, Engine.Limits.SMALL, Map.of());
  private final Http http =
      new Http(
          new HttpPolicy(4, 0, Duration.ZERO, Long.MAX_VALUE, Map.of()), this, new InstantClock());
  private final List<ScannedFiles> scanned = new CopyOnWriteArrayList<>();
  private final List<Path> staged = new CopyOnWriteArrayList<>();
  private final List<String> notices = new CopyOnWriteArrayList<>();
  private Dates dates = Dates.ALL;

  @AfterEach
  void close() {
    http.close();
    engine.close();
    tasks.close();
  }

  private static MemoryFile parquet(String name, String query) {
    return new MemoryFile(
        "2024-01", name + ".parquet", "", Oracle.parquet(query, ", ROW_GROUP_SIZE 2048"));
  }

  private static MemoryFile csv(String name, String text) {
    return new MemoryFile("2024-01", name + ".csv", "", text.getBytes(UTF_8));
  }

  /** The types are those of the first file. */
  private ScanResult scan(String select, String where, MemoryFile... files) {
    var scratch = new ScratchSpace(Disk.folder(temp.resolve("scratch")));
    var scanner =
        new Scanner(
            engine,
            tasks,
            http,
            scratch,
            new TextFiles(
                engine,
                scratch,
                new TextSettings(UTF_8, CsvOptions.NONE, TextSettings.Role.DATA),
                this),
            this,
            new Scanner.Options(Settings.Reader.RANGES, 4, 0, Long.MAX_VALUE, 1000));
    ScanPipeline pipeline =
        scanner.newPipeline(Scanner.Limit.NONE, new ProgressTracker(() -> 0, () -> 0));
    var query =
        new ParsedQuery(
            engine,
            new ParsedQuery.Text(select, where, null, List.of(), null),
            new ParsedQuery.Reading(Map.of(), false, TextRules.of(CsvOptions.NONE), Map.of()),
            List.of(),
            null);
    List<FileTypes> sample =
        new SchemaSampler(tasks, new SourceTypes(query, List.of()), column -> true)
            .sample(List.of(files[0].listed()), pipeline::sample);
    Stream.of(files).forEach(file -> pipeline.add(new Split(file.listed(), dates)));
    pipeline.start(
        new BoundQuery(
            query,
            sample.get(0).columns(),
            List.of(),
            new Partitioning(Partitioning.Kind.MONTH, "day", null, null)),
        this);
    return Tasks.await(pipeline.finish());
  }

  private List<String> firstColumn() {
    return staged.stream()
        .flatMap(file -> Oracle.rows("SELECT c0 FROM '" + file + "'").stream())
        .sorted()
        .toList();
  }

  @Test
  void onlyTheMatchingRowGroupIsReadAndNoScratchFileIsLeft() {
    MemoryFile file =
        parquet("a", "SELECT i AS id, sha256(i::VARCHAR) AS pad FROM range(40000) t(i)");
    assertThat(scan("id, pad", "id = 31000", file, file))
        .isEqualTo(new ScanResult.Finished(Map.of()));
    assertThat(firstColumn()).containsExactly("31000");
    assertThat(file.bytesRead.get()).isLessThan(file.size() / 8);
    assertThat(temp.resolve("scratch")).isEmptyDirectory();
  }

  @Test
  void aFileThatFailsIsReportedAndStopsNoOther() {
    MemoryFile unreachable = csv("b", "n\n2\n");
    unreachable.unreachable = true;
    MemoryFile malformed = csv("c", "n,m\n3,3\n4,4,4\n");
    var result =
        (ScanResult.Finished) scan("n", "n > 0", csv("a", "n,m\n1,1\n"), unreachable, malformed);
    assertThat(result.failures().get(unreachable.listed().id()).kind())
        .isEqualTo(FileFailure.Kind.UNREACHABLE);
    assertThat(result.failures().get(malformed.listed().id())).hasMessageContaining("line 3");
    assertThat(firstColumn()).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatDoesNotFitIsAResultThatNamesTheWiderTypes(boolean asText) {
    MemoryFile wider =
        asText ? csv("b", "n,m\n1.5,x\n") : parquet("b", "SELECT 1.5::DOUBLE AS n, 'x' AS m");
    var result =
        (ScanResult.NeedsWiderTypes)
            scan("n, m", "n > 0", parquet("a", "SELECT 1 AS n, 2 AS m"), wider);
    assertThat(result.columns()).hasToString("n DOUBLE, m INTEGER");
    assertThat(result.file().file()).isEqualTo(wider.listed().id());
    assertThat(scanned)
        .flatMap(ScannedFiles::files)
        .noneMatch(piece -> piece.file().equals(wider.listed().id()));
  }

  @Test
  void aFileWithoutTheDateColumnIsReportedAsUntrimmed() {
    dates = Dates.between(LocalDate.of(2024, 1, 2), LocalDate.of(2024, 1, 2));
    scan("n", "true", csv("a", "n,day\n1,2024-01-01\n2,2024-01-02\n"), csv("b", "n,other\n3,x\n"));
    assertThat(firstColumn()).containsExactly("2", "3");
    assertThat(scanned)
        .filteredOn(ScannedFiles::untrimmed)
        .flatExtracting(ScannedFiles::files)
        .extracting(piece -> piece.file().name())
        .containsExactly("b.csv");
    assertThat(notices).anyMatch(notice -> notice.contains("kept whole"));
  }

  @Override
  public Path newFile() {
    return temp.resolve(Disk.uniqueName() + ".parquet");
  }

  @Override
  public void accept(ScannedFiles files, StagedRows rows) {
    scanned.add(files);
    if (rows != null) {
      staged.addAll(rows.paths());
    }
  }

  @Override
  public void notice(String message) {
    notices.add(message);
  }

  @Override
  public void detail(String message) {}
}
