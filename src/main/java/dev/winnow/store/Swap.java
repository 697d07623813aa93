package dev.winnow.store;

import dev.winnow.store.journal.Journal;
import dev.winnow.support.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Puts a finished replacement in an output folder's place. Every step is safe to repeat. */
final class Swap {
  private Swap() {}

  /** Moving the replacement's journal to this name is the commit point. */
  private static Path committedJournal(OutputFolder folder) {
    return folder.state().resolve("journal.next");
  }

  static boolean isUnderWay(OutputFolder folder) {
    return Files.exists(committedJournal(folder));
  }

  static void begin(OutputFolder folder) {
    requireOnlyOurFiles(folder);
    Disk.move(folder.replacement().journal(), committedJournal(folder));
    Disk.syncFolder(folder.state());
    finish(folder);
  }

  static void finish(OutputFolder folder) {
    Path old = folder.state().resolve("old");
    OutputFolder next = folder.replacement();
    if (isUnderWay(folder)) {
      if (Files.exists(next.data())) {
        if (Files.exists(old)) {
          // Someone has made the folder anew since the old one was moved away.
          folder.requireOnly(Set.of());
          Disk.deleteTree(folder.data());
        } else if (Files.exists(folder.data())) {
          requireOnlyOurFiles(folder);
          Disk.move(folder.data(), old);
        }
        Disk.move(next.data(), folder.data());
      }
      Disk.syncFolder(Disk.parent(folder.data()));
      Disk.deleteTree(next.state());
      Disk.deleteTree(folder.shards());
      Disk.move(committedJournal(folder), folder.journal());
      Disk.syncFolder(folder.state());
    }
    Disk.deleteTree(old);
  }

  private static void requireOnlyOurFiles(OutputFolder folder) {
    folder.requireOnly(new Journal(folder.journal()).state().files.keySet());
  }
}
