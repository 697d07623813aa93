package dev.winnow.store;

import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.support.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;

/** The renames and deletions of a publish intent. */
final class FileMoves {
  private FileMoves() {}

  /** Safe to repeat from any point. */
  static void carryOut(OutputFolder folder, JournalEntry.Publish intent) {
    Set<Path> touched = new TreeSet<>(Comparator.reverseOrder());
    for (OutputFile file : intent.added()) {
      Path waiting =
          file.stagedAs() != null
              ? folder.staged().resolve(file.stagedAs())
              : folder.outgoing().resolve(file.name());
      Path target = folder.data().resolve(file.path());
      if (Files.exists(waiting)) {
        Disk.folder(Disk.parent(target));
        Disk.move(waiting, target);
      }
      addFolders(folder, target, touched);
    }
    for (String path : intent.removed()) {
      Disk.delete(folder.data().resolve(path));
      addFolders(folder, folder.data().resolve(path), touched);
    }
    for (Path changed : touched) {
      boolean gone =
          !changed.equals(folder.data())
              && !intent.removed().isEmpty()
              && Disk.deleteIfEmpty(changed);
      if (!gone && Files.isDirectory(changed)) {
        Disk.syncFolder(changed);
      }
    }
  }

  private static void addFolders(OutputFolder folder, Path file, Set<Path> folders) {
    for (Path above = file; !above.equals(folder.data()); ) {
      above = Disk.parent(above);
      folders.add(above);
    }
  }
}
