package dev.winnow.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.testing.Oracle;
import dev.winnow.testing.Service;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A small dataset that changes at random, and knows every file that it ever had. */
final class ModelSource {
  /** A week across the end of a month, so that it has two monthly keys. */
  static final List<LocalDate> DAYS =
      LocalDate.of(2024, 1, 30).datesUntil(LocalDate.of(2024, 2, 4)).toList();

  /** The type of the column {@code v}, in the order in which it widens. */
  enum ValueType {
    BIGINT,
    DOUBLE,
    VARCHAR
  }

  /**
   * {@code id} stays with a row through revisions and renamings; {@code origin} is its file's
   * number.
   */
  record Row(long id, int origin, LocalDate day, String v) {}

  record File(
      int number, String key, String name, ValueType type, List<Row> rows, Service.File served) {
    Set<LocalDate> days() {
      return daysOf(key);
    }

    @Override
    public String toString() {
      return "#" + number + " " + key + "/" + name + " " + type;
    }
  }

  private final Service service;
  private final Random random;
  private final boolean drifts;
  private final boolean mixesFormats;
  private final List<File> everListed = new ArrayList<>();
  private final List<File> listed = new ArrayList<>();
  private final List<File> hidden = new ArrayList<>();
  private boolean monthly;
  private long nextId;

  ModelSource(Service service, Random random) {
    this.service = service;
    this.random = random;
    this.mixesFormats = random.nextBoolean();
    this.drifts = random.nextInt(3) > 0;
    setMonthly(random.nextInt(3) == 0);
    keys().forEach(this::addTo);
    addTo(pick(keys()));
  }

  static Set<LocalDate> daysOf(String key) {
    return DAYS.stream()
        .filter(day -> day.toString().startsWith(key))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  boolean hasHadCsv() {
    return everListed.stream().anyMatch(file -> file.name().endsWith(".csv"));
  }

  File file(int number) {
    return everListed.get(number);
  }

  List<File> listed() {
    return List.copyOf(listed);
  }

  List<File> listedUnder(String key) {
    return listed.stream().filter(file -> file.key().equals(key)).toList();
  }

  List<String> keys() {
    return DAYS.stream()
        .map(day -> day.toString().substring(0, monthly ? 7 : 10))
        .distinct()
        .toList();
  }

  /** Returns what it did. */
  String change() {
    File file = pick(listed);
    int choice = random.nextInt(16);
    if (choice < 3) {
      return "add " + addTo(pick(keys()));
    } else if (choice < 7) {
      remove(file);
      return "revise " + put(file.key(), file.name(), file.rows());
    } else if (choice < 9) {
      remove(file);
      return "rename " + file + " to " + put(file.key(), null, file.rows());
    } else if (choice < 10) {
      List<File> old = listedUnder(file.key());
      old.forEach(this::remove);
      return "refresh " + put(file.key(), null, rowsOf(old, file.key()));
    } else if (choice < 13) {
      return withdraw(
          choice == 10
              ? List.of(file)
              : random.nextBoolean() ? listedUnder(file.key()) : List.of(file));
    } else if (choice < 14) {
      hidden.forEach(back -> service.add(back.served()));
      listed.addAll(hidden);
      String done = "list again " + hidden;
      hidden.clear();
      return done;
    }
    return rekey();
  }

  private String withdraw(List<File> files) {
    if (files.size() == listed.size()) {
      return "nothing";
    }
    files.forEach(this::remove);
    hidden.addAll(files);
    return "withdraw " + files;
  }

  private String rekey() {
    List<File> old = listed();
    old.forEach(this::remove);
    hidden.clear();
    setMonthly(!monthly);
    for (String key : keys()) {
      List<Row> rows = new ArrayList<>(rowsOf(old, key));
      daysOf(key).stream()
          .filter(day -> rows.stream().noneMatch(row -> row.day().equals(day)))
          .toList()
          .forEach(day -> rows.addAll(newRows(day)));
      put(key, null, rows);
    }
    return "re-key as " + listed;
  }

  private static List<Row> rowsOf(List<File> files, String key) {
    return files.stream()
        .flatMap(file -> file.rows().stream())
        .filter(row -> daysOf(key).contains(row.day()))
        .toList();
  }

  private void setMonthly(boolean byMonth) {
    monthly = byMonth;
    service.metadata.putAll(
        Map.of(
            "partition_type",
            "DATE",
            "partition_column",
            "day",
            "partition_aggregation",
            monthly ? "MONTH" : "DAY",
            "min_partition_key",
            keys().get(0),
            "max_partition_key",
            keys().get(keys().size() - 1)));
  }

  private File addTo(String key) {
    return put(key, null, daysOf(key).stream().flatMap(day -> newRows(day).stream()).toList());
  }

  private List<Row> newRows(LocalDate day) {
    return Stream.generate(() -> new Row(nextId++, -1, day, "")).limit(2).toList();
  }

  /** A null name takes a new one. The values are 1 and 2, or 1.5 and 2.5, or w1 and w2. */
  private File put(String key, String name, List<Row> template) {
    int number = everListed.size();
    String fileName =
        name != null
            ? name
            : "f" + number + (mixesFormats && random.nextBoolean() ? ".csv" : ".parquet");
    ValueType type =
        drifts && random.nextInt(4) == 0 ? pick(List.of(ValueType.values())) : ValueType.BIGINT;
    String pattern = List.of("%d", "%d.5", "w%d").get(List.of(ValueType.values()).indexOf(type));
    List<Row> rows =
        template.stream()
            .map(row -> new Row(row.id(), number, row.day(), pattern.formatted(1 + row.id() % 2)))
            .toList();
    byte[] bytes =
        fileName.endsWith(".csv")
            ? ("id,origin,day,city,v\n" + linesOf(rows, "%d,%d,%s,c%d,%s", "\n")).getBytes(UTF_8)
            : Oracle.parquetInGroups(
                "SELECT * REPLACE (v::"
                    + type
                    + " AS v) FROM ("
                    + linesOf(rows, "SELECT %d, %d, DATE '%s', 'c%d', '%s'", " UNION ALL ")
                    + ") t(id, origin, day, city, v)",
                number % 2 == 0 ? 1 : 1000);
    var file = new File(number, key, fileName, type, rows, service.put(key, fileName, bytes));
    everListed.add(file);
    listed.add(file);
    return file;
  }

  private static String linesOf(List<Row> rows, String format, String separator) {
    return rows.stream()
        .map(row ->
            String.format(
                Locale.ROOT, format, row.id(), row.origin(), row.day(), row.id() % 3, row.v()))
        .collect(Collectors.joining(separator));
  }

  private void remove(File file) {
    listed.remove(file);
    service.remove(file.served());
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
