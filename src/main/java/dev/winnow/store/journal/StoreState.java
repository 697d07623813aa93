package dev.winnow.store.journal;

import dev.winnow.model.Description;
import dev.winnow.model.FileId;
import dev.winnow.model.RowRuns;
import dev.winnow.model.Schema;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a journal's entries add up to, at one moment. It is immutable, so any thread may keep it.
 *
 * @param pendingIntent one whose renames and deletions may not all have happened
 * @param holdings in order of id
 * @param unfinishedSplits the staged splits of files that lack others, and so are no holdings yet
 * @param files by path
 * @param partialPartitions by name
 */
public record StoreState(
    Map<String, String> request,
    JournalEntry.@Nullable Command command,
    JournalEntry.@Nullable Sampled sampled,
    JournalEntry.Status status,
    Layout layout,
    JournalEntry.@Nullable Publish pendingIntent,
    List<Schema> schemas,
    List<Provenance> provenances,
    List<Holding> holdings,
    List<IngestedFile> unfinishedSplits,
    Map<String, OutputFile> files,
    List<StagedFile> stagedFiles,
    Map<String, PartialPartition> partialPartitions) {
  /** The options of a request that make its staged files partial results, which stay. */
  public static final String GROUP_BY = "--group-by";

  public static final String AGGREGATE = "--aggregate";

  public static final StoreState EMPTY = new StateBuilder().build();

  /** The size of the output. */
  public record Totals(long files, long rows, long bytes) {}

  /**
   * The published source files that were read from one version of the dataset.
   *
   * @param dataset {@link Description#NONE} if that is not known
   */
  public record Version(Description dataset, long files) {}

  public boolean isAggregated() {
    return isAggregated(request);
  }

  static boolean isAggregated(Map<String, String> request) {
    return request.containsKey(GROUP_BY) || request.containsKey(AGGREGATE);
  }

  public Totals totals() {
    return new Totals(
        files.size(),
        files.values().stream().mapToLong(OutputFile::rows).sum(),
        files.values().stream().mapToLong(OutputFile::bytes).sum());
  }

  public List<Holding> published() {
    return holdings.stream().filter(holding -> !holding.isStaged()).toList();
  }

  public List<FileId> sourceFiles() {
    return holdings.stream().map(Holding::file).toList();
  }

  public boolean holdsNothing() {
    return holdings.isEmpty() && unfinishedSplits.isEmpty() && files.isEmpty();
  }

  /** Whole files and splits, whether their files are finished or not. */
  public Stream<IngestedFile> stagedSources() {
    return Stream.concat(
        holdings.stream().filter(Holding::isStaged).flatMap(holding -> holding.splits().stream()),
        unfinishedSplits.stream());
  }

  /** Whether no run is known to have work left. */
  public boolean isSettled() {
    return status.unfinished().isEmpty()
        && holdings.stream()
            .noneMatch(holding -> holding.state() == Holding.State.NEEDS_REREAD && !holding.kept());
  }

  /** Empty for a file that format 1 read. */
  public Optional<Provenance> provenanceOf(Holding holding) {
    return Optional.ofNullable(holding.source().provenance()).map(provenances::get);
  }

  /**
   * How many of the output's rows came from a source file, or after an aggregation how many partial
   * results.
   */
  public ToLongFunction<Holding> rowsBySource() {
    Stream<RowRuns> runs =
        isAggregated()
            ? stagedFiles.stream()
                .flatMap(file ->
                    Stream.ofNullable(file.partition())
                        .map(rows -> rows.from(file.firstSource()).runs()))
            : files.values().stream().map(OutputFile::runs);
    Map<Integer, Long> rows =
        runs.flatMap(each -> each.list().stream())
            .collect(Collectors.toMap(RowRuns.Run::source, RowRuns.Run::rows, Long::sum));
    return holding ->
        holding.splits().stream().mapToLong(split -> rows.getOrDefault(split.id(), 0L)).sum();
  }

  /** The oldest first. */
  public List<Version> versions() {
    Map<Description, Long> counts = new LinkedHashMap<>();
    for (Holding holding : published()) {
      counts.merge(
          provenanceOf(holding).map(Provenance::dataset).orElse(Description.NONE), 1L, Long::sum);
    }
    return counts.entrySet().stream()
        .map(count -> new Version(count.getKey(), count.getValue()))
        .toList();
  }

  /** What to cite. A folder of mixed versions has no one version, DOI or citation. */
  public Description dataset() {
    List<Version> versions = versions();
    Description last = status.dataset();
    if (versions.size() > 1) {
      return new Description(last.name(), last.partner(), null, null, null);
    }
    return versions.isEmpty() || versions.get(0).dataset().equals(Description.NONE)
        ? last
        : versions.get(0).dataset();
  }

  public Set<String> stagedNames() {
    return stagedFiles().stream()
        .map(StagedFile::name)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
