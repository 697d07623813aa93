package dev.winnow.store;

import dev.winnow.model.FileId;
import dev.winnow.model.Messages;
import dev.winnow.scan.BatchExecutor.Reject;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.support.CsvText;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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

  public RejectLog(Path folder, Path target, Path output) {
    this.folder = folder;
    this.target = target;
    if (target.toAbsolutePath().normalize().startsWith(output)) {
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

  /** Durable before the files count as read. */
  public void keep(List<FileId> files, List<Reject> rejects) {
    Map<Integer, List<Reject>> byFile =
        rejects.stream().collect(Collectors.groupingBy(Reject::file));
    byFile.forEach(
        (number, rows) -> {
          FileId file = files.get(number);
          Path kept = Disk.folder(folder).resolve(file.fingerprint());
          String lines =
              rows.stream()
                  .map(
                      row ->
                          CsvText.line(
                                  List.of(
                                      file.toString(), "" + row.line(), row.reason(), row.text()))
                              + "\n")
                  .collect(Collectors.joining());
          Disk.run(() -> Files.writeString(kept, lines));
          Disk.sync(kept);
        });
  }

  /** Writes the user's file for the sources that the output now holds. */
  public void report(List<IngestedFile.Holding> holdings, Messages messages) {
    Set<Path> present = Set.copyOf(Disk.children(folder));
    List<Path> kept =
        holdings.stream()
            .map(held -> held.source().file())
            .distinct()
            .sorted(FileId.ORDER)
            .map(file -> folder.resolve(file.fingerprint()))
            .filter(present::contains)
            .toList();
    Path draft = target.resolveSibling(target.getFileName() + "." + Disk.uniqueName());
    Disk.run(
        () -> {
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
}
