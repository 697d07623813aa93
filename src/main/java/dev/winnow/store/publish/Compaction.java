package dev.winnow.store.publish;

import dev.winnow.model.Spans;
import dev.winnow.store.Store;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.Layout;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.support.Tasks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Merges a partition's small files by size tiers, so that a row is rewritten once each time its
 * file grows fourfold.
 */
final class Compaction {
  private static final long LARGE_BYTES = 64L << 20;

  /** Bounds a merged file, and the length of the statement that writes it. */
  private static final long MAX_MERGED_BYTES = 8 * LARGE_BYTES;

  private static final int MAX_MERGED_FILES = 100;

  /**
   * Files are of one tier if the largest has at most this share of their bytes, so it takes four of
   * about one size.
   */
  private static final double TIER_SHARE = 0.3;

  /** Bounds the disk space that old and new files take together. */
  private static final long MAX_BYTES_A_COMMIT = 4 * MAX_MERGED_BYTES;

  private final Store store;
  private final OutputWriter writer;
  private final Tasks tasks;
  private final int most;

  Compaction(Store store, OutputWriter writer, Tasks tasks, int most) {
    this.store = store;
    this.writer = writer;
    this.tasks = tasks;
    this.most = most;
  }

  void run() {
    for (var groups = nextGroups(); !groups.isEmpty(); groups = nextGroups()) {
      List<OutputFile> merged = groups.stream().flatMap(List::stream).toList();
      if (writer.areIntact(merged)) {
        Layout layout = store.state().layout();
        long largest =
            groups.stream()
                .mapToLong(group -> group.stream().mapToLong(OutputFile::rows).sum())
                .max()
                .orElse(0);
        List<OutputFile> added =
            tasks.map(groups, writer.parallelism(largest), group -> writer.merge(group, layout));
        List<String> removed = merged.stream().map(OutputFile::path).toList();
        store.commit(
            new JournalEntry.Publish(
                Spans.NONE, Spans.NONE, Spans.NONE, layout, added, removed, null));
      }
    }
  }

  private List<List<OutputFile>> nextGroups() {
    List<List<OutputFile>> groups = new ArrayList<>();
    long bytes = 0;
    for (List<OutputFile> partition :
        store.state().files().values().stream()
            .collect(Collectors.groupingBy(OutputFile::values))
            .values()) {
      partition.sort(Comparator.comparingLong(OutputFile::bytes));
      int count = countToMerge(partition.stream().map(OutputFile::bytes).toList(), most);
      if (count > 0 && bytes < MAX_BYTES_A_COMMIT) {
        List<OutputFile> group = new ArrayList<>(partition.subList(0, count));
        group.sort(Comparator.comparingLong(OutputFile::modified));
        groups.add(group);
        bytes += group.stream().mapToLong(OutputFile::bytes).sum();
      }
    }
    return groups;
  }

  /** How many of the smallest files to merge next, given all sizes in ascending order. */
  static int countToMerge(List<Long> sizes, int most) {
    long total = sizes.stream().mapToLong(Long::longValue).sum();
    if (needsNoMerge(sizes.size(), total, most)) {
      return fullTier(sizes);
    }
    int count = 2;
    long merged = sizes.get(0) + sizes.get(1);
    while (count < Math.min(sizes.size(), MAX_MERGED_FILES)
        && merged + sizes.get(count) <= MAX_MERGED_BYTES) {
      long next = sizes.get(count);
      if (needsNoMerge(sizes.size() - count + 1, total, most)
          && (next > merged || next >= LARGE_BYTES)) {
        break;
      }
      merged += next;
      count++;
    }
    return count;
  }

  /** How many of the smallest files are of one tier; zero if none are. */
  private static int fullTier(List<Long> sizes) {
    int count = 0;
    long bytes = 0;
    for (int i = 0;
        i < Math.min(sizes.size(), MAX_MERGED_FILES)
            && sizes.get(i) < LARGE_BYTES
            && bytes + sizes.get(i) <= MAX_MERGED_BYTES;
        i++) {
      bytes += sizes.get(i);
      count = (double) sizes.get(i) <= TIER_SHARE * (double) bytes ? i + 1 : count;
    }
    return count;
  }

  private static boolean needsNoMerge(int files, long bytes, int most) {
    return files <= most || bytes / files >= LARGE_BYTES;
  }
}
