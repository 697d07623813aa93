package dev.winnow.table;

import dev.winnow.duckdb.Engine;
import dev.winnow.model.FolderValues;
import dev.winnow.model.Schema;
import dev.winnow.relation.Part;
import dev.winnow.relation.Relation;
import dev.winnow.support.Disk;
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

  private final Path root;
  private final Schema columns;

  HiveFolders(Engine engine, Path root, List<Path> files) {
    this.root = root;
    List<String> keys =
        files.stream()
            .flatMap(file -> valuesOf(file).columns().names().stream())
            .distinct()
            .toList();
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
    files.forEach(file -> values.add(valuesOf(file).valueOf(key)));
    return values;
  }

  private FolderValues valuesOf(Path file) {
    return file.startsWith(root) ? FolderValues.in(Disk.relative(root, file)) : FolderValues.NONE;
  }
}
