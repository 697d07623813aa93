package dev.winnow.store;

import dev.winnow.model.Messages;
import dev.winnow.store.journal.StagedFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import java.nio.file.Path;

/** Takes over what shards have staged. */
final class Shards {
  private Shards() {}

  /**
   * A crash on the way can leave a source file in both journals. That is harmless: a pull publishes
   * one reading of each file and forgets the others.
   */
  static void adopt(Store store, RequestIdentity identity, Messages messages) {
    OutputFolder folder = store.folder();
    for (Path state : Disk.children(folder.shards())) {
      var shard = new Store(folder.withState(state), Holdings.NONE, messages);
      shard.checkFiles();
      StoreState theirs = shard.state();
      if (!theirs.holdsNothing()) {
        if (!identity.isSameButForTypes(theirs)) {
          throw identity.conflictWith(theirs, folder.data());
        }
        if (store.state().sampled() == null && theirs.sampled() != null) {
          store.recordSampled(theirs.sampled());
        }
        for (StagedFile file : theirs.stagedFiles()) {
          Disk.move(
              shard.folder().staged().resolve(file.name()), folder.staged().resolve(file.name()));
        }
        Disk.syncFolder(folder.staged());
        store.staging().stageAll(theirs);
        RejectLog.copy(shard.folder(), folder);
        // The shards' work is not published yet, whatever this run's range is.
        store.recordStatus(status -> status.with(theirs.status()));
      }
      Disk.delete(shard.folder().journal());
      Disk.deleteTree(state);
    }
    Disk.deleteTree(folder.shards());
  }
}
