package dev.winnow.store;

import dev.winnow.model.Messages;
import dev.winnow.store.FolderLock.Sharing;
import dev.winnow.store.journal.Journal;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Digest;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run's exclusive use of an output folder: the lock, and the rule that a folder has one
 * request.
 */
public final class OutputLease implements AutoCloseable {
  private final OutputFolder folder;
  private final OutputFolder own;
  private final Messages messages;
  private final boolean folderExisted;
  private final Deque<FolderLock> locks = new ArrayDeque<>();
  private @Nullable Store store;

  /**
   * A shard has a state folder and a lock of its own, and shares the folder's with other shards.
   */
  public OutputLease(OutputFolder folder, Optional<String> shard, Messages messages) {
    this.folder = folder;
    this.own =
        shard
            .map(name -> new OutputFolder(folder.data(), folder.shards().resolve(name)))
            .orElse(folder);
    this.messages = messages;
    this.folderExisted = Files.exists(folder.data()) || Swap.isUnderWay(folder);
    locks.push(FolderLock.on(folder, isShard() ? Sharing.WITH_SHARDS : Sharing.ALONE));
    try {
      if (isShard()) {
        locks.push(FolderLock.on(own));
      }
      Disk.deleteTree(own.scratch());
    } catch (RuntimeException e) {
      locks.forEach(FolderLock::close);
      throw e;
    }
  }

  /** Work that opening a store would otherwise do; for a moment when the caller waits anyway. */
  public static void preload() {
    Journal.preload();
  }

  private boolean isShard() {
    return !own.equals(folder);
  }

  /** Emptied at the start and the end of every run. */
  public Path scratch() {
    return own.scratch();
  }

  /** The store that goes on with this request. */
  public Store resume(RequestIdentity identity) {
    if (isShard()) {
      return resumeShard(identity);
    }
    Store current = openCurrent();
    StoreState state = current.read(all -> all);
    boolean wasDeleted =
        !folderExisted || (!state.files.isEmpty() && folder.presentFiles().isEmpty());
    boolean holdsNothing = wasDeleted || (state.sources.isEmpty() && state.files.isEmpty());
    // A declared type is applied as rows are published, so until then it may still change.
    boolean settlesTypes =
        state.files.isEmpty()
            ? identity.onlyChangesTypesOf(state.request)
            : !state.isComplete() && identity.onlyAddsTypesTo(state.request);
    if (!identity.differences(state.request).isEmpty()) {
      if (settlesTypes) {
        current.record(new JournalEntry.Request(identity.options()));
      } else if (holdsNothing) {
        current.restart(identity);
      } else {
        identity.requireSameAs(state.request, folder.data());
      }
    }
    IntegrityCheck.reconcile(current, messages);
    Shards.adopt(current, identity);
    return current;
  }

  /** A store in which to build the pull that {@link #replace} then puts in the old one's place. */
  public Store overwrite(RequestIdentity identity, String range) {
    openCurrent();
    OutputFolder next = folder.replacement();
    Map<String, String> begun = new Journal(next.journal()).state().request;
    // An abandoned attempt at other dates would bring its rows along.
    Path rangeMark = next.state().resolve("range-" + Digest.of(range));
    if (!identity.differences(begun).isEmpty() || !Files.exists(rangeMark)) {
      Disk.delete(next.journal());
      Disk.deleteTree(next.data());
      Disk.deleteTree(next.state());
    }
    Disk.folder(next.data());
    Disk.folder(rangeMark);
    var replacement = new Store(next);
    if (replacement.read(state -> state.request.isEmpty())) {
      replacement.restart(identity);
    }
    IntegrityCheck.reconcile(replacement, messages);
    return replacement;
  }

  public void replace() {
    Swap.begin(folder);
    store = null;
  }

  private Store openCurrent() {
    Swap.finish(folder);
    Disk.folder(folder.data());
    if (!Disk.get(() -> onOneDisk(folder.data(), folder.state()))) {
      throw Failures.folder(
          folder.data()
              + " is a disk of its own, and winnow keeps its state beside the output. Use a folder"
              + " inside it as --out.");
    }
    var current = new Store(folder);
    store = current;
    folder.requireOnly(current.read(state -> state.files.keySet()));
    return current;
  }

  private static boolean onOneDisk(Path one, Path other) throws IOException {
    return !one.getFileSystem().supportedFileAttributeViews().contains("unix")
        || Files.getAttribute(one, "unix:dev").equals(Files.getAttribute(other, "unix:dev"));
  }

  private Store resumeShard(RequestIdentity identity) {
    StoreState main = new Journal(folder.journal()).state();
    if (!main.sources.isEmpty()) {
      identity.requireSameAs(main.request, folder.data());
    }
    if (main.pendingIntent == null && !Swap.isUnderWay(folder)) {
      folder.requireOnly(main.files.keySet());
    }
    var shard = new Store(own);
    if (shard.read(state -> state.sources.isEmpty())) {
      shard.restart(identity);
    }
    identity.requireSameAs(shard.read(state -> state.request), folder.data());
    if (shard.sampled().isEmpty() && main.sampled != null && !main.sources.isEmpty()) {
      shard.recordSampled(main.sampled);
    }
    shard.alsoHolds(main.holdings());
    IntegrityCheck.forgetDamagedStaging(shard);
    return shard;
  }

  /** A run that achieved nothing, as after a typing error, leaves nothing behind. */
  @Override
  public void close() {
    boolean unused = false;
    try {
      Disk.deleteTree(own.scratch());
      unused = !isShard() && isUnused();
      if (unused) {
        Disk.children(folder.state()).forEach(Disk::deleteTree);
        if (!folderExisted) {
          Store.deleteIfEmpty(folder.data());
        }
      }
    } catch (UncheckedIOException leftForTheNextRun) {
      // Failed clean-up never fails a pull.
    } finally {
      locks.forEach(FolderLock::close);
    }
    // Windows keeps a deleted lock file, and so its folder, until it is closed.
    if (unused) {
      Store.deleteIfEmpty(folder.state());
    }
  }

  private boolean isUnused() {
    boolean noJournal =
        store == null
            ? !Files.exists(folder.journal())
            : store.read(state -> state.sources.isEmpty() && state.files.isEmpty());
    List<Path> ours = List.of(folder.lock(), folder.journal(), folder.staged(), folder.outgoing());
    return noJournal && ours.containsAll(Disk.children(folder.state()));
  }
}
