package dev.winnow.parquet;

import dev.winnow.model.Column;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * A column chunk's place in the schema.
 *
 * @param number its position in a row group
 * @param path the folded names of the struct fields that lead to it from its top-level column
 * @param isPlain whether it has one value for each row: it is in no list, map or variant
 * @param isNullable whether it or a struct above it is optional
 */
record Leaf(
    int number, SchemaElement type, List<String> path, boolean isPlain, boolean isNullable) {
  /** Of a top-level column's schema elements, which are in depth-first order. */
  static List<Leaf> allIn(List<SchemaElement> elements, int firstNumber) {
    List<Leaf> leaves = new ArrayList<>();
    Iterator<SchemaElement> rest = elements.iterator();
    collect(rest, new Leaf(firstNumber, rest.next(), List.of(), true, false), leaves);
    return leaves;
  }

  /** {@code at} has the traits of the elements above its own. */
  private static void collect(Iterator<SchemaElement> rest, Leaf at, List<Leaf> leaves) {
    SchemaElement element = at.type;
    boolean isLeaf = element.num_children <= 0;
    boolean isPlain =
        at.isPlain
            && (isLeaf
                ? element.repetition_type != FieldRepetitionType.REPEATED
                : isStruct(element));
    boolean isNullable = at.isNullable || element.repetition_type == FieldRepetitionType.OPTIONAL;
    if (isLeaf && element.isSetType()) {
      leaves.add(new Leaf(at.number + leaves.size(), element, at.path, isPlain, isNullable));
    }
    for (int i = 0; i < element.num_children; i++) {
      SchemaElement child = rest.next();
      List<String> path =
          isPlain
              ? Stream.concat(at.path.stream(), Stream.of(Column.fold(child.name))).toList()
              : at.path;
      collect(rest, new Leaf(at.number, child, path, isPlain, isNullable), leaves);
    }
  }

  private static boolean isStruct(SchemaElement group) {
    return group.repetition_type != FieldRepetitionType.REPEATED
        && !group.isSetConverted_type()
        && !group.isSetLogicalType();
  }

  /**
   * Whether a path of field names ends above this leaf, at it, or within a list or a value of it.
   */
  boolean isReachedBy(List<String> fields) {
    int shared = Math.min(fields.size(), path.size());
    return fields.subList(0, shared).equals(path.subList(0, shared));
  }
}
