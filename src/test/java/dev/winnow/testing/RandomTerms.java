package dev.winnow.testing;

import static dev.winnow.testing.RandomFiles.pick;

import dev.winnow.testing.LoadedFile.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Single conditions on the columns of {@code pruning_columns.py}. Most take their constants from
 * one row, so that several together still match something.
 */
final class RandomTerms {
  private static final int ROWS = 20_480;

  /** What can be compared within each nested column. */
  private static final Map<String, List<String>> PARTS =
      Map.of(
          "s",
          List.of(
              "s.a.b", "s['a']['b']", "struct_extract(s.a, 'c')", "data.s.x", "s['x']", "s.pad"),
          "ns",
          List.of("ns[1]", "ns[2]", "ns[-1]", "list_extract(ns, 3)", "len(ns)", "list_max(ns)"),
          "tags",
          List.of("tags[1]", "tags[2]", "tags[-1]", "len(tags)"),
          "xs",
          List.of("xs[1].id", "xs[2].id", "xs[-1]['id']", "xs[1].name", "xs[1].score", "len(xs)"),
          "grid",
          List.of("grid[1][1]", "grid[2][2]", "len(grid[1])"),
          "holder",
          List.of("holder.n", "holder.words[1]", "holder.items[1].id", "holder.items[2].ks[1]"),
          "solid",
          List.of("solid[1].id", "solid[3].id", "solid[1].code"),
          "m",
          List.of("m['k0']", "m['k2']", "cardinality(m)", "map_keys(m)[2]"),
          "m_struct",
          List.of("m_struct['k0'].id", "m_struct['k1'].name", "map_values(m_struct)[1].id"),
          "m_list",
          List.of("m_list[0][1]", "m_list[1][2]", "len(m_list[1])"));

  /** Parts that may be null though the column is not, and that have no order worth testing. */
  private static final List<String> CONTAINERS =
      List.of("s.a", "xs[1]", "xs[2].score", "ns[9]", "grid[3]", "holder.items", "holder.items[1]");

  private static final List<String> LISTS =
      List.of(
          "ns",
          "tags",
          "holder.words",
          "grid[1]",
          "flatten(grid)",
          "list_transform(xs, lambda x: x.id)",
          "list_transform(xs, lambda x: x.score)",
          "[x.id FOR x IN solid]",
          "list_transform(holder.items, lambda x: x.id)",
          // These hold values that the leaf does not.
          "list_transform(xs, lambda x: x.id + 5000)",
          "list_transform(ns, lambda x: coalesce(x, -1))");

  private static final List<String> FLOATS =
      List.of("'nan'::DOUBLE", "'inf'::DOUBLE", "'-inf'::DOUBLE", "'-0.0'::DOUBLE", "0", "1e30");

  private final Random random;
  private final LoadedFile file;
  private final List<String> large;
  private final int groupRows;
  private final int anchor;

  RandomTerms(Random random, LoadedFile file, List<String> large, int groupRows) {
    this.random = random;
    this.file = file;
    this.large = large;
    this.groupRows = groupRows;
    this.anchor = anyRow();
  }

  /** Often the first or last of a row group, whose values are its bounds. */
  int anyRow() {
    return random.nextInt(3) > 0
        ? random.nextInt(ROWS)
        : Math.floorMod(groupRows * random.nextInt(ROWS / groupRows + 1) - random.nextInt(2), ROWS);
  }

  int row() {
    return random.nextInt(4) > 0 ? anchor : anyRow();
  }

  String any() {
    return switch (random.nextInt(12)) {
      case 0, 1 -> nullTest();
      case 2 -> containment();
      case 3 -> twoElements();
      default -> on(operand());
    };
  }

  /** Matches a few rows in a row. */
  String narrow() {
    int row = row();
    return pick(random, List.of("id", "n_a", "positive"))
        + " BETWEEN %d AND %d".formatted(row - random.nextInt(40), row + random.nextInt(400));
  }

  /** A list of the rows' numbers, far apart. */
  String needles() {
    List<String> ids = new ArrayList<>(List.of(String.valueOf(anchor)));
    for (int more = random.nextInt(5); more > 0; more--) {
      // The second kind has lists that are longer than a page.
      ids.add(String.valueOf(random.nextInt(4) > 0 ? anyRow() : 4099 * more + 76 + more % 3));
    }
    return "id IN (" + String.join(", ", ids) + ")";
  }

  String overColumns() {
    int row = row();
    return columns()
        + pick(
            random,
            List.of(
                operator() + row,
                " BETWEEN " + row / 2 + " AND " + (row + 500),
                " BETWEEN " + (row - 100) + " AND " + (row + 500),
                " IS " + maybeNot() + "NULL"));
  }

