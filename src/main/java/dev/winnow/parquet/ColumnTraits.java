package dev.winnow.parquet;

import java.util.List;
import org.apache.parquet.format.Type;

/**
 * What keeps DuckDB from simply reading a file's top-level columns, which are given by position.
 */
public final class ColumnTraits {
  private ColumnTraits() {}

  public static boolean hasWideDecimal(Footer footer, int column) {
    return footer.field(column).leaves().stream()
        .anyMatch(leaf -> LeafTypes.isWideDecimal(leaf.type()));
  }

  public static boolean hasInt96(Footer footer, int column) {
    return footer.field(column).leaves().stream().anyMatch(leaf -> leaf.type().type == Type.INT96);
  }

  /** Whether DuckDB would misread the file under its own footer, and needs an excerpt's. */
  public static boolean needsExcerpt(Footer footer, List<Integer> filteredColumns) {
    return footer.isRestated()
        || footer.rowGroups().stream()
            .flatMap(group -> footer.chunks(group, filteredColumns).stream())
            .anyMatch(StatisticsTrust::mislead);
  }
}
