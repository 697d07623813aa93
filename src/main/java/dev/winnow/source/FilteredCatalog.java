package dev.winnow.source;

import dev.winnow.app.Listener;
import dev.winnow.model.DataFiles;
import dev.winnow.model.Description;
import dev.winnow.model.FileId;
import dev.winnow.model.Messages;
import dev.winnow.model.Partitioning;
import dev.winnow.options.Excludes;
import dev.winnow.support.Failures;
import dev.winnow.support.Words;
import java.util.List;

/**
 * A source without the files that the user excludes and, for a command that reads rows, those that
 * are no data.
 */
public final class FilteredCatalog implements Catalog {
  /** What a command does with the files. */
  public enum Use {
    ROWS,
    WHOLE_FILES
  }

  private final Catalog source;
  private final Excludes excludes;
  private final Use use;
  private final Messages messages;

  public FilteredCatalog(Catalog source, Excludes excludes, Use use, Messages messages) {
    this.source = source;
    this.excludes = excludes;
    this.use = use;
    this.messages = messages;
  }

  private DataFiles<SourceFile> filter(List<SourceFile> files) {
    List<SourceFile> wanted =
        excludes.without(
            files,
            file -> (file.id().key() == null ? "" : file.id().key() + "/") + pathOf(file.id()));
    return use == Use.ROWS
        ? DataFiles.of(wanted, file -> pathOf(file.id()))
        : new DataFiles<>(wanted, List.of());
  }

  /** Of a whole listing, in which nothing at all to read is a mistake. */
  private List<SourceFile> kept(List<SourceFile> files) {
    List<SourceFile> data = filter(files).noting(messages);
    if (data.isEmpty() && !files.isEmpty() && partitioning().kind() == Partitioning.Kind.NONE) {
      throw Failures.request(
          "every file is excluded, or is neither Parquet nor CSV: "
              + Words.some(files, 3, ", ")
              + ". Check the source and --exclude; `winnow download` saves files of any kind.");
    }
    return data;
  }

  @Override
  public Page firstPage(Selection selection) {
    Page page = source.firstPage(selection);
    return new Page(kept(page.files()), page.totalFiles(), page.totalBytes());
  }

  @Override
  public List<SourceFile> list(Selection selection, List<FileId> held, Listener listener) {
    return kept(
        source.list(
            selection,
            held,
            (files, hasBothEnds) -> listener.listed(filter(files).data(), hasBothEnds)));
  }

  @Override
  public String identity() {
    return source.identity();
  }

  @Override
  public boolean hasIdentity(String stored, List<FileId> held) {
    return source.hasIdentity(stored, held);
  }

  @Override
  public boolean isHandPicked() {
    return source.isHandPicked();
  }

  @Override
  public boolean isLocal() {
    return source.isLocal();
  }

  @Override
  public void prefetch(Selection selection) {
    source.prefetch(selection);
  }

  @Override
  public Partitioning partitioning() {
    return source.partitioning();
  }

  @Override
  public Description description() {
    return source.description();
  }

  @Override
  public List<String> placeOf(FileId file) {
    return source.placeOf(file);
  }

  @Override
  public String pathOf(FileId file) {
    return source.pathOf(file);
  }

  @Override
  public void close() {
    source.close();
  }
}
