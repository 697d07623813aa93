package dev.winnow.source;

import dev.winnow.model.Description;
import dev.winnow.model.FileId;
import dev.winnow.model.Partitioning;
import java.util.List;
import java.util.OptionalLong;

/** The files of one source. Any thread may call it. */
public interface Catalog extends AutoCloseable {
  /** Tells this source from others in an output folder's state. It holds no secret. */
  String identity();

  /**
   * Whether a folder that stores this identity, and holds these files, was pulled from this source.
   */
  default boolean hasIdentity(String stored, List<FileId> held) {
    return identity().equals(stored);
  }

  /**
   * Whether the user lists the files, so that a listing may be of other data under the same
   * identity.
   */
  default boolean isHandPicked() {
    return false;
  }

  /** Whether its files are read without a network. */
  default boolean isLocal() {
    return false;
  }

  /** Starts the requests that a listing of this selection will most likely need. */
  default void prefetch(Selection selection) {}

  default Partitioning partitioning() {
    return Partitioning.NONE;
  }

  default Description description() {
    return Description.NONE;
  }

  /** Where to save the file: the names of any folders, and then its own. */
  default List<String> placeOf(FileId file) {
    return file.key() == null ? List.of(file.name()) : List.of(file.key(), file.name());
  }

  /** The file's path below the source's root, with forward slashes. */
  default String pathOf(FileId file) {
    return file.name();
  }

  /** The files of the selection that the fewest requests bring, and the size of the whole. */
  Page firstPage(Selection selection);

  /**
   * Lists every file of the selection, or throws. The listener hears of each file once, as soon as
   * it is known, and may hear of files that are withdrawn before the listing ends.
   *
   * @param held the files in the output folder; a listed file that is one of them gets its name
   */
  List<SourceFile> list(Selection selection, List<FileId> held, Listener listener);

  @Override
  default void close() {}

  /**
   * The start of a listing.
   *
   * @param totalFiles how many files the whole listing has
   * @param totalBytes their size, if known
   */
  record Page(List<SourceFile> files, long totalFiles, OptionalLong totalBytes) {
    /** Of a listing that has only these files. */
    public static Page of(List<SourceFile> files) {
      return new Page(files, files.size(), OptionalLong.of(SourceFile.sizeOf(files)));
    }
  }

  interface Listener {
    Listener NONE = (files, hasBothEnds) -> {};

    /** {@code hasBothEnds} says that the first and the last page have been heard of. */
    void listed(List<SourceFile> files, boolean hasBothEnds);
  }
}
