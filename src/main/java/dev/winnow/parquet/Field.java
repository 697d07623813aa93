package dev.winnow.parquet;

import dev.winnow.model.Column;
import dev.winnow.model.Condition;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * An element of the schema, with those below it. {@code leaves} are in the order of their chunks.
 */
record Field(SchemaElement element, List<Field> children, List<Leaf> leaves) {
  private enum Kind {
    VALUE,
    STRUCT,
    LIST,
    MAP,
    /** A variant, or a list or a map in one of the layouts from before today's. */
    OTHER
  }

  /** The top-level columns of a schema, whose elements are in depth-first order. */
  static List<Field> columnsOf(List<SchemaElement> schema) {
    Thrift.require(!schema.isEmpty() && schema.get(0).num_children > 0, "it has no columns");
    Iterator<SchemaElement> rest = schema.iterator();
    List<Field> columns = new ArrayList<>();
    int leaves = 0;
    for (Field bare : read(rest, 0).children) {
      Field column =
          bare.withLeaves(
              new Leaf(leaves, bare.element, List.of(), true, 0, false, false), Kind.STRUCT);
      Thrift.require(!column.leaves.isEmpty(), "a column holds no values");
      columns.add(column);
      leaves += column.leaves.size();
    }
    return columns;
  }

  private static Field read(Iterator<SchemaElement> rest, int depth) {
    Thrift.require(
        depth <= Footer.MAX_NESTING,
        "its schema is nested deeper than the limit of " + Footer.MAX_NESTING);
    Thrift.require(rest.hasNext(), "its schema is cut short");
    SchemaElement element = rest.next();
    List<Field> children = new ArrayList<>();
    while (children.size() < element.num_children) {
      children.add(read(rest, depth + 1));
    }
    return new Field(element, children, List.of());
  }

  /**
   * {@code above} has the traits of the elements above this one, and the number of its first leaf.
   */
  private Field withLeaves(Leaf above, Kind parent) {
    Kind kind = kind();
    // The repeated group of a list only stands between the list and its element.
    boolean wraps = parent == Kind.LIST;
    boolean isNamed = above.isNamed() && (wraps || (kind != Kind.MAP && kind != Kind.OTHER));
    int repetition = above.repetition() + (isRepeated() ? 1 : 0);
    boolean isNullable =
        above.isNullable()
            || isRepeated()
            || element.repetition_type == FieldRepetitionType.OPTIONAL;
    boolean isInVariant =
        above.isInVariant() || (element.isSetLogicalType() && element.logicalType.isSetVARIANT());
    List<Leaf> found = new ArrayList<>();
    if (children.isEmpty() && element.isSetType()) {
      found.add(
          new Leaf(
              above.number(), element, above.path(), isNamed, repetition, isNullable, isInVariant));
    }
    List<Field> below = new ArrayList<>();
    for (Field child : children) {
      List<String> path = new ArrayList<>(above.path());
      if (isNamed && !wraps) {
        path.add(kind == Kind.LIST ? Condition.LeafPath.ELEMENT : Column.fold(child.element.name));
      }
      Field placed =
          child.withLeaves(
              new Leaf(
                  above.number() + found.size(),
                  element,
                  path,
                  isNamed,
                  repetition,
                  isNullable,
                  isInVariant),
              kind);
      below.add(placed);
      found.addAll(placed.leaves);
    }
    return new Field(element, below, found);
  }

  private boolean isRepeated() {
    return element.repetition_type == FieldRepetitionType.REPEATED;
  }

  private Kind kind() {
    if (isRepeated()) {
      return Kind.OTHER;
    } else if (children.isEmpty()) {
      return Kind.VALUE;
    } else if (!element.isSetConverted_type() && !element.isSetLogicalType()) {
      return Kind.STRUCT;
    }
    Field entry = children.get(0);
    int width = children.size() == 1 && entry.isRepeated() ? entry.children.size() : 0;
    if (element.converted_type == ConvertedType.LIST
        && width == 1
        && !entry.element.name.matches("array|.*_tuple")) {
      return Kind.LIST;
    }
    return element.converted_type == ConvertedType.MAP && width == 2 ? Kind.MAP : Kind.OTHER;
  }

  /** In depth-first order. */
  Stream<SchemaElement> elements() {
    return children.isEmpty()
        ? Stream.of(element)
        : Stream.concat(Stream.of(element), children.stream().flatMap(Field::elements));
  }

  /**
   * DuckDB renames a field whose name is empty or repeats in another case, and then no name is
   * sure.
   */
  boolean hasSureNames() {
    return children.stream()
                .map(child -> Column.fold(child.element.name))
                .filter(name -> !name.isEmpty())
                .distinct()
                .count()
            == children.size()
        && children.stream().allMatch(Field::hasSureNames);
  }

  /** The leaf that a path names. */
  Optional<Leaf> leafAt(List<String> path) {
    return leaves.stream()
        .filter(leaf -> leaf.isNamed() && leaf.path().equals(path))
        .findFirst()
        .filter(leaf -> hasSureNames());
  }

  /**
   * The same with only some of its leaves, of which there must be one. A map that loses a leaf
   * becomes a list.
   */
  Field keeping(Predicate<Leaf> isKept) {
    if (leaves.stream().allMatch(isKept)) {
      return this;
    }
    List<Field> kept =
        children.stream()
            .filter(child -> child.leaves.stream().anyMatch(isKept))
            .map(child -> child.keeping(isKept))
            .toList();
    SchemaElement fewer = element.deepCopy().setNum_children(kept.size());
    if (kind() == Kind.MAP) {
      fewer.setConverted_type(ConvertedType.LIST).unsetLogicalType();
      Field entry = kept.get(0);
      var repeated =
          new SchemaElement("list")
              .setRepetition_type(FieldRepetitionType.REPEATED)
              .setNum_children(1);
      kept = List.of(new Field(repeated, entry.children, entry.leaves));
    }
    return new Field(fewer, kept, leaves.stream().filter(isKept).toList());
  }

  /**
   * Whether two of its leaves lie in one list or map, so that a row must have as many values of one
   * as of the other.
   */
  boolean hasLinkedLeaves() {
    return (isRepeated() && leaves.size() > 1)
        || children.stream().anyMatch(Field::hasLinkedLeaves);
  }

  /**
   * Whether DuckDB's type for it has the same shape, so that it can be put together from its
   * leaves.
   */
  boolean canBeShredded() {
    return switch (kind()) {
      case VALUE -> element.isSetType() && element.type != Type.INT96;
      case STRUCT -> hasSureNames() && children.stream().allMatch(Field::canBeShredded);
      case LIST, MAP -> children.get(0).children.stream().allMatch(Field::canBeShredded);
      case OTHER -> false;
    };
  }
}
