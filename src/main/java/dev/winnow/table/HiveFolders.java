package dev.winnow.table;

import dev.winnow.duckdb.Engine;
import dev.winnow.model.Schema;
import dev.winnow.relation.Part;
import dev.winnow.relation.Relation;
import dev.winnow.support.Disk;
import dev.winnow.support.PathNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The columns in the folder names of data that another program partitioned. Only folders below the
 * root count: one above it, such as {@code state=tn}, is no column.
 */
final class HiveFolders {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  private final Path root;
  private final Schema columns;

  HiveFolders(Engine engine, Path root, List<Path> files) {
    this.root = root;
    List<String> keys =
        files.stream().flatMap(file -> valuesOf(file).keySet().stream()).distinct().toList();
    this.columns =
        new Schema(
            keys.stream()
                .map(key -> Relation.inferType(engine, key, valuesOf(key, files)))
                .toList());
  }

  /** {@code files} are the part's own, in its order. */
  Part addTo(Part part, List<Path> files) {
    Map<String, List<@Nullable String>> constants = new LinkedHashMap<>();
    columns.names().forEach(key -> constants.put(key, valuesOf(key, files)));
    return part.withConstants(columns, constants);
  }

  private List<@Nullable String> valuesOf(String key, List<Path> files) {
    List<@Nullable String> values = new ArrayList<>();
    files.forEach(file -> values.add(valuesOf(file).get(key)));
    return values;
  }

  private Map<String, @Nullable String> valuesOf(Path file) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (Path folder : file.startsWith(root) ? root.relativize(Disk.parent(file)) : Path.of("")) {
      String[] parts = folder.toString().split("=", 2);
      if (parts.length == 2 && !parts[0].isEmpty()) {
        values.put(
            PathNames.unescape(parts[0]),
            parts[1].equals(NULL) ? null : PathNames.unescape(parts[1]));
      }
    }
    return values;
  }
}
