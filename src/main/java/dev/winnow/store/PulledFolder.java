package dev.winnow.store;

import dev.winnow.model.Dates;
import dev.winnow.model.Description;
import dev.winnow.model.Schema;
import dev.winnow.relation.Relation;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.Journal;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.store.publish.OutputWriter;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A pulled folder as a reader sees it. It takes no lock, so it works while a pull runs. */
public final class PulledFolder {
  private final OutputFolder folder;
  private final StoreState state;

  /**
   * What a check of every file found.
   *
   * @param faults what is wrong, by the path of each missing or damaged file
   * @param foreign files that winnow did not write
   * @param unfinished why the pull is incomplete, if it is
   */
  public record Verification(
      Store.Totals totals,
      Map<String, String> faults,
      List<String> foreign,
      Optional<String> unfinished,
      Description dataset) {}

  public PulledFolder(OutputFolder folder) {
    if (!folder.holdsPull()) {
      throw Failures.request(
          "%s is not a pulled folder: there is no %s beside it. Name the --out of a fetch."
              .formatted(folder.data(), folder.state().getFileName()));
    }
    this.folder = folder;
    this.state = new Journal(folder.journal()).state();
  }

  /** Why the folder may lack rows or hold some twice; empty if it is complete. */
  public Optional<String> unfinished() {
    Dates dates = state.status.unfinished();
    if (!Disk.children(folder.shards()).isEmpty()) {
      return Optional.of(
          "shards have staged rows that are not published; run the same fetch without --shard");
    } else if (state.isComplete() && state.pendingIntent == null && !Swap.isUnderWay(folder)) {
      return Optional.empty();
    }
    String which = dates.isAll() || dates.isEmpty() ? "" : " of " + dates;
    return Optional.of(
        "the pull" + which + " is running or was stopped; run the same fetch again to finish it");
  }

  /** The sources that the folder holds, if it belongs to this request. */
  public List<IngestedFile.Holding> holdingsFor(RequestIdentity identity) {
    return identity.differences(state.request).isEmpty() ? state.holdings() : List.of();
  }

  public List<Path> files() {
    return state.files.keySet().stream().map(folder.data()::resolve).toList();
  }

  public Schema schema() {
    return state.layout.schema();
  }

  /** Its files, with the partition columns at their true types. */
  public Relation.Part part() {
    List<OutputFile> files = List.copyOf(state.files.values());
    List<Path> missing = files().stream().filter(file -> !Files.exists(file)).toList();
    if (files.isEmpty()) {
      throw Failures.incomplete(
          folder.data() + " holds no rows yet. Run its fetch again to finish it.");
    } else if (!missing.isEmpty()) {
      throw Failures.data(
          "files of the pull are missing: "
              + Words.some(missing, 3, ", ")
              + ". Run its fetch again to restore them.");
    }
    return OutputWriter.partOf(folder, state.layout, files);
  }

  public Verification verify(Tasks tasks, int parallelism) {
    List<OutputFile> files = List.copyOf(state.files.values());
    List<Optional<String>> found =
        tasks.map(files, parallelism, file -> IntegrityCheck.damageOf(folder, file));
    List<String> present = presentFiles();
    // A running pull may have replaced files meanwhile; only what both journals say is held to.
    var later = new PulledFolder(folder);
    boolean swapping = Swap.isUnderWay(folder);
    Set<String> moving = new HashSet<>(movingFiles());
    moving.addAll(later.movingFiles());
    Map<String, String> faults = new TreeMap<>();
    for (int i = 0; i < files.size(); i++) {
      String path = files.get(i).path();
      if (!swapping && later.state.files.containsKey(path) && !moving.contains(path)) {
        found.get(i).ifPresent(fault -> faults.put(path, fault));
      }
    }
    List<String> foreign =
        present.stream()
            .filter(
                path ->
                    !swapping
                        && !moving.contains(path)
                        && Files.exists(folder.data().resolve(path)))
            .filter(path -> !state.files.containsKey(path) && !later.state.files.containsKey(path))
            .toList();
    noteForTheNextPull(faults.keySet());
    return new Verification(
        Store.totalsOf(state),
        faults,
        foreign,
        unfinished().or(later::unfinished),
        state.status.dataset());
  }

  /** A walk fails if a running pull deletes a file under it; the pull then checks for itself. */
  private List<String> presentFiles() {
    try {
      return folder.presentFiles();
    } catch (UncheckedIOException changedMeanwhile) {
      return List.of();
    }
  }

  private Set<String> movingFiles() {
    Set<String> paths = new HashSet<>();
    if (state.pendingIntent != null) {
      paths.addAll(state.pendingIntent.removed());
      state.pendingIntent.added().forEach(file -> paths.add(file.path()));
    }
    return paths;
  }

  /** Rot leaves size and time as they were, so a pull would not notice it by itself. */
  private void noteForTheNextPull(Set<String> damaged) {
    try {
      if (!damaged.isEmpty()) {
        Files.write(folder.suspects(), damaged);
      }
    } catch (IOException readOnly) {
      // Where nothing can be written, no pull can restore anything either.
    }
  }
}
