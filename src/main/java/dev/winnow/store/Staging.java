package dev.winnow.store;

import dev.winnow.model.Dates;
import dev.winnow.model.EncodedFile;
import dev.winnow.model.FileId;
import dev.winnow.model.Partitioning;
import dev.winnow.model.RowGroupRun;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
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
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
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
    stage(rows, first -> ingested(scanned, stamp, first));
  }

  /**
   * Stages source files of another pull, under its ids, as which {@code rows} give them.
   *
   * @param schema that of their rows, even if there are none
   */
  public void stageReused(
      StoreState donor,
      List<Holding> holdings,
      String signature,
      boolean keepsOrder,
      Schema schema,
      @Nullable StagedRows rows) {
    stage(
        rows,
        first ->
            renumbered(
                donor,
                holdings.stream()
                    .flatMap(holding -> holding.splits().stream())
                    .map(split -> split.reused(signature, keepsOrder)),
                first,
                own -> schema));
  }

  /** {@code sourcesFrom} gives the sources in order of id, from the given one on. */
  private void stage(@Nullable StagedRows rows, IntFunction<List<IngestedFile>> sourcesFrom) {
    List<EncodedFile> encoded = rows == null ? List.of() : rows.files();
    List<String> checksums = encoded.stream().map(file -> Disk.checksum(file.path())).toList();
    encoded.forEach(file -> Disk.sync(file.path()));
    if (rows != null) {
      Disk.syncFolder(folder.staged());
    }
    synchronized (store) {
      int first = journal.nextSource();
      List<IngestedFile> sources = sourcesFrom.apply(first);
      int count = sources.getLast().id() + 1 - first;
      List<StagedFile> files = new ArrayList<>();
      for (int i = 0; rows != null && i < encoded.size(); i++) {
        Path path = encoded.get(i).path();
        files.add(
            new StagedFile(
                String.valueOf(path.getFileName()),
                Disk.size(path),
                checksums.get(i),
                journal.numberOf(rows.stored()),
                first,
                count,
                null,
                false,
                encoded.get(i).partition()));
      }
      store.record(new JournalEntry.Staged(sources, files));
    }
  }

  /** Sources of another journal under this one's numbers. */
  private List<IngestedFile> renumbered(
      StoreState other, Stream<IngestedFile> sources, int offset, UnaryOperator<Schema> schemaOf) {
    List<IngestedFile> own = new ArrayList<>();
    for (IngestedFile source : sources.sorted(Comparator.comparingInt(IngestedFile::id)).toList()) {
      Integer provenance =
          source.provenance() == null
              ? null
              : journal.numberOf(other.provenances().get(source.provenance()));
      own.add(
          source.renumbered(
              offset,
              journal.numberOf(schemaOf.apply(other.schemas().get(source.schema()))),
              provenance));
    }
    return own;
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
                ScannedFiles.whole(
                    download.source(), download.dates(), true, TypeOrigin.STORED, Schema.EMPTY),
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
    for (ScannedFiles.Piece piece : scanned.files()) {
      FileId file = piece.file();
      RowGroupRun run = piece.run();
      int id = firstId + sources.size();
      IngestedFile.Share share =
          run == null
              ? null
              : new IngestedFile.Share(
                  readingOf(
                          split ->
                              split.isSplitOf(
                                  file, scanned.dates(), stamp.signature(), run::footer),
                          sources)
                      .orElse(id),
                  run);
      sources.add(
          new IngestedFile(
              id,
              file,
              scanned.dates(),
              scanned.untrimmed(),
              stamp.partitioning().daysCoveredBy(file.key()),
              schema,
              scanned.typeOrigin(),
              stamp.signature(),
              provenance,
              share,
              false));
    }
    return sources;
  }

  /**
   * The reading that a split goes on with: an unfinished one of the journal, or one that this batch
   * begins.
   */
  private Optional<Integer> readingOf(
      Predicate<IngestedFile> isOfItsKind, List<IngestedFile> batch) {
    return Stream.concat(
            journal.unfinishedReading(isOfItsKind).stream(), batch.stream().filter(isOfItsKind))
        .findFirst()
        .map(IngestedFile::split)
        .map(IngestedFile.Share::reading);
  }

  /** The ordinals of the row groups that an unfinished reading of this kind has staged. */
  public Spans stagedRowGroups(
      FileId file, Dates dates, String signature, Supplier<String> footerDigest) {
    return IngestedFile.rowGroupsOf(
        journal.unfinishedReading(split -> split.isSplitOf(file, dates, signature, footerDigest)));
  }

  /**
   * Takes over what a shard has staged, once its files have been moved here, and before any thread
   * reads.
   */
  void stageAll(StoreState shard) {
    int offset = journal.nextSource();
    List<IngestedFile> sources =
        renumbered(shard, shard.stagedSources(), offset, UnaryOperator.identity());
    store.record(
        new JournalEntry.Staged(
            sources,
            shard.stagedFiles().stream()
                .map(file ->
                    file.renumbered(
                        journal.numberOf(shard.schemas().get(file.stored())),
                        file.firstSource() + offset))
                .toList()));
  }
}
