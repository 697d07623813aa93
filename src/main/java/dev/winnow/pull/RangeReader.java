package dev.winnow.pull;

import dev.winnow.engine.Batch;
import dev.winnow.engine.Batch.Form;
import dev.winnow.engine.Plan;
import dev.winnow.model.Condition;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import dev.winnow.parquet.CostModel;
import dev.winnow.parquet.Excerpt;
import java.util.BitSet;
import java.util.List;

/** Fetches the filter's columns, and then the other columns only where rows matched. */
final class RangeReader implements ParquetReader {
  /** Beyond this many requests' worth of bytes, a probe is made however seldom it has paid. */
  private static final int ALWAYS_WORTH_PROBING = 16;

  private final Workshop shop;
  private final Plan plan;
  private final Prober prober;
  private final long rowLimit;

  /** {@code rowLimit} lets a preview stop at a file's first matching rows. */
  RangeReader(Workshop shop, Plan plan, Prober prober, long rowLimit) {
    this.shop = shop;
    this.plan = plan;
    this.prober = prober;
    this.rowLimit = rowLimit;
  }

  @Override
  public Piece read(Job job, Transfer transfer, Content.Parquet file, Dates dates) {
    Mirror mirror = transfer.mirror();
    Condition condition = plan.condition(file.columns(), dates);
    List<Integer> needed = plan.neededColumns(file.columns(), dates);
    List<Integer> filtered = plan.filterColumns(file.columns(), dates);
    Excerpt all = Excerpt.of(file.footer(), needed, condition);
    Excerpt filter = Excerpt.of(file.footer(), filtered, condition);
    CostModel costs = shop.costs();
    shop.habits.sawCost(costs.costOf(all.spans(), Spans.NONE), transfer.file().size() + 1);
    long skippable = all.spans().minus(filter.spans()).minus(mirror.held()).size();

    boolean hasFilter = plan.hasFilter(dates);
    boolean canProbe = plan.canProbe() && all.rowCount() > 0 && all.rowCount() < Integer.MAX_VALUE;
    boolean pays = hasFilter && probingPays(skippable, all, filter, mirror, costs);
    if (!canProbe || !(pays || all.rowCount() > rowLimit)) {
      return complete(
          job, transfer, file, all, needed, all.isMarked() ? Form.BARE : Form.WHOLE, dates);
    }
    var rows = new BitSet();
    if (hasFilter) {
      fetch(transfer, filter);
      rows =
          prober.matchingRows(
              pieceOf(
                  job,
                  transfer,
                  file,
                  filtered,
                  filter.isMarked() ? Form.BARE : Form.WHOLE,
                  dates));
    } else {
      rows.set(0, (int) Math.min(rowLimit, all.rowCount()));
    }
    if (rows.cardinality() > rowLimit) {
      rows.clear(rows.stream().skip(rowLimit).findFirst().orElseThrow(), rows.length());
    }
    long heldBefore = mirror.held().size();
    List<Integer> wanted = plan.outputColumns(file.columns());
    Excerpt narrow = filter.narrowTo(rows, wanted, mirror, shop.costs());
    Piece piece = complete(job, transfer, file, narrow, wanted, Form.FILTERED, dates);
    shop.habits.sawProbe(skippable, skippable - (mirror.held().size() - heldBefore));
    return piece;
  }

  private boolean probingPays(
      long skippable, Excerpt all, Excerpt filter, Mirror mirror, CostModel costs) {
    Spans rest = all.spans().minus(filter.spans());
    long restCost = costs.costOf(rest, mirror.held());
    long extraCost =
        costs.costOf(filter.spans(), mirror.held())
            + restCost
            - costs.costOf(all.spans(), mirror.held());
    // The probe is also a round trip in a row, and a statement.
    return skippable > ALWAYS_WORTH_PROBING * costs.requestBytes()
        || (skippable > 0
            && (double) restCost * shop.habits.skippedShare()
                > (double) (extraCost + costs.requestBytes()));
  }

  private Piece complete(
      Job job,
      Transfer transfer,
      Content.Parquet file,
      Excerpt excerpt,
      List<Integer> columns,
      Form form,
      Dates dates) {
    if (excerpt.rowCount() == 0 && plan.knowsOutputOf(file.columns())) {
      return Piece.nothing(job, transfer);
    }
    fetch(transfer, excerpt);
    return pieceOf(job, transfer, file, columns, form, dates);
  }

  private static void fetch(Transfer transfer, Excerpt excerpt) {
    Mirror mirror = transfer.mirror();
    Spans missing = excerpt.missing(mirror);
    transfer.reserve(excerpt.spans().minus(mirror.held()).size());
    for (; !missing.isEmpty(); missing = excerpt.missing(mirror)) {
      transfer.fetch(missing);
    }
    excerpt.write(mirror);
  }

  private static Piece pieceOf(
      Job job,
      Transfer transfer,
      Content.Parquet file,
      List<Integer> columns,
      Form form,
      Dates dates) {
    var shape =
        new Batch.Shape(
            new Schema(columns.stream().map(file.columns()::get).toList()), null, form, dates);
    return new Piece(job, transfer, shape, Piece.Place.LOCAL_COPY, transfer.mirror().held().size());
  }
}
