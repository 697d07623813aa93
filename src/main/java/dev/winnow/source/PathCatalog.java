package dev.winnow.source;

import dev.winnow.app.Listener;
import dev.winnow.model.Column;
import dev.winnow.model.DataFiles;
import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.FolderValues;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import dev.winnow.source.SourceProvider.Context;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.PathNames;
import dev.winnow.support.Tasks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A source whose files are found by their paths, all at once. Its {@code key=value} folders give
 * columns, and prune the listing. If they tell each row's date, the days are its partitions.
 */
public abstract class PathCatalog implements Catalog {
  /** How many files to try for one whose columns can be read. */
  private static final int CANDIDATES = 3;

  /** The files as they were just seen. */
  protected interface Found {
    /** Under the names by which a folder that holds these files knows them. */
    List<SourceFile> among(List<FileId> held);
  }

  /** {@code samples} are files whose columns stand for the source's, even if none was kept. */
  private record Listing(Dates dates, Found found, FolderPruner pruner, List<SourceFile> samples) {}

  protected final Context context;

  /** The folded names of a sample's own columns, once a listing has had to know them. */
  private @Nullable Set<String> stored;

  private @Nullable Future<Listing> prefetched;
  private @Nullable Partitioning partitioning;

  protected PathCatalog(Context context) {
    this.context = context;
  }

  /**
   * Looks at the files as they are now.
   *
   * @param keep takes folders, spelled as by {@link #keyedPathOf}, and returns those to look into
   */
  protected abstract Found find(UnaryOperator<List<String>> keep);

  /** As much of a file's path as gives it columns, with forward slashes. */
  protected abstract String keyedPathOf(FileId file);

  /** What to throw if there is no file, whatever the filter. */
  protected abstract Failure nothingFound();

  /** False if it is known without a listing that no folder has a key. */
  protected boolean mayHaveKeys() {
    return true;
  }

  /** A local listing waits for no network, and might meet the output as it is being opened. */
  @Override
  public synchronized void prefetch(Selection selection) {
    if (!isLocal() && mayHaveKeys()) {
      prefetched = listingOfRange();
    }
  }

  private synchronized Future<Listing> listingOfRange() {
    if (prefetched == null) {
      prefetched = context.tasks().call(() -> listPruned(context.range().dates()));
    }
    return prefetched;
  }

  @Override
  public Partitioning partitioning() {
    if (partitioning == null) {
      partitioning =
          context.range().dateColumn() == null || !mayHaveKeys()
              ? Partitioning.NONE
              : Tasks.await(listingOfRange()).pruner().partitioning();
    }
    return partitioning;
  }

  @Override
  public Page firstPage(Selection selection) {
    Listing listing = listingOf(selection);
    List<SourceFile> files = filesOf(listing, listing.found().among(List.of()), List.of());
    return Page.of(
        files.isEmpty() && selection.equals(Selection.ALL)
            ? filesOf(listing, listing.samples(), List.of())
            : files);
  }

  @Override
  public List<SourceFile> list(Selection selection, List<FileId> held, Listener listener) {
    Listing listing = listingOf(selection);
    List<FileId> undated = held.stream().map(file -> file.withKey(null)).toList();
    List<SourceFile> files = filesOf(listing, listing.found().among(undated), held);
    if (files.isEmpty() && !partitioning().isByDate()) {
      context
          .messages()
          .notice(
              "the filter rules out every folder, such as "
                  + String.join(", ", listing.pruner().ruledOut())
                  + ".");
    }
    listener.listed(files, true);
    return files;
  }

  /** One that was made ahead serves once, since a caller lists again to see what has changed. */
  private Listing listingOf(Selection selection) {
    boolean isDated = partitioning().isByDate();
    Future<Listing> early;
    synchronized (this) {
      early = prefetched;
      prefetched = null;
    }
    Listing ahead = early == null ? null : Tasks.await(early);
    Dates dates = isDated ? selection.dates() : Dates.ALL;
    return ahead != null && (!isDated || ahead.dates().equals(dates)) ? ahead : listPruned(dates);
  }

