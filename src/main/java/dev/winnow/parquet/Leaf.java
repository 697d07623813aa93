package dev.winnow.parquet;

import java.util.List;
import org.apache.parquet.format.SchemaElement;

/**
 * A column chunk's place in the schema.
 *
 * @param number its position in a row group
 * @param path the steps from its top-level column: folded names of struct fields, and {@link
 *     Condition.LeafPath#ELEMENT} for a list. It ends early at a map, a variant or a list in an old
 *     layout
 * @param isNamed whether the path leads all the way to it
 * @param repetition how many lists and maps it lies in
 * @param isNullable whether a row can have no value of it
 * @param isInVariant whether it is part of a value that is decoded as a whole
 */
record Leaf(
    int number,
    SchemaElement type,
    List<String> path,
    boolean isNamed,
    int repetition,
    boolean isNullable,
    boolean isInVariant) {
  boolean isRepeated() {
    return repetition > 0;
  }

  /** Whether a path ends above this leaf, at it, or within a value of it. */
  boolean isReachedBy(List<String> steps) {
    int shared = Math.min(steps.size(), path.size());
    return steps.subList(0, shared).equals(path.subList(0, shared));
  }
}
