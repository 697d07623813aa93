package dev.winnow.store;

import dev.winnow.model.Messages;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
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
    this.own = shard.map(name -> folder.withState(folder.shards().resolve(name))).orElse(folder);
    this.messages = messages;
    this.folderExisted = Files.exists(folder.data()) || Swap.isUnderWay(folder);
    locks.push(
        FolderLock.on(
            folder, isShard() ? FolderLock.Sharing.WITH_SHARDS : FolderLock.Sharing.ALONE));
    try {
      Permissions.restrictState(folder);
      if (isShard()) {
        locks.push(FolderLock.on(own, FolderLock.Sharing.ALONE));
      }
      Disk.deleteTree(own.scratch());
    } catch (RuntimeException e) {
      locks.forEach(FolderLock::close);
      throw e;
    }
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
    Store current = openCurrent(identity);
    switch (identity.fitTo(current.state(), folder)) {
      case CONTINUES -> {}
      case AMENDS -> current.record(new JournalEntry.Request(identity.options()));
      case REPLACES -> current.restart(identity.options());
      case CONFLICTS -> throw identity.conflictWith(current.state(), folder.data());
    }
    current.checkFiles();
    Shards.adopt(current, identity, messages);
    return current;
  }

  /** A store in which to build the pull that {@link #replace} then puts in the old one's place. */
  public Store overwrite(RequestIdentity identity, String range) {
    openCurrent(identity);
    var replacement = new Store(Swap.prepare(folder, identity, range), Holdings.NONE, messages);
    if (!replacement.state().request().equals(identity.options())) {
      replacement.record(new JournalEntry.Request(identity.options()));
    }
    replacement.checkFiles();
    return replacement;
  }

  public void replace() {
    Swap.begin(folder);
    // Opening it deletes the staged files of the pull that is gone.
    store = new Store(folder, Holdings.NONE, messages);
  }

  private Store openCurrent(RequestIdentity identity) {
    Swap.finish(folder);
    Format1Downloads.migrate(folder);
    var current = new Store(folder, Holdings.NONE, messages);
    store = current;
    // Deleting the folder is how users start again, so its dates are not pulled back unasked.
    if (!folderExisted && hasPublished(current.state())) {
      current.restart(current.state().request());
    }
    Disk.folder(folder.data());
    if (!Disk.get(() -> onOneDisk(folder.data(), folder.state()))) {
      throw Failures.folder(
          folder.data()
              + " is a disk of its own, and winnow keeps its state beside the output. Use a folder"
              + " inside it as --out.");
    }
    if (RequestIdentity.kindOf(identity.options()) == OutputFolder.Kind.FETCH) {
      folder.requireOnly(current.state().files().keySet());
    }
    return current;
  }

  static boolean hasPublished(StoreState state) {
    return !state.files().isEmpty() || !state.published().isEmpty();
  }

  private static boolean onOneDisk(Path one, Path other) throws IOException {
    return !one.getFileSystem().supportedFileAttributeViews().contains("unix")
        || Files.getAttribute(one, "unix:dev").equals(Files.getAttribute(other, "unix:dev"));
  }

  private Store resumeShard(RequestIdentity identity) {
    Outlook main = Outlook.ofPublished(folder, identity);
    if (main.refusal().isPresent()) {
      throw main.refusal().get();
    }
    StoreState published = folder.readState();
    if (published.pendingIntent() == null && !Swap.isUnderWay(folder)) {
      folder.requireOnly(published.files().keySet());
    }
    var shard = new Store(own, main.holdings(), messages);
    if (shard.state().holdsNothing()) {
      shard.restart(identity.options());
    } else if (!identity.isSameAs(shard.state())) {
      throw identity.conflictWith(shard.state(), folder.data());
    }
    shard.checkFiles();
    return shard;
  }

  /** A run that achieved nothing, as after a typing error, leaves nothing behind. */
  @Override
  public void close() {
    boolean unused = false;
    try {
      Disk.deleteTree(own.scratch());
      Disk.deleteIfEmpty(own.partial());
      unused = !isShard() && isUnused();
      if (unused) {
        Disk.children(folder.state()).forEach(Disk::deleteTree);
        if (!folderExisted) {
          Disk.deleteIfEmpty(folder.data());
        }
      }
    } catch (UncheckedIOException leftForTheNextRun) {
      // Failed clean-up never fails a pull.
    } finally {
      locks.forEach(FolderLock::close);
    }
    // Windows keeps a deleted lock file, and so its folder, until it is closed.
    if (unused) {
      Disk.deleteIfEmpty(folder.state());
    }
  }

  private boolean isUnused() {
    boolean noJournal =
        store == null ? !Files.exists(folder.journal()) : store.state().holdsNothing();
    List<Path> ours =
        List.of(
            folder.lock(), folder.journal(), folder.staged(), folder.outgoing(), folder.inputs());
    return noJournal && ours.containsAll(Disk.children(folder.state()));
  }
}
