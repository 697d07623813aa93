package dev.winnow.parquet;

import dev.winnow.model.Condition;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Predicate pushdown: finds the rows that metadata cannot rule out. One thread uses it. */
public final class Pruner {
  /** The metadata that lies outside the footer, in the order in which it is worth reading. */
  public enum Proof {
    BLOOM_FILTERS(new BloomFilters()),
    COLUMN_INDEXES(new ColumnIndexes()),
    DICTIONARIES(new Dictionaries());

    @SuppressWarnings("ImmutableEnumChecker")
    private final Evidence evidence;

    Proof(Evidence evidence) {
      this.evidence = evidence;
    }
  }

  private final Footer footer;
  private final Condition condition;
  private final Map<Condition.LeafPath, Optional<Leaf>> leaves = new HashMap<>();
  private final Map<LazyRowGroup, Spans> candidates = new LinkedHashMap<>();
  private final List<Lookups> applied = new ArrayList<>();

  /** Applies the footer's statistics to the row groups whose ordinals are not in {@code done}. */
  public Pruner(Footer footer, Condition condition, Spans done) {
    this.footer = footer;
    this.condition = condition;
    for (LazyRowGroup group : footer.rowGroups()) {
      if (!done.contains(group.ordinal)) {
        candidates.put(group, group.allRows());
        narrow(group);
      }
    }
  }

  public RowSelection selection() {
    return RowSelection.of(footer, candidates);
  }

  /**
   * What reading this kind of metadata would take, in the row groups where it could rule rows out.
   */
  public Lookups lookupsOf(Proof proof, FetchedBytes file) {
    return new Lookups(proof.evidence, file);
  }

  private Optional<Chunk> chunkOf(LazyRowGroup group, Condition.Test test) {
    return leaves
        .computeIfAbsent(test.leaf(), path -> footer.field(path.column()).leafAt(path.steps()))
        .map(leaf -> footer.chunk(group, leaf));
  }

  private void narrow(LazyRowGroup group) {
    Spans rows =
        Condition.rowsThatMightMeet(
            condition, candidates.getOrDefault(group, Spans.NONE), knowledgeOf(group));
    if (rows.isEmpty()) {
      candidates.remove(group);
      group.release();
    } else {
      candidates.put(group, rows);
    }
  }

  /** All kinds together, since each side of an OR may be ruled out by another. */
  private Function<Condition.Test, Spans> knowledgeOf(LazyRowGroup group) {
    Map<List<Object>, Function<Condition.Test, Spans>> readings = new HashMap<>();
    return test -> {
      Chunk chunk = chunkOf(group, test).orElse(null);
      if (chunk == null) {
        return group.allRows();
      }
      Spans rows = ChunkStatistics.mightPass(chunk, test) ? group.allRows() : Spans.NONE;
      for (Lookups lookups : applied) {
        if (!rows.isEmpty() && lookups.tests.getOrDefault(group, Set.of()).contains(test)) {
          rows =
              rows.intersect(
                  readings
                      .computeIfAbsent(
                          List.of(lookups, test.leaf()),
                          first -> lookups.evidence.read(chunk, lookups.file))
                      .apply(test));
        }
      }
      return rows;
    };
  }

  /** The tests to look up in one kind of metadata. */
  public final class Lookups {
    private final Evidence evidence;
    private final FetchedBytes file;
    private final Map<LazyRowGroup, Set<Condition.Test>> tests = new LinkedHashMap<>();

    private Lookups(Evidence evidence, FetchedBytes file) {
      this.evidence = evidence;
      this.file = file;
      List<Condition.Test> all = Condition.testsOf(condition).toList();
      candidates.forEach((group, rows) -> {
        Function<Condition.Test, Spans> known = knowledgeOf(group);
        Set<Condition.Test> open =
            all.stream()
                .filter(test ->
                    chunkOf(group, test).filter(chunk -> evidence.bearsOn(chunk, test)).isPresent()
                        && !known.apply(test).isEmpty())
                .collect(Collectors.toSet());
        if (!open.isEmpty()
            && !Condition.rowsThatMightMeet(
                    condition, rows, test -> open.contains(test) ? Spans.NONE : known.apply(test))
                .equals(rows)) {
          tests.put(group, open);
        }
      });
    }

    /** The bytes of the tested columns that it might save. */
    public long bytesAtStake() {
      return spansOf((chunk, test) -> List.of(chunk.bytes())).minus(file.held()).size();
    }

    /** The bytes to fetch next. Call it again once they are held, until it returns none. */
    public Spans missing() {
      return spansOf((chunk, test) -> evidence.bytesFor(chunk, test, file)).minus(file.held());
    }

    private Spans spansOf(BiFunction<Chunk, Condition.Test, List<Span>> spans) {
      List<Span> all = new ArrayList<>();
      tests.forEach((group, some) ->
          some.forEach(test -> all.addAll(spans.apply(chunkOf(group, test).orElseThrow(), test))));
      return Spans.of(all);
    }

    /**
     * Returns the share of those row groups' rows that it rules out. Nothing may be {@link
     * #missing}.
     */
    public double apply() {
      long before = rowsLeft();
      applied.add(this);
      tests.keySet().forEach(Pruner.this::narrow);
      return 1 - (double) rowsLeft() / (double) Math.max(1, before);
    }

    private long rowsLeft() {
      return tests.keySet().stream()
          .mapToLong(group -> candidates.getOrDefault(group, Spans.NONE).size())
          .sum();
    }
  }
}