  /**
   * A file's own column wins over its folder's name, so pruning stands only if a sample has none.
   */
  private Listing listPruned(Dates dates) {
    Listing listing = listOnce(dates);
    Set<String> reliedOn = listing.pruner().reliedOn();
    if (stored == null && !reliedOn.isEmpty()) {
      Set<String> own = ownColumnsOf(listing.samples());
      stored = own;
      return Collections.disjoint(own, reliedOn) ? listing : listOnce(dates);
    }
    return listing;
  }

  private Listing listOnce(Dates dates) {
    var pruner =
        new FolderPruner(
            context.folderProofs(), dates, Objects.requireNonNullElse(stored, Set.of()));
    Found found = find(pruner::keep);
    List<SourceFile> files = found.among(List.of());
    if (pruner.ruledOut().isEmpty() && files.isEmpty()) {
      throw nothingFound();
    }
    List<SourceFile> samples = dataAmong(files);
    if (samples.isEmpty() && !pruner.ruledOut().isEmpty()) {
      samples = anyFiles();
      pruner.keep(
          samples.stream().map(file -> PathNames.folderOf(keyedPathOf(file.id()))).toList());
    }
    return new Listing(dates, found, pruner, samples);
  }

  /** Down the last folder of each level, or else down all. */
  private List<SourceFile> anyFiles() {
    List<SourceFile> files =
        dataAmong(
            find(folders -> folders.subList(Math.max(0, folders.size() - 1), folders.size()))
                .among(List.of()));
    return files.isEmpty() ? dataAmong(find(UnaryOperator.identity()).among(List.of())) : files;
  }

  private List<SourceFile> dataAmong(List<SourceFile> files) {
    Function<SourceFile, String> path = file -> pathOf(file.id());
    return context.excludes().without(files, path).stream()
        .filter(file -> DataFiles.mayBeData(path.apply(file)))
        .limit(CANDIDATES)
        .toList();
  }

  private Set<String> ownColumnsOf(List<SourceFile> samples) {
    List<FileFailure> failures = new ArrayList<>();
    for (SourceFile file : samples) {
      try {
        Optional<Schema> columns = context.folderProofs().get().ownColumnsOf(file);
        if (columns.isPresent()) {
          return columns.get().names().stream().map(Column::fold).collect(Collectors.toSet());
        }
      } catch (FileFailure failure) {
        failures.add(failure.in(file));
      }
    }
    if (!failures.isEmpty()) {
      throw Failures.ofFiles(failures);
    }
    return Set.of();
  }

  /** Every file gets every key, at a type that also holds the values of the held files. */
  private List<SourceFile> filesOf(Listing listing, List<SourceFile> files, List<FileId> held) {
    FolderPruner pruner = listing.pruner();
    Schema all =
        held.stream()
            .map(file -> PathNames.folderOf(keyedPathOf(file)))
            .distinct()
            .map(folder -> FolderValues.in(folder).columns())
            .reduce(pruner.columns(), FolderValues::join)
            .filter(column -> pruner.columns().has(column.name()));
    if (all.size() == 0) {
      return files;
    }
    boolean isDated = partitioning().isByDate();
    Map<String, UnaryOperator<SourceFile>> byFolder = new HashMap<>();
    Function<String, UnaryOperator<SourceFile>> placing =
        folder -> {
          FolderValues own = FolderValues.in(folder);
          FolderValues values = own.among(all, pruner.reliedOn());
          String day = isDated ? Objects.toString(pruner.verdictOn(own).day(), null) : null;
          return file ->
              new SourceFile(file.id().withKey(day), file.extension(), file.bytes(), values);
        };
    return files.stream()
        .map(file ->
            byFolder
                .computeIfAbsent(PathNames.folderOf(keyedPathOf(file.id())), placing)
                .apply(file))
        .toList();
  }

  @Override
  public List<String> placeOf(FileId file) {
    return List.of(
        PathNames.unescape(
            file.name().replaceFirst("#\\p{XDigit}+$", "").replaceFirst(".*[/\\\\]", "")));
  }
}
