package dev.winnow.store;

import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.Partitioning;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.Schema;
import dev.winnow.model.StagedRows;
import dev.winnow.model.TypeOrigin;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.Journal;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.Provenance;
import dev.winnow.store.journal.StagedFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Journals the source files that have been read. Ids are taken and recorded under the store's lock,
 * so any thread may call it.
 */
public final class Staging {
  /** What the journal notes of every file that is read alike. */
  public record Stamp(
      String signature, Partitioning partitioning, @Nullable Provenance provenance) {}

  /**
   * A whole source file, durable in {@code staged} or found at its place.
   *
   * @param file its source and schema numbers are set as it is journalled
   */
  public record Download(FileId source, Dates dates, StagedFile file) {}

  private final Store store;
  private final Journal journal;
  private final OutputFolder folder;

  Staging(Store store, Journal journal) {
    this.store = store;
    this.journal = journal;
    this.folder = store.folder();
  }

  public Path newStagedFile() {
    return folder.staged().resolve(Disk.uniqueName() + ".parquet");
  }

  /** Makes the progress durable. */
  public void stage(ScannedFiles scanned, Stamp stamp, @Nullable StagedRows rows) {
    String checksum = "";
    if (rows != null) {
      Disk.sync(rows.file());
      Disk.syncFolder(folder.staged());
      checksum = Disk.checksum(rows.file());
    }
    synchronized (store) {
      int first = journal.nextSource();
      List<IngestedFile> sources = ingested(scanned, stamp, first);
      List<StagedFile> files = new ArrayList<>();
      if (rows != null) {
        files.add(
            new StagedFile(
                String.valueOf(rows.file().getFileName()),
                Disk.size(rows.file()),
                checksum,
                journal.numberOf(rows.stored()),
                first,
                sources.size(),
                null,
                false));
      }
      store.record(new JournalEntry.Staged(sources, files));
    }
  }

  /** Makes the progress durable. */
  public void stage(List<Download> downloads, Stamp stamp) {
    Disk.syncFolder(folder.staged());
    synchronized (store) {
      List<IngestedFile> sources = new ArrayList<>();
      List<StagedFile> files = new ArrayList<>();
      for (Download download : downloads) {
        int id = journal.nextSource() + sources.size();
        sources.addAll(
            ingested(
                new ScannedFiles(
                    List.of(download.source()),
                    download.dates(),
                    true,
                    TypeOrigin.STORED,
                    Schema.EMPTY),
                stamp,
                id));
        files.add(download.file().renumbered(journal.numberOf(Schema.EMPTY), id));
      }
      store.record(new JournalEntry.Staged(sources, files));
    }
  }

  private List<IngestedFile> ingested(ScannedFiles scanned, Stamp stamp, int firstId) {
    int schema = journal.numberOf(scanned.schema());
    Integer provenance = stamp.provenance() == null ? null : journal.numberOf(stamp.provenance());
    List<IngestedFile> sources = new ArrayList<>();
    for (FileId file : scanned.files()) {
      sources.add(
          new IngestedFile(
              firstId + sources.size(),
              file,
              scanned.dates(),
              scanned.untrimmed(),
              stamp.partitioning().daysCoveredBy(file.key()),
              schema,
              scanned.typeOrigin(),
              stamp.signature(),
              provenance));
    }
    return sources;
  }

  /**
   * Takes over what a shard has staged, once its files have been moved here, and before any thread
   * reads.
   */
  void stageAll(StoreState shard) {
    int offset = journal.nextSource();
    List<IngestedFile> sources = new ArrayList<>();
    for (Holding holding : shard.holdings()) {
      IngestedFile source = holding.source();
      Integer provenance =
          source.provenance() == null
              ? null
              : journal.numberOf(shard.provenances().get(source.provenance()));
      sources.add(
          source.renumbered(
              source.id() + offset,
              journal.numberOf(shard.schemas().get(source.schema())),
              provenance));
    }
    store.record(
        new JournalEntry.Staged(
            sources,
            shard.stagedFiles().stream()
                .map(
                    file ->
                        file.renumbered(
                            journal.numberOf(shard.schemas().get(file.stored())),
                            file.firstSource() + offset))
                .toList()));
  }
}
