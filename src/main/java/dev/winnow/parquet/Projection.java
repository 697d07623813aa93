package dev.winnow.parquet;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/** Projection by leaf: a footer whose structs have only the fields that a query names. */
public final class Projection {
  private final Footer source;
  private final BitSet dropped = new BitSet();
  private final List<SchemaElement> schema = new ArrayList<>();
  private int nextElement = 1;
  private int nextLeaf;

  private Projection(Footer source) {
    this.source = source;
  }

  /**
   * The same footer if every leaf is needed.
   *
   * @param fieldsByColumn for some top-level columns, all the paths of folded field names that are
   *     read
   */
  public static Footer of(Footer footer, Map<Integer, Set<List<String>>> fieldsByColumn) {
    var projection = new Projection(footer);
    fieldsByColumn.forEach((column, paths) -> projection.drop(footer.field(column), paths));
    return projection.dropped.isEmpty() ? footer : footer.restrictedTo(projection.metadata());
  }

  /** DuckDB renames a field whose name repeats in another case, and then no name is sure. */
  private void drop(Footer.Field column, Set<List<String>> paths) {
    if (!column.hasTwinFields()
        && paths.stream()
            .allMatch(path -> column.leaves().stream().anyMatch(leaf -> leaf.isReachedBy(path)))) {
      column.leaves().stream()
          .filter(leaf -> paths.stream().noneMatch(leaf::isReachedBy))
          .forEach(leaf -> dropped.set(leaf.number()));
    }
  }

  private FileMetaData metadata() {
    FileMetaData file = source.metadata();
    schema.add(file.schema.get(0));
    source.allColumns().forEach(column -> copySubtree());
    List<RowGroup> groups =
        source.rowGroups().stream()
            .map(group -> new RowGroup(kept(group.columns), group.total_byte_size, group.num_rows))
            .toList();
    return new FileMetaData(file.version, schema, file.num_rows, groups)
        .setCreated_by(file.created_by)
        .setColumn_orders(file.column_orders == null ? null : kept(file.column_orders));
  }

  private <T> List<T> kept(List<T> byLeaf) {
    return IntStream.range(0, byLeaf.size())
        .filter(leaf -> !dropped.get(leaf))
        .mapToObj(byLeaf::get)
        .toList();
  }

  /** False if nothing of it is left. */
  private boolean copySubtree() {
    SchemaElement element = source.metadata().schema.get(nextElement++);
    int position = schema.size();
    schema.add(element);
    int children = 0;
    for (int i = 0; i < element.num_children; i++) {
      children += copySubtree() ? 1 : 0;
    }
    boolean stays =
        element.num_children > 0 ? children > 0 : !element.isSetType() || !dropped.get(nextLeaf++);
    if (!stays) {
      schema.remove(position);
    } else if (children < element.num_children) {
      schema.set(position, element.deepCopy().setNum_children(children));
    }
    return stays;
  }
}