  /** DuckDB refuses this beside most operators. */
  String overUnpackedColumns() {
    return pick(random, List.of("least", "greatest")) + "(*" + columns() + ")" + operator() + row();
  }

  private String columns() {
    String others =
        file.columns().stream()
            .filter(name -> !name.startsWith("n_"))
            .collect(Collectors.joining(", "));
    return pick(
        random,
        List.of(
            "COLUMNS('^n_')",
            "COLUMNS('^n_[ab]$')",
            "COLUMNS(['n_a', 'n_b'])",
            "COLUMNS(['id', 'n_c'])",
            "COLUMNS(* EXCLUDE (" + others + "))",
            "COLUMNS(lambda c: starts_with(c, 'n_'))"));
  }

  private String column() {
    return pick(random, random.nextInt(4) == 0 ? large : file.columns());
  }

  private String operand() {
    String column = column();
    return pick(random, PARTS.getOrDefault(column, List.of(column)));
  }

  private String nullTest() {
    return pick(random, List.of(column(), operand(), pick(random, CONTAINERS)))
        + " IS "
        + maybeNot()
        + "NULL";
  }

  private String containment() {
    String list = pick(random, LISTS);
    String value = constant(file.valueNear("(" + list + ")[-1]", row()));
    return pick(
            random,
            List.of(
                "list_contains(%s, %s)",
                "list_contains(%s, %s)", "array_has(%s, %s)", "list_has_any(%s, [%s])"))
        .formatted(list, value);
  }

  /** Bounds that contradict each other for one element, and not for two. */
  private String twoElements() {
    int row = row();
    return "(%s[2].id > %d AND %1$s[1].id < %d)"
        .formatted(pick(random, List.of("xs", "solid")), row, row + random.nextInt(3));
  }

  private String on(String operand) {
    int row = row();
    Value value = file.valueNear(operand, row);
    if (value.type().equals("VARCHAR") && random.nextInt(3) == 0) {
      return prefixTest(operand, value.text());
    }
    String constant = constant(value);
    return switch (random.nextInt(10)) {
      case 0, 1 -> operand + " = " + constant;
      case 2, 3 -> {
        String end = constant(file.valueNear(operand, Math.min(ROWS - 1, row + 150)));
        yield "%s %sBETWEEN %s AND %s".formatted(operand, rarelyNot(), constant, end);
      }
      case 4, 5 -> {
        String other =
            random.nextInt(6) == 0 ? "NULL" : constant(file.valueNear(operand, anyRow()));
        yield "%s %sIN (%s, %s)".formatted(operand, rarelyNot(), constant, other);
      }
      case 6 -> constant + operator() + operand;
      case 7 ->
          operand
              + pick(random, List.of(" <> ", " IS NOT DISTINCT FROM ", " IS DISTINCT FROM "))
              + constant;
      default -> operand + operator() + constant;
    };
  }

  private String prefixTest(String operand, String text) {
    int length =
        Math.min(
            text.codePointCount(0, text.length()), pick(random, List.of(0, 1, 2, 3, 4, 70, 144)));
    String prefix = text.substring(0, text.offsetByCodePoints(0, length));
    return pick(
        random,
        List.of(
            operand + " " + rarelyNot() + "LIKE " + quoted(prefix + "%"),
            operand + " LIKE " + quoted(prefix + "_%"),
            operand + " ILIKE " + quoted(prefix + "%"),
            operand + " ^@ " + quoted(prefix),
            "starts_with(" + operand + ", " + quoted(prefix) + ")"));
  }

  /** The value, or sometimes one beside it that the file may lack. */
  private String constant(Value value) {
    String text = value.text();
    boolean isFloat = value.type().matches("FLOAT|DOUBLE");
    if (isFloat && random.nextInt(4) == 0) {
      return pick(random, FLOATS);
    }
    if (value.type().equals("VARCHAR")) {
      return quoted(random.nextInt(6) == 0 ? text + "!" : text);
    }
    String typed = quoted(text) + "::" + value.type();
    if (!isFloat && !value.type().matches(".*INT(EGER)?|DECIMAL.*")) {
      return random.nextBoolean() ? typed : quoted(text);
    }
    if (!text.matches("-?[\\d.]+")) {
      return typed;
    }
    return switch (random.nextInt(8)) {
      case 0 -> typed;
      case 1 -> new BigDecimal(text).add(BigDecimal.ONE).toPlainString();
      case 2 -> new BigDecimal(text).subtract(new BigDecimal("0.5")).toPlainString();
      default -> text;
    };
  }

  private String operator() {
    return pick(random, List.of(" = ", " < ", " <= ", " > ", " >= "));
  }

  private String maybeNot() {
    return random.nextBoolean() ? "NOT " : "";
  }

  private String rarelyNot() {
    return random.nextInt(6) == 0 ? "NOT " : "";
  }

  static String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
