package dev.winnow.store;

import dev.winnow.model.Messages;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.parquet.FetchedBytes;
import dev.winnow.parquet.Footer;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.JournalEntry.StagedFile;
import dev.winnow.store.journal.Layout;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.publish.Wave;
import dev.winnow.support.Disk;
import dev.winnow.support.Words;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks files against the journal, and drops those that are missing or damaged. */
public final class IntegrityCheck {
  private IntegrityCheck() {}

  /** What is wrong with the file, after reading all of it. */
  public static Optional<String> damageOf(OutputFolder folder, OutputFile file) {
    Path path = folder.data().resolve(file.path());
    try {
      if (Disk.size(path) != file.bytes()) {
        return Optional.of("has another size");
      } else if (!Disk.checksum(path).equals(file.checksum())) {
        return Optional.of("fails its checksum");
      }
      return rowsIn(path, file.bytes()) == file.rows()
          ? Optional.empty()
          : Optional.of("has another number of rows");
    } catch (UncheckedIOException e) {
      if (Files.exists(path)) {
        throw e;
      }
      return Optional.of("is missing");
    }
  }

  private static long rowsIn(Path path, long size) {
    var whole =
        new FetchedBytes() {
          @Override
          public Spans held() {
            return Spans.of(new Span(0, size));
          }

          @Override
          public byte[] read(Span span) {
            return Disk.get(() -> readFully(path, span));
          }
        };
    return new Footer(whole, Footer.locate(whole, size)).rowCount();
  }

  private static byte[] readFully(Path path, Span span) throws IOException {
    try (var file = new RandomAccessFile(path.toFile(), "r")) {
      byte[] bytes = new byte[(int) span.length()];
      file.seek(span.start());
      file.readFully(bytes);
      return bytes;
    }
  }

  /**
   * Makes the journal agree with the disk at the start of a pull. Only files that look changed, or
   * that {@code verify} found damaged, are read, so that a daily update does not read them all.
   */
  static void reconcile(Store store, Messages messages) {
    OutputFolder folder = store.folder();
    Set<String> suspects =
        Files.exists(folder.suspects())
            ? Set.copyOf(Disk.get(() -> Files.readAllLines(folder.suspects())))
            : Set.of();
    List<OutputFile> damaged = new ArrayList<>();
    List<OutputFile> copied = new ArrayList<>();
    for (OutputFile file : store.read(state -> List.copyOf(state.files.values()))) {
      Path path = folder.data().resolve(file.path());
      boolean untouched =
          Files.exists(path)
              && OutputFile.modifiedOf(path) == file.modified()
              && Disk.size(path) == file.bytes();
      if (untouched && !suspects.contains(file.path())) {
        continue;
      }
      if (damageOf(folder, file).isPresent()) {
        damaged.add(file);
      } else {
        copied.add(file.modifiedAt(OutputFile.modifiedOf(path)));
      }
    }
    if (!copied.isEmpty()) {
      store.record(new JournalEntry.Holds(List.of(), copied));
    }
    writeOff(store, damaged, messages);
    Disk.delete(folder.suspects());
    forgetDamagedStaging(store);
  }

  /** Removes the files and marks their sources as lost, which has a pull read them again. */
  public static void writeOff(Store store, Collection<OutputFile> damaged, Messages messages) {
    if (!damaged.isEmpty()) {
      List<String> paths = damaged.stream().map(OutputFile::path).toList();
      messages.notice("restoring what is missing or damaged: " + Words.some(paths, 3, ", "));
      var sources =
          damaged.stream()
              .flatMap(file -> file.runs().list().stream())
              .map(Wave.RowRun::source)
              .toList();
      Layout layout = store.read(state -> state.layout);
      store.commit(
          new JournalEntry.Publish(
              Spans.NONE, Spans.NONE, Spans.ofEach(sources), layout, List.of(), paths));
    }
  }

  static void forgetDamagedStaging(Store store) {
    List<Integer> sources = new ArrayList<>();
    for (StagedFile file : store.read(state -> List.copyOf(state.stagedFiles))) {
      Path path = store.folder().staged().resolve(file.name());
      if (!Files.exists(path) || !Disk.checksum(path).equals(file.checksum())) {
        int end = file.firstSource() + file.sourceCount();
        sources.addAll(
            store.read(
                state ->
                    state.staged.stream()
                        .filter(id -> id >= file.firstSource() && id < end)
                        .boxed()
                        .toList()));
      }
    }
    if (!sources.isEmpty()) {
      Layout layout = store.read(state -> state.layout);
      store.commit(
          new JournalEntry.Publish(
              Spans.NONE, Spans.ofEach(sources), Spans.NONE, layout, List.of(), List.of()));
    }
  }
}
