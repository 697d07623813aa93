package dev.winnow.store;

import dev.winnow.model.FileId;
import dev.winnow.model.MalformedRow;
import dev.winnow.model.Messages;
import dev.winnow.store.journal.Holding;
import dev.winnow.support.CsvText;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Collects malformed CSV rows. They are kept in the state folder by source file, so that the user's
 * file lists each exactly once however often the pull is resumed.
 */
public final class RejectLog {
  private static final String HEADER = "file,line,reason,row\n";

  private final Path folder;
  private final Path target;

  public RejectLog(Store store, Path target) {
    this.folder = store.folder().rejects();
    this.target = target;
  }

  /** Refuses a file for {@code --rejects} that could not be written, or should not be. */
  public static void requireUsable(Path target, Path output) {
    if (Disk.resolved(target).startsWith(output)) {
      throw Failures.request(
          "--rejects cannot be inside the output folder, which holds only Parquet. Put it beside"
              + " it.");
    } else if (!Files.isDirectory(Disk.parent(target))) {
      throw Failures.request(
          "the folder for --rejects " + target + " does not exist. Create it first.");
    } else if (Files.exists(target)
        && Disk.size(target) > 0
        && !new String(Disk.head(target, HEADER.length()), StandardCharsets.UTF_8).equals(HEADER)) {
      throw Failures.folder(
          "--rejects " + target + " is a file that winnow did not write. Choose another name.");
    }
  }

  /** Durable before the file counts as read. */
  public void keep(FileId file, List<MalformedRow> rows) {
    Path kept = Disk.folder(folder).resolve(file.fingerprint());
    String lines =
        rows.stream()
            .map(row ->
                CsvText.line(List.of(file.toString(), "" + row.line(), row.reason(), row.text()))
                    + "\n")
            .collect(Collectors.joining());
    Disk.run(() -> Files.writeString(kept, lines));
    Disk.sync(kept);
  }

  /** Writes the user's file for the sources that the output now holds. */
  public void report(List<Holding> holdings, Messages messages) {
    Set<Path> present = Set.copyOf(Disk.children(folder));
    List<Path> kept =
        holdings.stream()
            .map(Holding::file)
            .distinct()
            .sorted(FileId.ORDER)
            .map(file -> folder.resolve(file.fingerprint()))
            .filter(present::contains)
            .toList();
    Path draft = target.resolveSibling(target.getFileName() + "." + Disk.uniqueName());
    Disk.run(() -> {
      try (OutputStream out = Files.newOutputStream(draft)) {
        out.write(HEADER.getBytes(StandardCharsets.UTF_8));
        for (Path rows : kept) {
          Files.copy(rows, out);
        }
      }
    });
    Disk.move(draft, target);
    if (!kept.isEmpty()) {
      messages.notice(
          "malformed rows of %s are left out, and listed in %s."
              .formatted(Words.count(kept.size(), "file"), target));
    }
  }

  /** Durably, and safe to repeat. */
  static void copy(OutputFolder from, OutputFolder to) {
    for (Path rows : Disk.children(from.rejects())) {
      Path copy = Disk.folder(to.rejects()).resolve(String.valueOf(rows.getFileName()));
      Disk.run(() -> Files.copy(rows, copy, StandardCopyOption.REPLACE_EXISTING));
      Disk.sync(copy);
    }
  }
}
