package dev.winnow.store.publish;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CompactionTest {
  private static final long MB = 1 << 20;

  /** Returns the bytes that were rewritten. */
  private static long compact(List<Long> sizes) {
    long rewritten = 0;
    while (true) {
      Collections.sort(sizes);
      List<Long> smallest = sizes.subList(0, Compaction.countToMerge(sizes, 2));
      if (smallest.isEmpty()) {
        return rewritten;
      }
      long merged = smallest.stream().mapToLong(Long::longValue).sum();
      smallest.clear();
      sizes.add(merged);
      rewritten += merged;
    }
  }

  @Test
  void leavesTwoFilesOrLargeOnesOnAverage() {
    var random = new Random(1);
    for (int trial = 0; trial < 500; trial++) {
      List<Long> sizes =
          new ArrayList<>(
              random.longs(1 + random.nextInt(300), 1, MB << random.nextInt(9)).boxed().toList());
      compact(sizes);
      assertThat(
              sizes.size() <= 2
                  || sizes.stream().mapToLong(Long::longValue).average().orElseThrow() >= 64 * MB)
          .isTrue();
    }
  }

  @Test
  void aYearOfDailyUpdatesLeavesALargeFileAlone() {
    List<Long> sizes = new ArrayList<>(List.of(500 * MB));
    for (int day = 0; day < 365; day++) {
      sizes.add(MB);
      assertThat(compact(sizes)).isLessThan(256 * MB);
    }
    assertThat(sizes).contains(500 * MB);
  }
}
