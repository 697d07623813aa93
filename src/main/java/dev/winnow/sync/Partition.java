package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.source.SourceFile;
import dev.winnow.store.journal.Holding;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Files that can replace one another: those of one partition key or, without keys, of one folder.
 * Nothing tells which new file took a renamed one's place, so a partition's old rows leave and its
 * new ones enter in one change.
 */
final class Partition {
  /** Smaller files can have the same sizes by chance. */
  private static final long TELLING_BYTES = 10_000;

  final String name;
  final @Nullable String key;
  final Dates days;

  /** Empty if the partition has not been seen in a listing. */
  final List<SourceFile> listed = new ArrayList<>();

  final List<Holding> held = new ArrayList<>();

  /**
   * How a partition's published files differ from its listed ones.
   *
   * @param revised listed files that have a lost file's name
   * @param superseded the lost files whose names those have
   * @param gained the other listed files that are not published
   * @param lost the other published files that are not listed
   * @param unchanged how many files are both
   */
  record Difference(
      List<FileId> revised,
      List<Holding> superseded,
      List<FileId> gained,
      List<Holding> lost,
      int unchanged) {
    /** Whether the source has written the whole partition anew, if perhaps under the old names. */
    boolean isRefresh() {
      return unchanged == 0 && revised.stream().anyMatch(FileId::hasVersion);
    }
  }

  Partition(FileId file, Dates days) {
    this.name = nameOf(file);
    this.key = file.key();
    this.days = days;
  }

  static String nameOf(FileId file) {
    String path = file.name();
    return file.key() != null
        ? file.key()
        : path.substring(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }

  List<FileId> listedIds() {
    return listed.stream().map(SourceFile::id).toList();
  }

  List<Holding> published() {
    return held.stream().filter(holding -> !holding.isStaged()).toList();
  }

  boolean isNew() {
    return held.stream().allMatch(Holding::isStaged);
  }

  boolean isFolder() {
    return key == null && !name.isEmpty();
  }

  boolean isDated() {
    return !days.isAll() && !days.isEmpty();
  }

  Difference difference() {
    Set<FileId> listedIds = Set.copyOf(listedIds());
    Set<FileId> unchanged = new HashSet<>();
    Map<String, Deque<Holding>> lostByName = new LinkedHashMap<>();
    for (Holding holding : published()) {
      if (listedIds.contains(holding.file())) {
        unchanged.add(holding.file());
      } else {
        lostByName.computeIfAbsent(holding.file().name(), lost -> new ArrayDeque<>()).add(holding);
      }
    }
    var difference =
        new Difference(
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            unchanged.size());
    for (SourceFile file : listed) {
      if (unchanged.contains(file.id())) {
        continue;
      }
      Deque<Holding> sameName = lostByName.get(file.id().name());
      if (sameName == null || sameName.isEmpty()) {
        difference.gained().add(file.id());
      } else {
        difference.revised().add(file.id());
        difference.superseded().add(sameName.remove());
      }
    }
    lostByName.values().forEach(difference.lost()::addAll);
    return difference;
  }

  /**
   * Equal for a partition without dates and the same one under another name; empty if that cannot
   * be told.
   */
  Optional<List<String>> fingerprint() {
    List<FileId> files =
        listed.isEmpty() ? published().stream().map(Holding::file).toList() : listedIds();
    boolean sizesTell =
        !isFolder() && files.stream().mapToLong(FileId::size).sum() >= TELLING_BYTES;
    return !days.isAll() || files.isEmpty()
        ? Optional.empty()
        : Optional.of(
            files.stream()
                .map(file -> file.size() + (sizesTell ? "" : " " + file.version()))
                .sorted()
                .toList());
  }

  @Override
  public String toString() {
    return name.isEmpty() ? "the dataset" : name;
  }
}
