package dev.winnow.testing;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.apache.parquet.format.Type;

/** Seeded Parquet files of many layouts, all with the columns id, n, x, s and pad. */
public final class RandomFiles {
  private RandomFiles() {}

  public static <T> T pick(Random random, List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  public static PagedFile paged(Random random, int rows, long firstId) {
    var file = new PagedFile();
    int pageRows = Math.max(1, rows / pick(random, List.of(1, 3, 12, 40)));
    boolean evenPages = random.nextBoolean();
    file.pageRows = () -> evenPages ? pageRows : 1 + random.nextInt(2 * pageRows);
    file.groupRows = Math.max(1, rows / pick(random, List.of(1, 1, 2, 5)));
    file.offsetIndex = random.nextBoolean();
    file.encodingStats = random.nextInt(4) > 0;
    file.version2 = random.nextBoolean();
    file.gzip = random.nextInt(4) == 0;
    add(file, random, "id", Type.INT64, 0, row -> firstId + row);
    add(file, random, "n", Type.INT64, 0.2, row -> row * 7L % 101 - 20);
    add(file, random, "x", Type.DOUBLE, 0.1, row -> row % 997 == 5 ? Double.NaN : row / 8.0);
    add(
        file,
        random,
        "s",
        Type.BYTE_ARRAY,
        0.3,
        row -> List.of("a", "é", "", "z'", "tennessee").get(row / 50 % 5));
    add(file, random, "pad", Type.BYTE_ARRAY, 0.05, RandomFiles::padding);
    return file;
  }

  /** About 160 bytes that do not repeat. */
  public static String padding(int row) {
    return Long.toHexString(new SplittableRandom(row).nextLong()).repeat(10);
  }

  private static void add(
      PagedFile file,
      Random random,
      String name,
      Type type,
      double nullShare,
      IntFunction<Object> valueAt) {
    int dictionaryPages = pick(random, List.of(0, 1, 3, Integer.MAX_VALUE));
    long salt = random.nextLong();
    if (random.nextInt(5) == 0) {
      file.required(name, type, dictionaryPages, valueAt);
    } else {
      file.optional(
          name,
          type,
          dictionaryPages,
          row ->
              new SplittableRandom(salt + row).nextDouble() < nullShare
                  ? null
                  : valueAt.apply(row));
    }
  }
}
