package dev.winnow.query;

import dev.winnow.duckdb.Sql;
import dev.winnow.model.Column;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType;
import dev.winnow.model.SqlType.Nested;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Puts an excerpt's shredded columns together again. Each leaf is stored as a column of its own,
 * nested as in the source, but with structs of one field, and lists in place of maps.
 */
final class Shredding {
  private final List<String> selectList = new ArrayList<>();
  private int storedWidth;

  Shredding(Schema columns, List<Integer> shredded) {
    storedWidth = columns.size() + 1;
    for (int i = 0; i < columns.size(); i++) {
      SqlType type = columns.get(i).type();
      List<String> leaves = new ArrayList<>(List.of("stored.c" + i));
      while (shredded.contains(i) && leaves.size() < leafCount(type)) {
        leaves.add("stored.c" + storedWidth++);
      }
      selectList.add(assemble(type, leaves, 0) + " AS c" + i);
    }
  }

  List<String> selectList() {
    return selectList;
  }

  /** The marks and the further leaves included. */
  int storedWidth() {
    return storedWidth;
  }

  private static int leafCount(SqlType type) {
    return type instanceof Nested nested
        ? nested.members().stream().mapToInt(member -> leafCount(member.type())).sum()
        : 1;
  }

  private static String assemble(SqlType type, List<String> leaves, int depth) {
    if (leaves.size() == 1 || !(type instanceof Nested nested)) {
      return leaves.get(0);
    } else if (nested.element().isPresent()) {
      return assembleList(nested.element().get(), leaves, depth);
    }
    List<String> members = new ArrayList<>();
    int first = 0;
    for (Column member : nested.members()) {
      List<String> own = leaves.subList(first, first + leafCount(member.type()));
      first += own.size();
      members.add(
          nested.isMap()
              ? assembleList(member.type(), own, depth)
              : Sql.name(member.name())
                  + " := "
                  + assemble(
                      member.type(),
                      own.stream().map(leaf -> "struct_extract_at(" + leaf + ", 1)").toList(),
                      depth));
    }
    return unlessNull(
        leaves, (nested.isMap() ? "map(" : "struct_pack(") + String.join(", ", members) + ")");
  }

  private static String assembleList(SqlType element, List<String> leaves, int depth) {
    if (leaves.size() == 1) {
      return leaves.get(0);
    }
    List<String> zipped =
        IntStream.rangeClosed(1, leaves.size())
            .mapToObj(i -> "struct_extract_at(item" + depth + ", " + i + ")")
            .toList();
    return unlessNull(
        leaves,
        "list_transform(list_zip(%s), lambda item%s: %s)"
            .formatted(String.join(", ", leaves), depth, assemble(element, zipped, depth + 1)));
  }

  private static String unlessNull(List<String> leaves, String value) {
    return "CASE WHEN " + leaves.get(0) + " IS NOT NULL THEN " + value + " END";
  }
}
