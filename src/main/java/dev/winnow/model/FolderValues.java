package dev.winnow.model;

import dev.winnow.model.SqlType.Integral;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import dev.winnow.support.PathNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The columns that {@code key=value} folders give a file.
 *
 * @param values by folded name; a column without one is null
 * @param reliedOn the folded names of the columns by which the listing was pruned
 */
public record FolderValues(
    Schema columns, Map<String, @Nullable String> values, Set<String> reliedOn) {
  public static final FolderValues NONE = new FolderValues(Schema.EMPTY, Map.of(), Set.of());

  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");
  private static final Pattern DAY = Pattern.compile("[1-9]\\d{3}-\\d\\d-\\d\\d");

  /**
   * Of the folders in a path with forward slashes, each typed by its own value. Of two folders with
   * one key, the upper counts.
   */
  public static FolderValues in(String path) {
    if (path.indexOf('=') < 0) {
      return NONE;
    }
    List<Column> columns = new ArrayList<>();
    Map<String, @Nullable String> values = new HashMap<>();
    for (String folder : PathNames.folderOf(path).split("/", -1)) {
      String[] parts = folder.split("=", 2);
      String key = PathNames.unescape(parts[0]);
      if (parts.length == 2 && !key.isEmpty() && !values.containsKey(Column.fold(key))) {
        String value = parts[1].equals(NULL) ? null : PathNames.unescape(parts[1]);
        values.put(Column.fold(key), value);
        columns.add(new Column(key, value == null ? Plain.NULL : typeOf(value), true));
      }
    }
    return new FolderValues(new Schema(columns), values, Set.of());
  }

  /** Only a value that prints as it is spelled gets another type than text. */
  private static SqlType typeOf(String value) {
    if (INTEGER.matcher(value).matches()) {
      return Integral.BIGINT;
    }
    return DAY.matcher(value).matches() && TypedDate.tryParse(value).isPresent()
        ? Temporal.DATE
        : Plain.VARCHAR;
  }

  /** The columns of both, at types that hold the values of both. */
  public static Schema join(Schema one, Schema other) {
    return one.merge(
        other,
        (a, b) ->
            a.type().equals(b.type()) || b.type() == Plain.NULL
                ? a
                : a.withType(a.type() == Plain.NULL ? b.type() : Plain.VARCHAR));
  }

  /** The same values, among the columns of a whole listing. */
  public FolderValues among(Schema all, Set<String> prunedBy) {
    return new FolderValues(
        all.map(column -> column.withType(column.type().orText())), values, prunedBy);
  }

  public @Nullable String valueOf(String column) {
    return values.get(Column.fold(column));
  }

  /** A file's own columns, and then those of these that it does not have. */
  public Schema after(Schema own) {
    return columns.size() == 0 ? own : own.merge(columns, (stored, named) -> stored);
  }
}
