package dev.winnow.app;

import dev.winnow.model.Dates;
import dev.winnow.model.Description;
import dev.winnow.model.FileId;
import dev.winnow.options.SettingsBuilder;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.PulledFolder;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.Provenance;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.PathNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code info} tells of a pulled folder. Its components are the fields of {@code --json}.
 *
 * @param commands for a POSIX shell, one for each range
 * @param lacking the options to add to those, which the state does not have
 * @param dates those that were asked for; null if the state does not tell
 */
public record FolderInfo(
    Path out,
    boolean complete,
    List<String> commands,
    List<String> lacking,
    @Nullable String dates,
    Description dataset,
    long sourceFiles,
    long files,
    long rows,
    long bytes,
    List<Reading> readings,
    List<PartitionSize> partitions) {
  /**
   * The source files that one run read from one version. All but their number is null for those
   * that 0.1.0 read.
   */
  public record Reading(
      @Nullable String readAt,
      Description dataset,
      @Nullable String winnow,
      @Nullable String duckdb,
      long files,
      @Nullable String firstPartition,
      @Nullable String lastPartition) {}

  /** {@code folder} is empty in an output without partitions. */
  public record PartitionSize(String folder, long files, long rows) {}

  /** A row of {@code files}. {@code rows} is null in a download and after an aggregation. */
  public record HeldFile(
      @Nullable String partitionKey,
      String fileName,
      long fileSizeBytes,
      String modifiedAt,
      @Nullable Long rows,
      @Nullable String readAt,
      @Nullable String version,
      boolean withdrawn) {}

  static FolderInfo of(Path dir) {
    var pulled = new PulledFolder(OutputFolder.at(dir));
    var request = new SavedRequest(dir, pulled);
    StoreState state = pulled.state();
    StoreState.Totals totals = state.totals();
    return new FolderInfo(
        dir,
        pulled.unfinished().isEmpty(),
        request.commands().stream()
            .map(words -> words.stream().map(FolderInfo::quoted).collect(Collectors.joining(" ")))
            .toList(),
        request.isOfAQuery() ? List.of() : request.lacking(new SettingsBuilder().build()),
        request.dates().map(FolderInfo::spelled).orElse(null),
        state.dataset(),
        state.published().size(),
        totals.files(),
        totals.rows(),
        totals.bytes(),
        readingsIn(state),
        partitionsIn(state));
  }

  private static String spelled(Dates dates) {
    return dates
        .toString()
        .replace(Dates.FIRST + " to", "up to")
        .replace(" to " + Dates.LAST, " onwards");
  }

  private static String quoted(String word) {
    if (word.matches("[\\w.,/:=+%-][\\w.,/:=+%@-]*")) {
      return word;
    }
    return word.contains("'") && word.matches("[^\"$`\\\\!]*")
        ? '"' + word + '"'
        : "'" + word.replace("'", "'\\''") + "'";
  }

  private static List<Reading> readingsIn(StoreState state) {
    Map<Optional<Provenance>, List<Holding>> byRun =
        state.published().stream().collect(Collectors.groupingBy(state::provenanceOf));
    List<Reading> readings = new ArrayList<>();
    byRun.forEach((run, files) -> {
      List<String> keys =
          files.stream()
              .map(holding -> holding.file().key())
              .filter(Objects::nonNull)
              .sorted()
              .toList();
      readings.add(
          new Reading(
              run.map(Provenance::readAt).orElse(null),
              run.map(Provenance::dataset).orElse(Description.NONE),
              run.map(Provenance::winnow).orElse(null),
              run.map(Provenance::duckdb).orElse(null),
              files.size(),
              keys.isEmpty() ? null : keys.get(0),
              keys.isEmpty() ? null : keys.getLast()));
    });
    readings.sort(
        Comparator.<Reading, String>comparing(reading -> Objects.toString(reading.readAt(), ""))
            .thenComparing(reading -> Objects.toString(reading.firstPartition(), "")));
    return readings;
  }

  private static List<PartitionSize> partitionsIn(StoreState state) {
    List<PartitionSize> sizes = new ArrayList<>();
    state.files().values().stream()
        .collect(
            Collectors.groupingBy(
                file -> PathNames.folderOf(file.path()).replaceFirst("/$", ""),
                TreeMap::new,
                Collectors.toList()))
        .forEach((folder, files) ->
            sizes.add(
                new PartitionSize(
                    folder, files.size(), files.stream().mapToLong(OutputFile::rows).sum())));
    return sizes;
  }

  static List<HeldFile> filesIn(Path dir) {
    var pulled = new PulledFolder(OutputFolder.at(dir));
    StoreState state = pulled.state();
    boolean countsRows = pulled.kind() == OutputFolder.Kind.FETCH && !state.isAggregated();
    ToLongFunction<Holding> rows = state.rowsBySource();
    List<HeldFile> files = new ArrayList<>();
    for (Holding holding :
        state.published().stream()
            .sorted(Comparator.comparing(Holding::file, FileId.ORDER))
            .toList()) {
      FileId id = holding.file();
      Optional<Provenance> run = state.provenanceOf(holding);
      files.add(
          new HeldFile(
              id.key(),
              id.name(),
              id.size(),
              id.hasVersion() ? id.version() : "",
              countsRows ? Long.valueOf(rows.applyAsLong(holding)) : null,
              run.map(Provenance::readAt).orElse(null),
              run.map(read -> read.dataset().version()).orElse(null),
              holding.kept()));
    }
    return files;
  }
}
