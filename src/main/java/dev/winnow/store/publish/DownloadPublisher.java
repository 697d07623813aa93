package dev.winnow.store.publish;

import dev.winnow.model.Spans;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.Store;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.StagedFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Moves staged downloads into the output folder, and takes out the files that they replace. */
public final class DownloadPublisher {
  private DownloadPublisher() {}

  public static void publish(Store store, Change change) {
    if (change.isEmpty()) {
      return;
    }
    StoreState state = store.state();
    OutputFolder folder = store.folder();
    Map<String, OutputFile> added = new LinkedHashMap<>();
    for (StagedFile staged : state.stagedFiles()) {
      if (change.incoming().contains(staged.firstSource())) {
        String place = Objects.requireNonNull(staged.place());
        Path file =
            staged.found() ? folder.data().resolve(place) : folder.staged().resolve(staged.name());
        requireNotForeign(staged, folder.data().resolve(place), state);
        added.put(place, OutputFile.downloaded(staged, Disk.modified(file)));
      }
    }
    List<String> removed = new ArrayList<>();
    for (OutputFile file :
        change.outgoing().isEmpty() ? List.<OutputFile>of() : state.files().values()) {
      if (change.outgoing().contains(file.sources().get(0))) {
        if (file.found() && Files.exists(folder.data().resolve(file.path()))) {
          store.setAside(file);
        }
        // A file that takes another's path replaces it by its rename.
        if (!added.containsKey(file.path())) {
          removed.add(file.path());
        }
      }
    }
    // A file that was to be replaced when its successor was staged may be listed again by now.
    Spans overwritten =
        Spans.ofEach(
                added.keySet().stream()
                    .map(state.files()::get)
                    .filter(Objects::nonNull)
                    .flatMap(file -> file.sources().stream())
                    .toList())
            .minus(change.outgoing());
    store.commit(
        new JournalEntry.Publish(
            change.incoming(),
            change.outgoing(),
            overwritten,
            state.layout(),
            List.copyOf(added.values()),
            removed,
            change.partialPartitions()));
  }

  /** The path was free when the file was staged, which may have been days ago. */
  private static void requireNotForeign(StagedFile staged, Path target, StoreState state) {
    if (!staged.found()
        && !state.files().containsKey(staged.place())
        && Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw DownloadPlaces.taken(target);
    }
  }
}
