package dev.winnow.store;

import dev.winnow.io.LocalParquet;
import dev.winnow.model.Spans;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.StagedFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks files against the journal. It changes nothing. */
public final class IntegrityCheck {
  /**
   * What a quick check found.
   *
   * @param damaged missing files too
   * @param copied intact files, with their new modification times
   */
  record Findings(List<OutputFile> damaged, List<OutputFile> copied) {}

  private IntegrityCheck() {}

  /** What is wrong with the file, after reading all of it. */
  public static Optional<String> damageOf(OutputFolder folder, OutputFile file) {
    Path path = folder.data().resolve(file.path());
    try {
      if (Disk.size(path) != file.bytes()) {
        return Optional.of("has another size");
      } else if (!file.checksum().isEmpty() && !Disk.checksum(path).equals(file.checksum())) {
        return Optional.of("fails its checksum");
      }
      return file.rows() == 0 || new LocalParquet(path).footer().rowCount() == file.rows()
          ? Optional.empty()
          : Optional.of("has another number of rows");
    } catch (UncheckedIOException e) {
      if (Files.exists(path)) {
        throw e;
      }
      return Optional.of("is missing");
    }
  }

  /**
   * Reads only the files that look changed, or that {@code verify} found damaged, so that a daily
   * update does not read them all.
   */
  static Findings quick(OutputFolder folder, StoreState state) {
    Set<String> suspects =
        Files.exists(folder.suspects())
            ? Set.copyOf(Disk.get(() -> Files.readAllLines(folder.suspects())))
            : Set.of();
    Set<String> moving = movingFiles(state);
    var findings = new Findings(new ArrayList<>(), new ArrayList<>());
    for (OutputFile file : state.files().values()) {
      Path path = folder.data().resolve(file.path());
      boolean untouched =
          Files.exists(path)
              && Disk.modified(path) == file.modified()
              && Disk.size(path) == file.bytes();
      if (moving.contains(file.path()) || (untouched && !suspects.contains(file.path()))) {
        continue;
      }
      if (damageOf(folder, file).isPresent()) {
        findings.damaged().add(file);
      } else {
        findings.copied().add(file.modifiedAt(Disk.modified(path)));
      }
    }
    return findings;
  }

  /** The paths that a pending intent may or may not have reached. */
  static Set<String> movingFiles(StoreState state) {
    Set<String> paths = new HashSet<>();
    JournalEntry.Publish intent = state.pendingIntent();
    if (intent != null) {
      paths.addAll(intent.removed());
      intent.added().forEach(file -> paths.add(file.path()));
    }
    return paths;
  }

  /** Missing ones too. */
  static List<StagedFile> damagedStaging(OutputFolder folder, StoreState state) {
    return state.stagedFiles().stream()
        .filter(file -> {
          Path path = folder.staged().resolve(file.name());
          return !Files.exists(path) || !Disk.checksum(path).equals(file.checksum());
        })
        .toList();
  }

  static Spans sourcesOf(List<StagedFile> files) {
    return Spans.of(files.stream().flatMap(file -> file.sources().list().stream()).toList());
  }
}
