package dev.winnow.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.options.Settings.Withdrawn;
import dev.winnow.sync.ModelSource.File;
import dev.winnow.sync.ModelSource.Row;
import dev.winnow.sync.ModelSource.ValueType;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rows that a folder should hold, by the manual's rules. It shares no code with the plan. A run
 * that does not finish may stop anywhere, so the model then checks what left, and goes on from the
 * rows that it sees.
 */
final class ModelFolder {
  private final ModelSource source;
  private final boolean filtersOnV;
  private List<Row> rows = List.of();

  /** Rows in output files that the user has deleted, which the next finished run restores. */
  private final List<Row> deleted = new ArrayList<>();

  /**
   * Days that such rows had, if a run that did not finish may have removed their source file, or
   * kept it without them.
   */
  private final Set<LocalDate> doubtfulDays = new TreeSet<>();

  private final Set<File> kept = new HashSet<>();

  /** Keys that a run which did not finish may have published only some files of. */
  private final Set<String> unfinishedKeys = new HashSet<>();

  ModelFolder(ModelSource source, boolean filtersOnV) {
    this.source = source;
    this.filtersOnV = filtersOnV;
  }

  List<Row> rows() {
    return rows;
  }

  void afterDeletion(List<Row> left) {
    Set<Row> remaining = Set.copyOf(left);
    rows.stream().filter(row -> !remaining.contains(row)).forEach(deleted::add);
    rows = left;
  }

  /** Only then may a run stop for the user's word. */
  boolean hasWithdrawnRows() {
    return !doubtfulDays.isEmpty()
        || held().keySet().stream().anyMatch(file -> !source.listed().contains(file));
  }

  void afterUnfinishedRun(List<Row> now, Withdrawn choice) {
    Map<File, Set<LocalDate>> before = held();
    Map<File, Set<LocalDate>> after = daysByFile(now.stream());
    for (File file : daysByFile(rows.stream()).keySet()) {
      if (!after.containsKey(file)) {
        assertThat(mayLeave(file, before.keySet(), choice)).as("%s may leave", file).isTrue();
      }
    }
    assertThat(now).extracting(Row::id).as("ids").doesNotHaveDuplicates();
    for (File file : daysByFile(deleted.stream()).keySet()) {
      boolean mayBeGone =
          !source.listed().contains(file)
              && (choice != Withdrawn.STOP
                  || source.listedUnder(file.key()).stream().anyMatch(after::containsKey));
      if (mayBeGone) {
        deleted.stream()
            .filter(row -> row.origin() == file.number())
            .forEach(row -> doubtfulDays.add(row.day()));
        deleted.removeIf(row -> row.origin() == file.number());
      }
    }
    if (choice == Withdrawn.KEEP) {
      before.keySet().stream().filter(file -> !source.listed().contains(file)).forEach(kept::add);
    }
    unfinishedKeys.addAll(source.keys());
    rows = now;
  }

  void afterFinishedRun(List<Row> now, Set<LocalDate> range, Withdrawn choice) {
    Map<File, Set<LocalDate>> before = held();
    Map<File, Set<LocalDate>> after = daysByFile(now.stream());
    Map<File, Set<LocalDate>> expected = new HashMap<>();
    List<File> staying = new ArrayList<>();
    for (File file :
        before.keySet().stream().filter(each -> !source.listed().contains(each)).toList()) {
      boolean inRange = !Collections.disjoint(file.days(), range);
      if (after.containsKey(file)) {
        assertThat(!inRange || mayStay(file, before.keySet(), choice))
            .as("%s may stay", file)
            .isTrue();
        staying.add(file);
      } else if (rows.stream().anyMatch(row -> row.origin() == file.number())) {
        assertThat(mayLeave(file, before.keySet(), choice)).as("%s may leave", file).isTrue();
      } else if (choice != Withdrawn.REMOVE || !inRange) {
        // All its rows were deleted, so whether the folder still answers for its days cannot be
        // seen.
        doubtfulDays.addAll(before.get(file));
      }
      if (choice == Withdrawn.KEEP) {
        kept.add(file);
      }
    }
    for (String key : source.keys()) {
      expected.putAll(expectedOf(key, range, before, after, staying));
    }
    for (File file : before.keySet()) {
      // A kept file that is listed again gets its lost rows back only from a run that lists its
      // days.
      boolean mayLackRows =
          !Collections.disjoint(file.days(), doubtfulDays)
              || !plain(now.stream())
                  .containsAll(
                      plain(deleted.stream().filter(row -> row.origin() == file.number())));
      if (kept.contains(file)
          && Collections.disjoint(file.days(), range)
          && expected.containsKey(file)
          && mayLackRows
          && rowsOf(file, now).equals(rowsOf(file, rows))) {
        expected.remove(file);
        staying.add(file);
      }
    }
    kept.removeIf(file -> expected.containsKey(file) && !Collections.disjoint(file.days(), range));
    assertRows(now, expected, staying);

    rows = now;
    // Kept rows that were deleted stay lost, unless their file is listed again.
    deleted.removeIf(row -> !staying.contains(source.file(row.origin())));
    unfinishedKeys.removeIf(key -> !Collections.disjoint(ModelSource.daysOf(key), range));
    if (choice == Withdrawn.REMOVE && range.containsAll(ModelSource.DAYS)) {
      doubtfulDays.clear();
    }
  }

