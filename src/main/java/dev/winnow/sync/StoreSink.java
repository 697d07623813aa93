package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.model.MalformedRow;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.StagedRows;
import dev.winnow.scan.RowSink;
import dev.winnow.store.RejectLog;
import dev.winnow.store.Staging;
import dev.winnow.store.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a scan's rows durable in a store. */
final class StoreSink implements RowSink {
  private final Store store;
  private final Supplier<Staging.Stamp> stamp;
  private final Consumer<StagedRows> check;
  private final Optional<RejectLog> rejects;

  /** {@code check} may refuse rows that could never be published. */
  StoreSink(
      Store store,
      Supplier<Staging.Stamp> stamp,
      Consumer<StagedRows> check,
      Optional<RejectLog> rejects) {
    this.store = store;
    this.stamp = stamp;
    this.check = check;
    this.rejects = rejects;
  }

  @Override
  public Path newFile() {
    return store.staging().newStagedFile();
  }

  @Override
  public void accept(ScannedFiles files, @Nullable StagedRows rows) {
    if (rows != null) {
      check.accept(rows);
    }
    store.staging().stage(files, stamp.get(), rows);
  }

  @Override
  public boolean collectsRejects() {
    return rejects.isPresent();
  }

  @Override
  public void acceptRejects(FileId file, List<MalformedRow> rows) {
    rejects.orElseThrow().keep(file, rows);
  }
}
