package dev.winnow.scan;

import dev.winnow.model.Schema;
import dev.winnow.query.BoundQuery;
import dev.winnow.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Counts the files that lack a column which the query uses. Any thread may call it. */
final class MissingColumns {
  private static final int NAMED = 5;

  private final BoundQuery query;
  private final Map<Schema, Long> filesByColumns = new ConcurrentHashMap<>();

  MissingColumns(BoundQuery query) {
    this.query = query;
  }

  void count(Schema file) {
    filesByColumns.merge(file, 1L, Long::sum);
  }

  Optional<String> note() {
    Schema all =
        filesByColumns.keySet().stream()
            .reduce(query.known(), (seen, file) -> seen.merge(file, (first, later) -> first));
    List<String> missing = new ArrayList<>();
    for (String name : all.filter(column -> query.query.uses(column.name())).names()) {
      long files =
          filesByColumns.entrySet().stream()
              .filter(alike -> !alike.getKey().has(name))
              .mapToLong(Map.Entry::getValue)
              .sum();
      if (files > 0) {
        missing.add('"' + name + "\" in " + Words.count(files, "file"));
      }
    }
    return missing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "columns that a file lacks are null there: "
                + Words.some(missing.stream().sorted().toList(), NAMED, ", ")
                + ".");
  }
}
