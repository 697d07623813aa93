package dev.winnow.store;

import dev.winnow.model.Messages;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.Journal;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.StagedBytes;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import dev.winnow.support.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * One journal and the files that it accounts for. A file is durable before an entry names it, and
 * an entry is durable before the output folder changes. Whoever opens a store holds its lock; any
 * of that run's threads may use it.
 */
public final class Store {
  private final OutputFolder folder;
  private final Journal journal;
  private final Messages messages;
  private final Holdings heldElsewhere;
  private List<OutputFile> damaged = List.of();

  /**
   * Finishes what an earlier run was publishing, and deletes what it left half made.
   *
   * @param heldElsewhere for a shard: what the folder itself holds, which it need not read
   */
  Store(OutputFolder folder, Holdings heldElsewhere, Messages messages) {
    this.folder = folder;
    this.journal = new Journal(folder.journal());
    this.messages = messages;
    this.heldElsewhere = heldElsewhere;
    Disk.folder(folder.staged());
    Disk.folder(folder.outgoing());
    Optional.ofNullable(state().pendingIntent()).ifPresent(this::carryOut);
    Disk.children(folder.outgoing()).forEach(Disk::deleteTree);
    folder.deleteStagedOutside(state());
  }

  public OutputFolder folder() {
    return folder;
  }

  public StoreState state() {
    return journal.state();
  }

  /** Counts the rows of damaged files as lost, even before {@link #dropDamaged}. */
  public synchronized Holdings holdings() {
    Holdings own = Holdings.of(state(), damaged);
    return heldElsewhere.files().isEmpty()
        ? own
        : new Holdings(
            heldElsewhere.with(own).files(),
            own.sampled().or(heldElsewhere::sampled),
            heldElsewhere.partialPartitions());
  }

  public Staging staging() {
    return new Staging(this, journal);
  }

  public StagedBytes stagedBytes() {
    return journal.stagedBytes();
  }

  /** Forgets everything, and deletes what is left of the output. */
  synchronized void restart(Map<String, String> request) {
    boolean hadSources = !state().holdings().isEmpty();
    List<String> left = List.copyOf(state().files().keySet());
    if (!left.isEmpty() && Files.exists(folder.data())) {
      commit(
          JournalEntry.Publish.dropping(
              Spans.NONE, Spans.of(new Span(0, journal.nextSource())), state().layout(), left));
    }
    journal.replaceWith(List.of(new JournalEntry.Request(request)));
    Disk.children(folder.staged()).forEach(Disk::delete);
    if (hadSources) {
      Disk.deleteTree(folder.rejects());
    }
  }

  /** Finds damaged output files, and forgets damaged staged ones. */
  synchronized void checkFiles() {
    IntegrityCheck.Findings findings = IntegrityCheck.quick(folder, state());
    damaged = findings.damaged();
    if (!findings.copied().isEmpty()) {
      record(new JournalEntry.Holds(List.of(), findings.copied()));
    }
    Spans affected = IntegrityCheck.sourcesOf(IntegrityCheck.damagedStaging(folder, state()));
    Spans forgotten = affected.intersect(IngestedFile.idsOf(state().stagedSources()));
    // Of a published source, only partial results are still staged.
    Spans needReread =
        state().isAggregated()
            ? affected.intersect(Holding.idsOf(state().published()))
            : Spans.NONE;
    if (!forgotten.isEmpty() || !needReread.isEmpty()) {
      commit(JournalEntry.Publish.dropping(forgotten, needReread, state().layout(), List.of()));
    }
  }

  /** Takes the files that were found damaged at the start out of the output. */
  public synchronized void dropDamaged() {
    // A merged result is written anew as a whole.
    drop(
        state().isAggregated() && !damaged.isEmpty()
            ? List.copyOf(state().files().values())
            : damaged);
    damaged = List.of();
    Disk.delete(folder.suspects());
  }

  /** Marks the files' sources for another reading. The files are kept until that has happened. */
  public synchronized void drop(List<OutputFile> files) {
    if (files.isEmpty()) {
      return;
    }
    List<String> paths = files.stream().map(OutputFile::path).toList();
    List<OutputFile> present =
        files.stream().filter(file -> Files.exists(folder.data().resolve(file.path()))).toList();
    boolean isDownload = RequestIdentity.kindOf(state().request()) == OutputFolder.Kind.DOWNLOAD;
    // Users delete downloads that they have finished with, and that is no damage.
    if (!present.isEmpty() || !isDownload) {
      messages.notice("restoring what is missing or damaged: " + Words.some(paths, 3, ", "));
    }
    for (OutputFile file : present) {
      if (file.found()) {
        setAside(file);
      } else {
        Disk.move(
            folder.data().resolve(file.path()),
            Disk.folder(
                    isDownload ? folder.damagedDownload(file.sources().get(0)) : folder.damaged())
                .resolve(file.name()));
      }
    }
    Spans sources = Spans.ofEach(files.stream().flatMap(file -> file.sources().stream()).toList());
    commit(JournalEntry.Publish.dropping(Spans.NONE, sources, state().layout(), paths));
  }

  /** Moves a file that winnow did not write out of the output, in place of deleting it. */
  public void setAside(OutputFile file) {
    Path target = folder.setAside().resolve(file.path());
    if (Files.exists(target)) {
      target = folder.setAside().resolve(Disk.uniqueName()).resolve(file.path());
    }
    Disk.folder(Disk.parent(target));
    Disk.move(folder.data().resolve(file.path()), target);
    messages.notice(
        "files that winnow did not write have been moved to " + folder.setAside() + ".");
  }

  public synchronized void recordSampled(JournalEntry.Sampled sampled) {
    if (!sampled.equals(state().sampled())) {
      record(sampled);
    }
  }

  public synchronized void recordStatus(UnaryOperator<JournalEntry.Status> change) {
    JournalEntry.Status status = change.apply(state().status());
    if (!status.equals(state().status())) {
      record(status);
    }
  }

  public synchronized void recordCommand(JournalEntry.Command command) {
    if (!command.equals(state().command())) {
      record(command);
    }
  }

  public void recordKept(Spans sources) {
    record(new JournalEntry.Kept(sources));
  }

  /** For the end of a run that left nothing to do. */
  public synchronized void tidy() {
    // Of a file that has since been revised, withdrawn or read at other types.
    if (state().isSettled() && !state().unfinishedSplits().isEmpty()) {
      commit(
          JournalEntry.Publish.dropping(
              IngestedFile.idsOf(state().unfinishedSplits().stream()),
              Spans.NONE,
              state().layout(),
              List.of()));
    }
    journal.shorten();
    if (state().holdings().stream()
        .noneMatch(holding -> holding.state() == Holding.State.NEEDS_REREAD)) {
      Disk.deleteTree(folder.damaged());
    }
    if (state().isSettled()) {
      Disk.deleteTree(folder.partial());
    }
  }

  /** The commit point of every change to the output folder. */
  public synchronized void commit(JournalEntry.Publish intent) {
    Set<String> used = state().stagedNames();
    Disk.syncFolder(folder.outgoing());
    record(intent);
    carryOut(intent);
    used.removeAll(state().stagedNames());
    used.forEach(name -> Disk.delete(folder.staged().resolve(name)));
  }

  private void carryOut(JournalEntry.Publish intent) {
    FileMoves.carryOut(folder, intent);
    record(new JournalEntry.Moved());
  }

  synchronized void record(JournalEntry entry) {
    journal.append(entry);
    messages.detail("journal: " + entry.getClass().getSimpleName());
  }
}
