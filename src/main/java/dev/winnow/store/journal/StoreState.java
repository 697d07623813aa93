package dev.winnow.store.journal;

import dev.winnow.model.Description;
import dev.winnow.model.FileId;
import dev.winnow.model.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
  public static final StoreState EMPTY = new StateBuilder().build();

  /** The size of the output. */
  public record Totals(long files, long rows, long bytes) {}

  /**
   * The published source files that were read from one version of the dataset.
   *
   * @param dataset {@link Description#NONE} if that is not known
   */
  public record Version(Description dataset, long files) {}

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

  /** The oldest first. */
  public List<Version> versions() {
    Map<Description, Long> counts = new LinkedHashMap<>();
    for (Holding holding : published()) {
      Integer number = holding.source().provenance();
      counts.merge(
          number == null ? Description.NONE : provenances.get(number).dataset(), 1L, Long::sum);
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
}
