package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.model.MalformedRow;
import dev.winnow.model.ScannedFiles;
import dev.winnow.model.Spans;
import dev.winnow.model.StagedRows;
import dev.winnow.scan.RowSink;
import dev.winnow.scan.Split;
import dev.winnow.store.RejectLog;
import dev.winnow.store.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a scan's rows durable in a store. */
final class StoreSink implements RowSink {
  private final Store store;
  private final Stamps stamps;
  private final String signature;
  private final Optional<RejectLog> rejects;

  StoreSink(Store store, Stamps stamps, String signature, Optional<RejectLog> rejects) {
    this.store = store;
    this.stamps = stamps;
    this.signature = signature;
    this.rejects = rejects;
  }

  @Override
  public Path newFile() {
    return store.staging().newStagedFile();
  }

  @Override
  public void accept(ScannedFiles files, @Nullable StagedRows rows) {
    store.staging().stage(files, stamps.stamp(signature), rows);
  }

  @Override
  public Spans stagedRowGroups(Split split, Supplier<String> footerDigest) {
    return store.staging().stagedRowGroups(split.id(), split.dates(), signature, footerDigest);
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