  /** The days that each listed file of a partition must have given. */
  private Map<File, Set<LocalDate>> expectedOf(
      String key,
      Set<LocalDate> range,
      Map<File, Set<LocalDate>> before,
      Map<File, Set<LocalDate>> after,
      List<File> staying) {
    List<File> files = source.listedUnder(key);
    Set<LocalDate> span = ModelSource.daysOf(key);
    Map<File, Set<LocalDate>> seen = only(after, files);
    // Outside the range a partition is left alone, unless a repair or a re-keying takes it in.
    boolean replacesOthers =
        before.keySet().stream()
            .anyMatch(file ->
                !after.containsKey(file)
                    && !Collections.disjoint(before.get(file), span)
                    && !doubtfulDays.containsAll(before.get(file)));
    if (Collections.disjoint(span, range) && !replacesOthers && seen.equals(only(before, files))) {
      return seen;
    }
    Set<LocalDate> days = new TreeSet<>(range);
    before.values().forEach(days::addAll);
    staying.stream()
        .filter(file -> !file.key().equals(key))
        .forEach(file -> days.removeAll(before.get(file)));
    Set<LocalDate> observed =
        seen.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
    for (LocalDate day : doubtfulDays) {
      if (observed.contains(day)) {
        days.add(day);
      } else {
        days.remove(day);
      }
    }
    days.retainAll(span);
    return days.isEmpty()
        ? Map.of()
        : files.stream().collect(Collectors.toMap(file -> file, file -> days));
  }

  /**
   * The listed files give their rows at the type that a fresh pull finds; the others stay as they
   * were.
   */
  private void assertRows(List<Row> now, Map<File, Set<LocalDate>> expected, List<File> staying) {
    Set<Integer> old = staying.stream().map(File::number).collect(Collectors.toSet());
    assertThat(now).extracting(Row::id).as("ids").doesNotHaveDuplicates();
    assertThat(plain(now.stream().filter(row -> old.contains(row.origin()))))
        .as("rows of files that are not listed")
        .isEqualTo(plain(rows.stream().filter(row -> old.contains(row.origin()))));

    List<Row> live = sorted(now.stream().filter(row -> !old.contains(row.origin())));
    ValueType type =
        expected.keySet().stream()
            .map(File::type)
            .max(Comparator.naturalOrder())
            .orElse(ValueType.BIGINT);
    if (staying.isEmpty() && doubtfulDays.isEmpty() && (filtersOnV || !source.hasHadCsv())) {
      assertThat(live).isEqualTo(rowsOf(expected, type));
    } else {
      // The column may be wider for a file that is no longer listed. A CSV column that is only
      // copied
      // also takes the type of the files that were sampled or read with it.
      assertThat(plain(live.stream()))
          .isIn(
              Stream.of(ValueType.values())
                  .filter(wider -> wider.compareTo(type) >= 0)
                  .map(wider -> plain(rowsOf(expected, wider).stream()))
                  .toList());
    }
  }

  private List<Row> rowsOf(Map<File, Set<LocalDate>> expected, ValueType type) {
    return sorted(
        expected.entrySet().stream()
            .flatMap(file ->
                file.getKey().rows().stream().filter(row -> file.getValue().contains(row.day())))
            .map(row ->
                type == ValueType.DOUBLE && !row.v().contains(".")
                    ? new Row(row.id(), row.origin(), row.day(), row.v() + ".0")
                    : row)
            .filter(row -> !filtersOnV || !row.v().equals("2")));
  }

  private boolean mayLeave(File file, Set<File> held, Withdrawn choice) {
    return !source.listed().contains(file)
        && (choice == Withdrawn.REMOVE || !held.containsAll(source.listedUnder(file.key())));
  }

  private boolean mayStay(File file, Set<File> held, Withdrawn choice) {
    List<File> arrivals =
        source.listedUnder(file.key()).stream().filter(each -> !held.contains(each)).toList();
    Set<String> heldNames = held.stream().map(File::name).collect(Collectors.toSet());
    boolean replaced =
        arrivals.stream()
            .anyMatch(each ->
                each.name().equals(file.name())
                    || (!heldNames.contains(each.name())
                        && !unfinishedKeys.contains(file.key())
                        && doubtfulDays.isEmpty()));
    return !replaced
        && choice != Withdrawn.REMOVE
        && (choice == Withdrawn.KEEP || kept.contains(file));
  }

  private Map<File, Set<LocalDate>> held() {
    return daysByFile(Stream.concat(rows.stream(), deleted.stream()));
  }

  private Map<File, Set<LocalDate>> daysByFile(Stream<Row> some) {
    return some.collect(
        Collectors.groupingBy(
            row -> source.file(row.origin()), Collectors.mapping(Row::day, Collectors.toSet())));
  }

  private static Map<File, Set<LocalDate>> only(Map<File, Set<LocalDate>> all, List<File> files) {
    return files.stream()
        .filter(all::containsKey)
        .collect(Collectors.toMap(file -> file, all::get));
  }

  /** With 1.0 spelled as 1. */
  private static List<Row> plain(Stream<Row> some) {
    return sorted(
        some.map(
            row -> new Row(row.id(), row.origin(), row.day(), row.v().replaceFirst("\\.0$", ""))));
  }

  static List<Row> sorted(Stream<Row> some) {
    return some.sorted(Comparator.comparingLong(Row::id).thenComparingInt(Row::origin)).toList();
  }

  private static List<Row> rowsOf(File file, List<Row> all) {
    return plain(all.stream().filter(row -> row.origin() == file.number()));
  }
}
