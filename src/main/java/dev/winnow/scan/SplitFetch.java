package dev.winnow.scan;

import dev.winnow.io.CostModel;
import dev.winnow.io.Fetcher;
import dev.winnow.io.LocalCopy;
import dev.winnow.io.Payoff;
import dev.winnow.io.ReadHints;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import dev.winnow.parquet.NullCounter;
import dev.winnow.parquet.RowSelection;
import dev.winnow.query.Batch;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.Pushdown;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Late materialisation of one split: fetches the filter's columns, then the others only where rows
 * match.
 */
final class SplitFetch {
  /**
   * If this many bytes could be skipped, the filter is probed first even if earlier probes saved
   * little.
   */
  private static final long ALWAYS_WORTH_PROBING = 4_000_000;

  /** What a statement and a round trip cost at least, as bytes that could have been moved. */
  private static final long STAGE_BYTES = 500_000;

  /**
   * What all splits of a scan share. {@code rowLimit} lets a preview stop at a file's first
   * matching rows.
   */
  record Context(
      Fetcher fetcher,
      CpuLimiter cpu,
      BoundQuery query,
      RowSelector selector,
      NullCounter nulls,
      long rowLimit) {}

  private final Context context;
  private final Split split;
  private final LocalCopy copy;
  private final Pushdown pushdown;
  private final ExcerptFetch excerpts;
  private final ReadHints hints;
  private final boolean hasFilter;

  /** {@code schema} has the file's columns after projection by leaf. */
  SplitFetch(Context context, Split split, LocalCopy copy, Schema schema, Pushdown pushdown) {
    this.context = context;
    this.split = split;
    this.copy = copy;
    this.pushdown = pushdown;
    this.excerpts = new ExcerptFetch(context, split, copy, schema, pushdown);
    this.hints = context.fetcher().hints();
    this.hasFilter = context.query().hasFilter(pushdown.dates());
  }

  FetchedSplit read(RowSelection candidates) {
    Spans needed = candidates.chunkBytes(pushdown.neededColumns());
    hints.recordNeeded(needed, split.file().size());
    copy.expect(needed);
    boolean canNarrow = candidates.rowCount() < Integer.MAX_VALUE;
    RowSelection rows = canNarrow && hasFilter ? cascade(candidates) : candidates;
    if (!canNarrow
        || !context.query().canProbe()
        || (rows.rowCount() <= context.rowLimit() && !probingPays(rows))) {
      return complete(rows, pushdown.neededColumns(), Batch.Filter.PENDING);
    }
    long skippable =
        unheld(rows, pushdown.neededColumns())
            .minus(rows.chunkBytes(pushdown.filterColumns()))
            .size();
    if (hasFilter && rows.rowCount() > 0) {
      rows = narrow(rows, pushdown.filterColumns(), Batch.Filter.PENDING);
    }
    long heldBefore = copy.file().held().size();
    FetchedSplit fetched =
        complete(
            context.rowLimit() < Long.MAX_VALUE ? rows.first(context.rowLimit()) : rows,
            pushdown.outputColumns(),
            Batch.Filter.PASSED);
    hints.recordProbe(skippable, skippable - (copy.file().held().size() - heldBefore));
    return fetched;
  }

  /**
   * Runs the filter's terms on their own columns, the cheapest first, while that should spare the
   * dearer columns.
   */
  private RowSelection cascade(RowSelection candidates) {
    List<Integer> later =
        context.query().canProbe() ? pushdown.filterColumns() : pushdown.neededColumns();
    if (later.size() < 2 || unheld(candidates, later).size() < 2 * STAGE_BYTES) {
      return candidates;
    }
    Map<List<Integer>, Long> sizes =
        pushdown.termColumns().stream()
            .collect(
                Collectors.toMap(
                    columns -> columns, columns -> unheld(candidates, columns).size()));
    RowSelection rows = candidates;
    for (List<Integer> columns :
        pushdown.termColumns().stream().sorted(Comparator.comparing(sizes::get)).toList()) {
      Spans own = unheld(rows, columns);
      long rest = unheld(rows, later).minus(own).size();
      Payoff payoff = hints.payoffOfTerms(columns);
      if (rest > 2 * own.size() && payoff.isWorth(STAGE_BYTES, rest)) {
        RowSelection before = rows;
        rows =
            pushdown
                .termsOn(columns)
                .map(terms -> narrow(before, columns, new Batch.Filter.Terms(terms)))
                .orElse(before);
        payoff.record(1 - (double) rows.blockCount() / (double) before.blockCount());
      }
    }
    return rows;
  }

  private RowSelection narrow(RowSelection rows, List<Integer> columns, Batch.Filter filter) {
    return context
        .selector()
        .narrow(rows, excerpts.fetch(rows, columns, filter, indexesToTakeAlong(rows)));
  }

  private Spans unheld(RowSelection rows, List<Integer> columns) {
    return rows.chunkBytes(columns).minus(copy.file().held());
  }

  private boolean probingPays(RowSelection rows) {
    Spans all = rows.chunkBytes(pushdown.neededColumns());
    Spans filter = rows.chunkBytes(pushdown.filterColumns());
    Spans held = copy.file().held();
    long skippable = all.minus(filter).minus(held).size();
    if (skippable == 0 || !hasFilter) {
      return false;
    }
    CostModel costs = context.fetcher().costs();
    long rest = costs.costOf(all.minus(filter), held);
    long extra = costs.costOf(filter, held) + rest - costs.costOf(all, held);
    // A probe also costs a sequential round trip and a statement.
    return skippable > ALWAYS_WORTH_PROBING
        || (double) rest * hints.skippedShare() > (double) (extra + 2 * costs.mergeGapBytes());
  }

  /** Offset indexes that come with the filter's columns save a round trip later. */
  private Spans indexesToTakeAlong(RowSelection rows) {
    Spans indexes = rows.offsetIndexes(pushdown.neededColumns());
    long cost = context.fetcher().costs().costOf(indexes, copy.file().held());
    return (double) cost * 8
            < (double) unheld(rows, pushdown.neededColumns()).size() * hints.skippedShare()
        ? indexes
        : Spans.NONE;
  }

  /** A file without a matching row still goes to DuckDB if it brings a new column or type. */
  private FetchedSplit complete(RowSelection rows, List<Integer> columns, Batch.Filter filter) {
    return rows.rowCount() == 0 && !pushdown.addsToOutput()
        ? FetchedSplit.withoutRows(split, copy, pushdown.dates())
        : excerpts.fetchLast(rows, columns, filter);
  }
}
