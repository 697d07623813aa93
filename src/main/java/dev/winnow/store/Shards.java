package dev.winnow.store;

import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.JournalEntry.StagedFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Takes over what shards have staged. */
final class Shards {
  private Shards() {}

  /**
   * A crash on the way can leave a source in both journals. That is harmless: a pull publishes one
   * reading of each file and forgets the others.
   */
  static void adopt(Store store, RequestIdentity identity) {
    OutputFolder folder = store.folder();
    for (Path state : Disk.children(folder.shards())) {
      var shard = new Store(new OutputFolder(folder.data(), state));
      IntegrityCheck.forgetDamagedStaging(shard);
      StoreState theirs = shard.read(all -> all);
      if (!theirs.sources.isEmpty()) {
        if (!identity.onlyChangesTypesOf(theirs.request)) {
          identity.requireSameAs(theirs.request, folder.data());
        }
        if (store.sampled().isEmpty() && theirs.sampled != null) {
          store.recordSampled(theirs.sampled);
        }
        moveStaging(shard, theirs, store);
      }
      Disk.delete(shard.folder().journal());
      Disk.deleteTree(state);
    }
    Disk.deleteTree(folder.shards());
  }

  private static void moveStaging(Store shard, StoreState theirs, Store store) {
    int offset = store.read(state -> state.nextSource);
    for (StagedFile file : theirs.stagedFiles) {
      Disk.move(
          shard.folder().staged().resolve(file.name()),
          store.folder().staged().resolve(file.name()));
    }
    Disk.syncFolder(store.folder().staged());
    // The files are journalled first: sources without their file would pass for having no rows.
    for (StagedFile file : theirs.stagedFiles) {
      int stored = store.numberOf(theirs.schemas.get(file.stored()));
      var moved =
          new StagedFile(
              file.name(),
              file.bytes(),
              file.checksum(),
              stored,
              file.firstSource() + offset,
              file.sourceCount());
      store.record(new JournalEntry.Staged(List.of(), moved));
    }
    List<IngestedFile> sources = new ArrayList<>();
    for (IngestedFile source : theirs.sources.values()) {
      int schema = store.numberOf(theirs.schemas.get(source.schema()));
      sources.add(
          new IngestedFile(
              source.id() + offset,
              source.file(),
              source.dates(),
              schema,
              source.typeOrigin(),
              source.signature()));
    }
    store.record(new JournalEntry.Staged(sources, null));
  }
}
