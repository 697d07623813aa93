package dev.winnow.testing;

import static dev.winnow.testing.RandomFiles.pick;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** The flags that choose rows of a file of {@code pruning_pool.py}, and the same as plain SQL. */
public final class RandomFilter {
  private static final List<String> LISTABLE =
      List.of("id", "n_c", "state", "long_text", "u32", "i16", "scattered", "scattered_text");
  private static final List<String> DATED = List.of("day", "ts_ms", "ts_us", "ts_ns", "ts_utc");

  private final Random random;
  private final LoadedFile file;
  private final RandomTerms terms;
  private final List<String> flags = new ArrayList<>();
  private final List<String> conjuncts = new ArrayList<>();

  /** A list of values, if there is one, is written to {@code listFile}. */
  public RandomFilter(
      Random random, LoadedFile file, List<String> large, int groupRows, Path listFile)
      throws IOException {
    this.random = random;
    this.file = file;
    this.terms = new RandomTerms(random, file, large, groupRows);
    if (random.nextInt(8) == 0) {
      addList(listFile);
    }
    if (random.nextInt(10) == 0) {
      addDates();
    }
    if (flags.isEmpty() || random.nextBoolean()) {
      String where = where();
      flags.addAll(List.of("--where", where));
      // The oracle must not depend on the order in which DuckDB tries a guard and a cast.
      conjuncts.add(where.replace("CAST(t AS", "TRY_CAST(t AS"));
    }
  }

  public List<String> flags() {
    return flags;
  }

  public String sql() {
    return conjuncts.stream().collect(Collectors.joining(") AND (", "(", ")"));
  }

  private String where() {
    return switch (random.nextInt(16)) {
      case 0, 1 -> terms.needles();
      case 2 -> terms.needles() + " AND " + mix(1);
      case 3, 4 -> cascade();
      case 5 -> guarded();
      // DuckDB allows one COLUMNS in each conjunct.
      case 6 -> random.nextInt(3) > 0 ? terms.overColumns() : terms.overUnpackedColumns();
      case 7 ->
          random.nextBoolean()
              ? joined(terms.overColumns(), mix(1))
              : String.join(
                  " AND ", terms.overColumns(), terms.overUnpackedColumns(), "(" + mix(1) + ")");
      case 8, 9 -> mix(2) + " AND " + terms.narrow();
      case 10, 11, 12 -> mix(2);
      default -> terms.any();
    };
  }

  private String mix(int depth) {
    if (depth == 0) {
      return terms.any();
    }
    return joined(mix(random.nextInt(depth)), mix(random.nextInt(depth)));
  }

  private String joined(String left, String right) {
    return pick(
            random,
            List.of(
                "(%s AND %s)",
                "(%s AND %s)",
                "(%s AND %s)",
                "(%s OR %s)",
                "(%s OR %s)",
                "(%s AND NOT (%s))",
                "NOT (NOT (%s) OR %s)",
                "NOT (%s AND %s)"))
        .formatted(left, right);
  }

  /** A cheap and selective conjunct, and costly ones that no metadata decides. */
  private String cascade() {
    String cheap =
        pick(
            random,
            List.of(
                "state = 'Ohio'",
                "state = 'Québec'",
                "lower(state) = 'ohio'",
                "upper(state) = 'QUÉBEC'",
                "id % 9000 = " + random.nextInt(9000),
                terms.narrow()));
    String costly =
        pick(
            random,
            List.of(
                "long_text LIKE '%y%'",
                "long_text NOT LIKE '%y%' AND code LIKE '%A%'",
                "(long_text IS NULL OR t LIKE '%b%')",
                "contains(s.pad, 'e') AND len(tags) > 1",
                "len(list_filter(xs, lambda x: x.name LIKE '%a%')) > 0",
                // True of fillers.
                "coalesce(len(tags), 0) = 0",
                "length(code) < 7 AND len(solid) = 0",
                terms.any()));
    return random.nextInt(4) > 0 ? cheap + " AND " + costly : costly + " AND " + cheap;
  }

  /** The last conjunct throws on a filler, or on rows that the one before it excludes. */
  private String guarded() {
    String selective = pick(random, List.of(terms.narrow(), terms.needles(), "state = 'Ohio'"));
    return pick(
        random,
        List.of(
            "kind = 'n' AND CAST(t AS INT) > 3",
            "upper(kind) = 'N' AND CAST(t AS INT) > 3",
            "id > " + terms.row() + " AND kind = 'n' AND CAST(t AS INT) > 3",
            "t NOT LIKE 'x%' AND CAST(t AS INT) > 3",
            selective + " AND CAST(split_part(code, ':', 1) AS INT) > 3",
            "CAST(split_part(code, ':', 1) AS INT) > 3 AND " + selective,
            selective + " AND CAST(split_part(solid[2].code, ':', 1) AS INT) = 1",
            selective + " AND ln(positive) > 3"));
  }

  private String oneOf(List<String> names) {
    return pick(random, names.stream().filter(file.columns()::contains).toList());
  }

  private void addList(Path listFile) throws IOException {
    String column = oneOf(LISTABLE);
    List<String> values = new ArrayList<>(List.of("123456789".substring(random.nextInt(5, 8))));
    for (int more = 1 + random.nextInt(4); more > 0; more--) {
      values.add(file.valueNear(column, terms.row()).text());
    }
    Files.write(listFile, values);
    String listed =
        values.stream()
            .map(RandomTerms::quoted)
            .collect(Collectors.joining(", ", column + " IN (", ")"));
    boolean wanted = random.nextInt(3) > 0;
    flags.addAll(List.of(wanted ? "--in" : "--not-in", column + "=" + listFile));
    conjuncts.add(wanted ? listed : "NOT coalesce(" + listed + ", false)");
  }

  private void addDates() {
    String column = oneOf(DATED);
    LocalDate first = LocalDate.parse(file.valueNear(column, terms.row()).text().substring(0, 10));
    LocalDate last = first.plusDays(random.nextInt(5));
    flags.addAll(List.of("--date-column", column));
    int ends = random.nextInt(6);
    if (ends != 0) {
      flags.addAll(List.of("--from", first.toString()));
      conjuncts.add(column + " >= DATE '" + first + "'");
    }
    if (ends != 1) {
      flags.addAll(List.of("--to", last.toString()));
      conjuncts.add(column + " < DATE '" + last.plusDays(1) + "'");
    }
  }
}
