package dev.winnow.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.winnow.model.Dates;
import dev.winnow.model.Description;
import dev.winnow.model.FileId;
import dev.winnow.model.Schema;
import dev.winnow.model.TypeOrigin;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.Journal;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.StagedFile;
import dev.winnow.support.Digest;
import dev.winnow.support.Disk;
import dev.winnow.support.PathNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Takes over a download of format 1. Its log has only a digest of each file's path, and the
 * fingerprint of its source file, so a file's id is known again only when it is next listed.
 */
public final class Format1Downloads {
  private static final String VERSION = "format 1, fingerprint ";

  private Format1Downloads() {}

  static Path logOf(OutputFolder folder) {
    return folder.state().resolve("downloads");
  }

  static boolean awaitsMigration(OutputFolder folder) {
    return !Files.exists(folder.journal()) && Files.exists(logOf(folder));
  }

  /** Safe to repeat. */
  static void migrate(OutputFolder folder) {
    if (awaitsMigration(folder)) {
      new Journal(folder.journal()).replaceWith(entriesOf(folder));
    }
    Disk.delete(logOf(folder));
  }

  static List<JournalEntry> entriesOf(OutputFolder folder) {
    Map<String, String> fingerprintByPath = new HashMap<>();
    for (String line : Disk.get(() -> Files.readAllLines(logOf(folder), ISO_8859_1))) {
      String[] words = line.split(" ", -1);
      if (words.length == 2 && words[1].matches("\\p{XDigit}+")) {
        fingerprintByPath.put(words[0], words[1]);
      }
    }
    List<IngestedFile> sources = new ArrayList<>();
    List<OutputFile> files = new ArrayList<>();
    for (String path : folder.presentFiles()) {
      String fingerprint = fingerprintByPath.get(Digest.of(path));
      if (fingerprint != null && OutputFile.isSafePath(path)) {
        // A file was logged just before its rename, so the version in the folder may be an older
        // one.
        String known = Files.exists(folder.partial().resolve(fingerprint)) ? "" : fingerprint;
        Path file = folder.data().resolve(path);
        int id = sources.size();
        sources.add(
            new IngestedFile(
                id,
                idOf(path, Disk.size(file), known),
                Dates.ALL,
                true,
                null,
                0,
                TypeOrigin.STORED,
                "",
                null,
                null,
                false));
        files.add(
            OutputFile.downloaded(
                new StagedFile("none", Disk.size(file), "", 0, id, 1, path, false, null),
                Disk.modified(file)));
      }
    }
    return List.of(
        new JournalEntry.Request(RequestIdentity.ofDownload(RequestIdentity.UNKNOWN_SOURCE)),
        new JournalEntry.Status(
            Disk.children(folder.partial()).isEmpty() ? Dates.NONE : Dates.ALL,
            List.of(),
            Description.NONE),
        new JournalEntry.NewSchema(Schema.EMPTY),
        new JournalEntry.Holds(sources, files));
  }

  private static FileId idOf(String path, long size, String fingerprint) {
    int slash = path.indexOf('/');
    return new FileId(
        slash < 0 ? null : PathNames.unescape(path.substring(0, slash)),
        PathNames.unescape(path.substring(slash + 1)),
        size,
        VERSION + fingerprint);
  }

  /** Whether the id is one that the migration made up. */
  public static boolean isMigrated(FileId file) {
    return file.version().startsWith(VERSION);
  }

  /** Gives each listed file that is a migrated one the id under which the folder holds it. */
  public static UnaryOperator<FileId> recognizer(List<FileId> held) {
    Map<String, FileId> byFingerprint = new HashMap<>();
    held.stream()
        .filter(Format1Downloads::isMigrated)
        .forEach(file -> byFingerprint.put(file.version().substring(VERSION.length()), file));
    return listed -> {
      FileId same = byFingerprint.isEmpty() ? null : byFingerprint.get(listed.fingerprint());
      // Format 1 saved nothing of a file that was listed as empty.
      boolean whole =
          same != null
              && listed.size() != 0
              && (listed.size() == same.size() || listed.size() == FileId.UNKNOWN_SIZE);
      return whole ? Objects.requireNonNull(same) : listed;
    };
  }
}
