package dev.winnow.store;

import dev.winnow.store.journal.Journal;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Digest;
import dev.winnow.support.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Builds a replacement beside an output folder, and puts it in that folder's place. Every step is
 * safe to repeat.
 */
final class Swap {
  private Swap() {}

  /** Moving the replacement's journal to this name is the commit point. */
  private static Path committedJournal(OutputFolder folder) {
    return folder.state().resolve("journal.next");
  }

  static boolean isUnderWay(OutputFolder folder) {
    return Files.exists(committedJournal(folder));
  }

  static StoreState committedState(OutputFolder folder) {
    return new Journal(committedJournal(folder)).state();
  }

  /** An abandoned attempt at other dates would bring its rows along. */
  static boolean canResume(OutputFolder folder, RequestIdentity identity, String range) {
    return Files.exists(rangeMark(folder, range))
        && identity.isSameAs(folder.replacement().readState());
  }

  private static Path rangeMark(OutputFolder folder, String range) {
    return folder.replacement().state().resolve("range-" + Digest.of(range));
  }

  /** The folder in which to build, emptied unless it holds an attempt at the same. */
  static OutputFolder prepare(OutputFolder folder, RequestIdentity identity, String range) {
    OutputFolder next = folder.replacement();
    if (!canResume(folder, identity, range)) {
      if (Files.isDirectory(next.data()) && !next.readState().published().isEmpty()) {
        OutputFolder abandoned = folder.abandoned();
        Stream.of(abandoned.state(), abandoned.data()).forEach(Disk::deleteTree);
        Disk.move(next.state(), abandoned.state());
        Disk.move(next.data(), abandoned.data());
      }
      Disk.delete(next.journal());
      Disk.deleteTree(next.data());
      Disk.deleteTree(next.state());
    } else if (Journal.isFormat1(next.journal())) {
      // Format 1 kept the rejects of both pulls together.
      RejectLog.copy(folder, next);
    }
    Permissions.copy(folder.data(), Disk.folder(next.data()));
    Disk.folder(rangeMark(folder, range));
    return next;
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
        if (!Journal.isFormat1(committedJournal(folder))) {
          Disk.deleteTree(folder.rejects());
        }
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
      RejectLog.copy(next, folder);
      // Only an aggregated pull has staged files when it is finished.
      for (Path partial : Disk.children(next.staged())) {
        Disk.move(
            partial, Disk.folder(folder.staged()).resolve(String.valueOf(partial.getFileName())));
      }
      Disk.syncFolder(Disk.folder(folder.staged()));
      folder.deleteStagedOutside(committedState(folder));
      Stream.of(
              next.state(),
              folder.abandoned().state(),
              folder.abandoned().data(),
              folder.shards(),
              folder.damaged(),
              folder.suspects())
          .forEach(Disk::deleteTree);
      Disk.move(committedJournal(folder), folder.journal());
      Disk.syncFolder(folder.state());
    }
    Disk.deleteTree(old);
  }

  private static void requireOnlyOurFiles(OutputFolder folder) {
    folder.requireOnly(folder.readState().files().keySet());
  }
}
