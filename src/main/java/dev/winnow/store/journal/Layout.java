package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.model.Column;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Integral;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.model.SqlType.Temporal;
import dev.winnow.support.PathNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The output's columns, and how its partition columns are stored.
 *
 * <p>Readers guess a partition column's type from the folder names, so they would read {@code
 * zip=01001} as 1001. A column with any value that might not come back as it was stays in the
 * files, and its folders take another key, such as {@code zip_key=_01001}.
 */
public record Layout(
    @JsonProperty("schema") Schema schema, @JsonProperty("keys") List<PartitionColumn> keys) {
  static final Layout NONE = new Layout(Schema.EMPTY, List.of());

  /** Readers skip folders that start with an underscore, and differ in decoding a key. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z]\\w{0,49}");

  private static final Pattern DAY = Pattern.compile("[1-9]\\d{3}-\\d\\d-\\d\\d");
  private static final Pattern MONTH = Pattern.compile("\\d{4}-\\d\\d");
  private static final Pattern YEAR = Pattern.compile("[1-9]\\d{3}");

  /** Text that some reader takes for a null, a truth value, a number, a date or a time. */
  private static final Pattern GUESSABLE =
      Pattern.compile(
          "(?is)\\s*(|null|true|false|epoch|__HIVE_DEFAULT_PARTITION__|[-+]?(nan|inf|infinity)|[-+.\\d][-+.,:/_\\d\\setz]*|[-+]?0[xb][\\da-f_]+|-?\\d+[-/"
              + " \\\\]\\d+[-/ \\\\]\\d+.*)\\s*");

  /** A partition column, and the key in its folders' names. */
  public record PartitionColumn(
      @JsonProperty("column") String column, @JsonProperty("folderKey") String folderKey) {
    public PartitionColumn {
      Objects.requireNonNull(column);
      Objects.requireNonNull(folderKey);
    }

    public boolean staysInFiles() {
      return !folderKey.equals(column);
    }
  }

  public Layout {
    if (!keys.stream().map(PartitionColumn::column).allMatch(schema::has)) {
      throw new IllegalArgumentException("a partition column that the schema lacks");
    }
  }

  public static Layout of(
      Schema schema, List<String> partitionBy, Collection<List<@Nullable String>> partitions) {
    List<PartitionColumn> keys = new ArrayList<>();
    for (String name : partitionBy) {
      Column column = schema.find(name).orElseThrow();
      int position = keys.size();
      List<@Nullable String> values = new ArrayList<>();
      partitions.forEach(partition -> values.add(partition.get(position)));
      // A Parquet file needs at least one column, and the file of an empty result needs all.
      boolean plain =
          !values.isEmpty() && schema.size() > partitionBy.size() && readsBack(column, values);
      keys.add(
          new PartitionColumn(
              column.name(), plain ? column.name() : otherKey(column, schema, keys)));
    }
    return new Layout(schema, keys);
  }

  private static boolean readsBack(Column column, List<@Nullable String> values) {
    if (!PLAIN_NAME.matcher(column.name()).matches()) {
      return false;
    }
    // The dataset's own date keys may come back as dates or years: that is what they are.
    boolean isOwnKey = column.name().equals(Partitioning.KEY_COLUMN);
    if (column.type() == Temporal.DATE || (isOwnKey && allMatch(values, DAY))) {
      return allMatch(values, DAY);
    } else if (column.type() instanceof Integral) {
      // pyarrow reads a number that needs more than 32 bits as text.
      return allMatch(values, Pattern.compile("-?\\d{1,9}"));
    }
    return column.type() == Plain.VARCHAR
        && ((isOwnKey && allMatch(values, YEAR)) || values.stream().allMatch(Layout::staysText));
  }

  private static boolean staysText(@Nullable String value) {
    return value != null
        && (MONTH.matcher(value).matches() || !GUESSABLE.matcher(value).matches())
        && PathNames.escape(value).length() <= PathNames.MAX_LENGTH - 50;
  }

  private static boolean allMatch(List<@Nullable String> values, Pattern pattern) {
    return values.stream().allMatch(value -> value != null && pattern.matcher(value).matches());
  }

  private static String otherKey(Column column, Schema schema, List<PartitionColumn> earlier) {
    String stem = column.name().replaceAll("\\W+", "_").replaceFirst("^[\\d_]+", "");
    String key =
        (stem.isEmpty() ? "part" : stem.substring(0, Math.min(40, stem.length()))) + "_key";
    while (schema.has(key)
        || earlier.stream().map(PartitionColumn::folderKey).anyMatch(key::equalsIgnoreCase)) {
      key += "_";
    }
    return key;
  }

  /** The columns that the files themselves hold. */
  public Schema stored() {
    return schema.filter(column -> !isInFolderNames(column));
  }

  public Schema inFolderNames() {
    return schema.filter(this::isInFolderNames);
  }

  private boolean isInFolderNames(Column column) {
    return keys.stream().anyMatch(key -> !key.staysInFiles() && key.column().equals(column.name()));
  }

  public Column columnOf(int key) {
    return schema.find(keys.get(key).column()).orElseThrow();
  }
}
