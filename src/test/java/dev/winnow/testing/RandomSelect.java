package dev.winnow.testing;

import static dev.winnow.testing.RandomFiles.pick;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Select lists over the columns of {@code pruning_columns.py}. */
public final class RandomSelect {
  /** What else than the whole can be taken of a column. */
  private static final Map<String, List<String>> PARTS =
      Map.ofEntries(
          Map.entry("code", List.of("CAST(split_part(code, ':', 1) AS INT)")),
          Map.entry("positive", List.of("ln(positive)")),
          Map.entry(
              "s", List.of("s.a", "s.a.b", "s['pad']", "struct_extract(s, 'x')", "s IS NULL")),
          Map.entry("ns", List.of("ns[2]", "len(ns)", "unnest(ns)")),
          Map.entry("tags", List.of("tags[1]", "tags[2:3]", "unnest(tags)")),
          Map.entry(
              "xs",
              List.of(
                  "list_transform(xs, lambda x: x.id)",
                  "list_transform(xs, lambda x, i: x.id + i + id)",
                  "list_transform(xs, lambda x: x IS NULL)",
                  "list_transform(list_filter(xs, lambda x: x.score > 500), lambda x: x.name)",
                  "list_filter(xs, lambda x: x.id % 2 = 0)",
                  "[x.id FOR x IN xs]",
                  "[x.name FOR x IN xs IF x.id % 2 = 0]",
                  "xs[1].id",
                  "xs[2]",
                  "len(xs)",
                  "unnest(xs).id",
                  "unnest(xs).name")),
          Map.entry("grid", List.of("grid[1]", "grid[2][1]", "flatten(grid)")),
          Map.entry(
              "holder",
              List.of(
                  "holder.words",
                  "holder.items",
                  "holder.items[1].ks",
                  "list_transform(holder.items, lambda x: x.id)")),
          Map.entry(
              "solid",
              List.of(
                  "solid[1].code",
                  "unnest(solid).id",
                  "[CAST(split_part(x.code, ':', 1) AS INT) FOR x IN solid]")),
          Map.entry("m", List.of("m['k1']", "map_keys(m)", "map_values(m)", "cardinality(m)")),
          Map.entry(
              "m_struct",
              List.of(
                  "m_struct['k0']",
                  "m_struct['k1'].id",
                  "m_struct['k0'].name",
                  "[x.id FOR x IN map_values(m_struct)]")),
          Map.entry("m_list", List.of("m_list[1]", "m_list[0][1]", "map_entries(m_list)")));

  private RandomSelect() {}

  /** Most lists take a large column, since winnow prunes only where many bytes are at stake. */
  public static String of(Random random, List<String> columns, List<String> large) {
    String big = pick(random, large);
    return switch (random.nextInt(40)) {
      case 0 -> "*";
      case 1 -> "COLUMNS(* EXCLUDE (" + String.join(", ", large) + "))";
      case 2 -> "COLUMNS('^(id|n_.|" + big + ")$')";
      case 3 -> "COLUMNS(['id', '" + big + "'])";
      case 4 -> "COLUMNS(lambda c: c LIKE 'n%' OR c = '" + big + "')";
      case 5 -> "id, s.*";
      default -> items(random, columns, large);
    };
  }

  private static String items(Random random, List<String> columns, List<String> large) {
    Set<String> chosen = new LinkedHashSet<>();
    for (int more = pick(random, List.of(0, 1, 1, 1, 2, 2)); more > 0; more--) {
      chosen.add(pick(random, large));
    }
    for (int more = 1 + random.nextInt(2); more > 0; more--) {
      chosen.add(pick(random, columns));
    }
    if (random.nextInt(5) > 0) {
      chosen.add("id");
    }
    List<String> items = new ArrayList<>();
    for (String column : chosen) {
      int parts = PARTS.containsKey(column) ? pick(random, List.of(0, 0, 1, 1, 2)) : 0;
      if (parts == 0) {
        items.add(column);
      }
      for (; parts > 0; parts--) {
        items.add(pick(random, PARTS.get(column)) + " AS part" + items.size());
      }
    }
    return String.join(", ", items);
  }
}
