package dev.winnow.sync;

import dev.winnow.io.ScratchSpace;
import dev.winnow.model.FileId;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.Schema;
import dev.winnow.model.StagedRows;
import dev.winnow.model.TypeOrigin;
import dev.winnow.scan.RowSink;
import dev.winnow.store.publish.DonorRows;
import dev.winnow.support.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the further columns of a reuse into scratch space. */
final class FurtherScan implements RowSink {
  private final ScratchSpace scratch;
  private final Schema expected;
  private final List<Path> files = new ArrayList<>();
  private final List<Integer> firstPieces = new ArrayList<>();
  private final List<ScannedFiles.Piece> pieces = new ArrayList<>();
  private final Set<FileId> unlike = new HashSet<>();
  private @Nullable Schema stored;

  FurtherScan(ScratchSpace scratch, Schema expected) {
    this.scratch = scratch;
    this.expected = expected;
  }

  @Override
  public Path newFile() {
    return scratch.newFile();
  }

  @Override
  public synchronized void accept(ScannedFiles scanned, @Nullable StagedRows rows) {
    boolean isAlike =
        scanned.typeOrigin() == TypeOrigin.STORED
            && (scanned.schema().size() == 0 || scanned.schema().equals(expected));
    if (isAlike && rows != null && (stored == null || stored.equals(rows.stored()))) {
      stored = rows.stored();
      rows.paths()
          .forEach(file -> {
            files.add(file);
            firstPieces.add(pieces.size());
          });
      pieces.addAll(scanned.files());
    } else if (!isAlike || rows != null) {
      scanned.files().forEach(piece -> unlike.add(piece.file()));
    }
  }

  /** Whether the file's further columns have the sample's types. */
  boolean isAlike(FileId file) {
    return !unlike.contains(file);
  }

  /** Empty if no row matched. */
  Optional<DonorRows.Further> rows() {
    return Optional.ofNullable(stored)
        .map(columns -> new DonorRows.Further(files, columns, firstPieces, pieces));
  }

  void deleteFiles() {
    files.forEach(Disk::delete);
  }
}
