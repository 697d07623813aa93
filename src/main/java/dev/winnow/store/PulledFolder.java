package dev.winnow.store;

import dev.winnow.model.Dates;
import dev.winnow.model.Description;
import dev.winnow.model.Schema;
import dev.winnow.relation.Part;
import dev.winnow.store.journal.Layout;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pulled or downloaded folder as a reader sees it. It takes no lock, so it works while a run
 * does.
 */
public final class PulledFolder {
  /**
   * What a check of every file found.
   *
   * @param damaged what is wrong, by the path of each missing or damaged file
   * @param foreign files that winnow did not write
   * @param unfinished why the folder is incomplete, if it is
   */
  public record Verification(
      OutputFolder.Kind kind,
      StoreState.Totals totals,
      Map<String, String> damaged,
      List<String> foreign,
      Optional<String> unfinished,
      Description dataset,
      List<StoreState.Version> versions) {}

  private final OutputFolder folder;
  private final OutputFolder.Kind kind;
  private final StoreState state;

  public PulledFolder(OutputFolder folder) {
    this.folder = folder;
    this.kind =
        folder
            .kind()
            .orElseThrow(() ->
                Failures.request(
                    "%s is not a pulled folder: there is no %s beside it. Name the --out of a fetch or a download."
                        .formatted(folder.data(), folder.state().getFileName())));
    this.state = folder.readState();
  }

  /** Why the folder may lack rows or hold some twice; empty if it is complete. */
  public Optional<String> unfinished() {
    boolean hasOutput = !state.files().isEmpty() || kind == OutputFolder.Kind.DOWNLOAD;
    if (!Disk.children(folder.shards()).isEmpty()) {
      return Optional.of(
          "shards have staged rows that are not published; run the same fetch without --shard");
    } else if (state.isSettled()
        && hasOutput
        && state.pendingIntent() == null
        && !Swap.isUnderWay(folder)) {
      return Optional.empty();
    }
    Dates dates = state.status().unfinished();
    String which = dates.isAll() || dates.isEmpty() ? "" : " of " + dates;
    return Optional.of(
        "the pull"
            + which
            + " is running or was stopped; run the same "
            + kind
            + " again to finish it");
  }

  public StoreState state() {
    return state;
  }

  public OutputFolder.Kind kind() {
    return kind;
  }

  public List<Path> files() {
    return state.files().keySet().stream().map(folder.data()::resolve).toList();
  }

  public Schema schema() {
    return state.layout().schema();
  }

  /** Its files, with the partition columns at their true types. */
  public Part part() {
    List<Path> missing = files().stream().filter(file -> !Files.exists(file)).toList();
    if (state.files().isEmpty()) {
      throw Failures.incomplete(
          folder.data() + " holds no rows yet. Run its fetch again to finish it.");
    } else if (!missing.isEmpty()) {
      throw Failures.data(
          "files of the pull are missing: "
              + Words.some(missing, 3, ", ")
              + ". Run its fetch again to restore them.");
    }
    return partOf(folder, state.layout(), state.files().values());
  }

  /** Output files as the engine reads them, with the columns that only their folders name. */
  public static Part partOf(OutputFolder folder, Layout layout, Collection<OutputFile> files) {
    Map<String, List<@Nullable String>> constants = new HashMap<>();
    for (OutputFile file : files) {
      for (int key = 0; key < file.values().size(); key++) {
        constants
            .computeIfAbsent(layout.keys().get(key).column(), column -> new ArrayList<>())
            .add(file.values().get(key));
      }
    }
    List<Path> paths = files.stream().map(file -> folder.data().resolve(file.path())).toList();
    return Part.parquet(paths, layout.stored()).withConstants(layout.inFolderNames(), constants);
  }

  public Verification verify(Tasks tasks, int parallelism) {
    List<OutputFile> files = List.copyOf(state.files().values());
    List<Optional<String>> found =
        tasks.map(files, parallelism, file -> IntegrityCheck.damageOf(folder, file));
    List<String> present = presentFiles();
    // A running pull may have replaced files meanwhile, so only what both journals say is checked.
    var later = new PulledFolder(folder);
    boolean swapping = Swap.isUnderWay(folder);
    Set<String> moving = IntegrityCheck.movingFiles(state);
    moving.addAll(IntegrityCheck.movingFiles(later.state));

    Map<String, String> damaged = new TreeMap<>();
    for (int i = 0; i < files.size(); i++) {
      String path = files.get(i).path();
      OutputFile now = later.state.files().get(path);
      if (!swapping
          && now != null
          && now.checksum().equals(files.get(i).checksum())
          && !moving.contains(path)) {
        found.get(i).ifPresent(damage -> damaged.put(path, damage));
      }
    }
    List<String> foreign =
        present.stream()
            .filter(path ->
                !swapping && !moving.contains(path) && Files.exists(folder.data().resolve(path)))
            .filter(
                path -> !state.files().containsKey(path) && !later.state.files().containsKey(path))
            .toList();
    noteForTheNextRun(damaged.keySet());
    if (state.isAggregated() && !swapping) {
      Set<String> stillStaged = later.state.stagedNames();
      IntegrityCheck.damagedStaging(folder, state).stream()
          .filter(file -> stillStaged.contains(file.name()))
          .forEach(file ->
              damaged.put(
                  "../" + folder.state().getFileName() + "/staged/" + file.name(),
                  "is missing or damaged"));
    }
    return new Verification(
        kind,
        state.totals(),
        damaged,
        foreign,
        unfinished().or(later::unfinished),
        state.dataset(),
        state.versions());
  }

  /** A walk fails if a running pull deletes a file under it; the pull then checks for itself. */
  private List<String> presentFiles() {
    try {
      return folder.presentFiles();
    } catch (UncheckedIOException changedMeanwhile) {
      return List.of();
    }
  }

  /** Bit rot leaves size and time as they were, so a run would not notice it by itself. */
  private void noteForTheNextRun(Set<String> damaged) {
    try {
      if (!damaged.isEmpty()) {
        Files.write(folder.suspects(), damaged);
      }
    } catch (IOException readOnly) {
      // Where nothing can be written, no run can restore anything either.
    }
  }
}
