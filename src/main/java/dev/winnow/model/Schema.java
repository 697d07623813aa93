package dev.winnow.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Columns in order, found by name in any letter case. */
public final class Schema {
  public static final Schema EMPTY = new Schema(List.of());

  private final List<Column> columns;
  private final Map<String, Integer> positions = new HashMap<>();
  private final int hash;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Schema(List<Column> columns) {
    this.columns = List.copyOf(columns);
    for (int i = 0; i < columns.size(); i++) {
      positions.putIfAbsent(Column.fold(columns.get(i).name()), i);
    }
    this.hash = this.columns.hashCode();
  }

  @JsonValue
  public List<Column> columns() {
    return columns;
  }

  public int size() {
    return columns.size();
  }

  public Column get(int position) {
    return columns.get(position);
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /** The column's position, or -1. */
  public int indexOf(String name) {
    return positions.getOrDefault(Column.fold(name), -1);
  }

  public boolean has(String name) {
    return indexOf(name) >= 0;
  }

  public Optional<Column> find(String name) {
    int position = indexOf(name);
    return position < 0 ? Optional.empty() : Optional.of(columns.get(position));
  }

  public Schema filter(Predicate<Column> keep) {
    return new Schema(columns.stream().filter(keep).toList());
  }

  public Schema map(UnaryOperator<Column> change) {
    return new Schema(columns.stream().map(change).toList());
  }

  /** These columns, then the other's new ones; {@code reconcile} joins those that both have. */
  public Schema merge(Schema other, BinaryOperator<Column> reconcile) {
    List<Column> merged = new ArrayList<>(columns);
    for (Column column : other.columns) {
      int position = indexOf(column.name());
      if (position < 0) {
        merged.add(column);
      } else {
        merged.set(position, reconcile.apply(merged.get(position), column));
      }
    }
    return new Schema(merged);
  }

  @Override
  public boolean equals(Object other) {
    return this == other || (other instanceof Schema schema && columns.equals(schema.columns));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return String.join(", ", columns.stream().map(c -> c.name() + " " + c.type()).toList());
  }

  /**
   * DuckDB keeps {@code name} and {@code NAME} apart by adding _1 to whichever comes second. So in
   * another order, they would change places.
   */
  public Optional<String> caseClashWith(Schema other, Predicate<String> isUsed) {
    return columns.stream()
        .map(Column::name)
        .filter(name -> other.find(name).filter(theirs -> !theirs.name().equals(name)).isPresent())
        .filter(name ->
            (hasTwinOf(name) || other.hasTwinOf(name))
                && (isUsed.test(name) || isUsed.test(name + "_1")))
        .findFirst()
        .map(name ->
            "it has \"%s\" where others have a column that differs from that only in case. Leave out %s and %s, or read the files apart"
                .formatted(name, name, name + "_1"));
  }

  private boolean hasTwinOf(String name) {
    return has(name)
        && find(name + "_1")
            .filter(twin -> !twin.name().startsWith(get(indexOf(name)).name()))
            .isPresent();
  }

  /** With the types that an output has. */
  public Schema storable() {
    return map(column -> column.withType(column.type().storable().orText()));
  }

  /** Whether the two share no name, or are equally wide and share fewer than half. */
  public boolean isUnrelatedTo(Schema other) {
    long shared = names().stream().filter(other::has).count();
    return shared == 0 || (size() == other.size() && 2 * shared < size());
  }
}
