package dev.winnow.store;

import dev.winnow.model.Dates;
import dev.winnow.model.Description;
import dev.winnow.model.FileId;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import dev.winnow.model.TypeOrigin;
import dev.winnow.scan.BatchExecutor;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.IngestedFile.Holding;
import dev.winnow.store.journal.Journal;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.JournalEntry.StagedFile;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One journal and the files that it accounts for. A file is durable before an entry names it, and
 * an entry is durable before the output folder changes. Whoever opens a store holds its lock.
 */
public final class Store {
  /** Source files that were read alike, at the types that the signature stands for. */
  public record Reading(List<FileId> files, Dates dates, TypeOrigin typeOrigin, String signature) {}

  public record Totals(long files, long rows, long bytes) {}

  private final OutputFolder folder;
  private final Journal journal;
  private List<Holding> heldElsewhere = List.of();

  /** Finishes what an earlier run was publishing, and deletes what it left half made. */
  Store(OutputFolder folder) {
    this.folder = folder;
    this.journal = new Journal(folder.journal());
    Disk.folder(folder.staged());
    Disk.folder(folder.outgoing());
    applyIntent();
    Disk.children(folder.outgoing()).forEach(Disk::delete);
    Set<String> known = new HashSet<>(state().stagedFiles.stream().map(StagedFile::name).toList());
    Disk.children(folder.staged()).stream()
        .filter(file -> !known.contains(String.valueOf(file.getFileName())))
        .forEach(Disk::delete);
  }

  public OutputFolder folder() {
    return folder;
  }

  public synchronized <T> T read(Function<StoreState, T> question) {
    return question.apply(state());
  }

  synchronized void record(JournalEntry entry) {
    journal.append(entry);
  }

  private StoreState state() {
    return journal.state();
  }

  /** Forgets everything, for a folder that holds nothing of an earlier request. */
  synchronized void restart(RequestIdentity identity) {
    journal.replaceWith(List.of(new JournalEntry.Request(identity.options())));
    Disk.children(folder.staged()).forEach(Disk::delete);
  }

  /** For a shard, which need not read what the folder holds already. */
  synchronized void alsoHolds(List<Holding> sources) {
    heldElsewhere = sources;
  }

  public synchronized List<Holding> holdings() {
    List<Holding> all = new ArrayList<>(heldElsewhere);
    all.addAll(state().holdings());
    return all;
  }

  public synchronized Optional<Schema> sampled() {
    return Optional.ofNullable(state().sampled);
  }

  public synchronized void recordSampled(Schema columns) {
    if (!sampled().equals(Optional.of(columns))) {
      record(new JournalEntry.Sampled(columns));
    }
  }

  /** From here until {@link #finish}, the folder counts as incomplete. */
  public synchronized void start(Dates dates) {
    JournalEntry.Status now = state().status;
    recordStatus(new JournalEntry.Status(now.unfinished().union(dates), now.dataset()));
  }

  /** Days of other unfinished pulls still count, where {@code partlyPulled} has some of them. */
  public synchronized void finish(Dates dates, Dates partlyPulled, Description dataset) {
    JournalEntry.Status now = state().status;
    Dates others = now.unfinished().minus(dates);
    Description known = dataset.equals(Description.NONE) ? now.dataset() : dataset;
    recordStatus(
        new JournalEntry.Status(others.overlaps(partlyPulled) ? others : Dates.NONE, known));
    journal.shorten();
  }

  private void recordStatus(JournalEntry.Status status) {
    if (!status.equals(state().status)) {
      record(status);
    }
  }

  public Path newStagedFile() {
    return folder.staged().resolve(Disk.uniqueName() + ".parquet");
  }

  /** Makes the progress durable. {@code schema} is that of the rows, even if there are none. */
  public void stage(Reading reading, Schema schema, BatchExecutor.@Nullable Staged rows) {
    String checksum = "";
    if (rows != null) {
      Disk.sync(rows.file());
      Disk.syncFolder(folder.staged());
      checksum = Disk.checksum(rows.file());
    }
    synchronized (this) {
      int first = state().nextSource;
      int number = numberOf(schema);
      List<IngestedFile> sources = new ArrayList<>();
      for (FileId file : reading.files()) {
        sources.add(
            new IngestedFile(
                first + sources.size(),
                file,
                reading.dates(),
                number,
                reading.typeOrigin(),
                reading.signature()));
      }
      StagedFile file =
          rows == null
              ? null
              : new StagedFile(
                  String.valueOf(rows.file().getFileName()),
                  Disk.size(rows.file()),
                  checksum,
                  numberOf(rows.stored()),
                  first,
                  sources.size());
      record(new JournalEntry.Staged(sources, file));
    }
  }

  synchronized int numberOf(Schema schema) {
    if (state().numberOf(schema) < 0) {
      record(new JournalEntry.NewSchema(schema));
    }
    return state().numberOf(schema);
  }

  public synchronized long stagedBytes() {
    return state().stagedFiles.stream().mapToLong(StagedFile::bytes).sum();
  }

  public synchronized Totals totals() {
    return totalsOf(state());
  }

  static Totals totalsOf(StoreState state) {
    var files = state.files.values();
    return new Totals(
        files.size(),
        files.stream().mapToLong(OutputFile::rows).sum(),
        files.stream().mapToLong(OutputFile::bytes).sum());
  }

  /** The sources of which the output holds at least one row. */
  public synchronized Spans sourcesWithRows() {
    Set<Integer> ids = new HashSet<>();
    state()
        .files
        .values()
        .forEach(file -> file.runs().list().forEach(run -> ids.add(run.source())));
    return Spans.ofEach(ids);
  }

  /**
   * The commit point of every change to the output folder. Added files wait in {@code outgoing}.
   */
  public synchronized void commit(JournalEntry.Publish intent) {
    Set<StagedFile> used = new HashSet<>(state().stagedFiles);
    Disk.syncFolder(folder.outgoing());
    record(intent);
    applyIntent();
    state().stagedFiles.forEach(used::remove);
    used.forEach(file -> Disk.delete(folder.staged().resolve(file.name())));
  }

  /** Safe to repeat from any point. */
  private void applyIntent() {
    JournalEntry.Publish intent = state().pendingIntent;
    if (intent == null) {
      return;
    }
    Set<Path> touched = new TreeSet<>(Comparator.reverseOrder());
    for (OutputFile file : intent.added()) {
      Path waiting = folder.outgoing().resolve(file.name());
      Path target = folder.data().resolve(file.path());
      if (Files.exists(waiting)) {
        Disk.folder(Disk.parent(target));
        Disk.move(waiting, target);
      }
      addFolders(target, touched);
    }
    for (String path : intent.removed()) {
      Disk.delete(folder.data().resolve(path));
      addFolders(folder.data().resolve(path), touched);
    }
    for (Path changed : touched) {
      boolean gone =
          !changed.equals(folder.data()) && !intent.removed().isEmpty() && deleteIfEmpty(changed);
      if (!gone && Files.isDirectory(changed)) {
        Disk.syncFolder(changed);
      }
    }
    record(new JournalEntry.Moved());
  }

  private void addFolders(Path file, Set<Path> folders) {
    for (Path above = file; !above.equals(folder.data()); ) {
      above = Disk.parent(above);
      folders.add(above);
    }
  }

  static boolean deleteIfEmpty(Path folder) {
    try {
      return Disk.children(folder).isEmpty() && Files.deleteIfExists(folder);
    } catch (IOException inUse) {
      return false;
    }
  }
}
