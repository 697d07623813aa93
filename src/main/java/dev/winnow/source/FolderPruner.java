package dev.winnow.source;

import dev.winnow.model.Column;
import dev.winnow.model.Dates;
import dev.winnow.model.FolderValues;
import dev.winnow.model.FolderVerdict;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Partition pruning for one listing: rules out folders by their names. One thread uses it. */
final class FolderPruner {
  private static final int EXAMPLES = 6;

  private final Supplier<FolderProofs> proofs;
  private final Dates dates;
  private final Set<String> stored;
  private final Map<List<@Nullable String>, FolderVerdict> verdicts = new HashMap<>();
  private final Set<String> reliedOn = new TreeSet<>();
  private final NavigableSet<LocalDate> days = new TreeSet<>();
  private final List<String> ruledOut = new ArrayList<>();
  private Schema columns = Schema.EMPTY;

  /**
   * {@code proofs} is asked for only once a folder has a key. {@code stored} are the folded names
   * of the files' own columns, of which a folder's name proves nothing.
   */
  FolderPruner(Supplier<FolderProofs> proofs, Dates dates, Set<String> stored) {
    this.proofs = proofs;
    this.dates = dates;
    this.stored = stored;
  }

  /** Those of the folders that may hold a wanted row. */
  List<String> keep(List<String> folders) {
    Map<String, FolderValues> parsed = new LinkedHashMap<>();
    for (String folder : folders) {
      FolderValues values = FolderValues.in(folder);
      parsed.put(folder, values);
      columns = FolderValues.join(columns, values.columns());
    }
    parsed.values().stream()
        .filter(values -> !verdicts.containsKey(caseOf(values)))
        .collect(Collectors.groupingBy(this::filteredKeysOf))
        .forEach(this::judge);
    List<String> kept = new ArrayList<>();
    parsed.forEach((folder, values) -> {
      FolderVerdict verdict = verdictOn(values);
      LocalDate day = verdict.day();
      if (verdict.mayMatch() && (day == null || dates.contains(Dates.between(day, day)))) {
        kept.add(folder);
      } else if (ruledOut.size() < EXAMPLES) {
        ruledOut.add(folder);
      }
    });
    return kept;
  }

  private List<String> filteredKeysOf(FolderValues values) {
    return values.columns().names().stream()
        .map(Column::fold)
        .filter(key -> !stored.contains(key) && proofs.get().filtersOn(key))
        .toList();
  }

  /** Equal for folders that get one verdict. */
  private List<@Nullable String> caseOf(FolderValues values) {
    List<@Nullable String> pairs = new ArrayList<>();
    for (String key : filteredKeysOf(values)) {
      pairs.add(key);
      pairs.add(values.valueOf(key));
    }
    return pairs;
  }

  private void judge(List<String> keys, List<FolderValues> folders) {
    if (keys.isEmpty()) {
      return;
    }
    Schema typed =
        columns
            .filter(column -> keys.contains(Column.fold(column.name())))
            .map(column -> column.withType(column.type().orText()));
    List<FolderVerdict> found = proofs.get().judge(typed, folders);
    for (int i = 0; i < folders.size(); i++) {
      FolderVerdict verdict = found.get(i);
      verdicts.put(caseOf(folders.get(i)), verdict);
      Optional.ofNullable(verdict.day()).ifPresent(days::add);
      if (!verdict.equals(FolderVerdict.UNKNOWN)) {
        reliedOn.addAll(keys);
      }
    }
  }

  /** Of a folder that has been kept. */
  FolderVerdict verdictOn(FolderValues values) {
    return verdicts.getOrDefault(caseOf(values), FolderVerdict.UNKNOWN);
  }

  /** Of all the folders seen, kept or not. */
  Schema columns() {
    return columns;
  }

  /** The keys by which a folder was ruled out or dated. */
  Set<String> reliedOn() {
    return Set.copyOf(reliedOn);
  }

  /** The first few. */
  List<String> ruledOut() {
    return ruledOut;
  }

  Partitioning partitioning() {
    return days.isEmpty()
        ? Partitioning.NONE
        : Partitioning.ofFolderDays(days.first(), days.last());
  }
}
