package dev.winnow.scan;

import dev.winnow.io.CostModel;
import dev.winnow.io.Fetcher;
import dev.winnow.io.LocalCopy;
import dev.winnow.io.SparseFile;
import dev.winnow.model.Condition;
import dev.winnow.model.Dates;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import dev.winnow.parquet.BloomFilters;
import dev.winnow.parquet.ColumnTraits;
import dev.winnow.parquet.Excerpt;
import dev.winnow.parquet.Footer;
import dev.winnow.parquet.Projection;
import dev.winnow.query.Batch;
import dev.winnow.query.Batch.Form;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.Pushdown;
import dev.winnow.relation.Int96Reading;
import dev.winnow.relation.SchemaCache;
import dev.winnow.support.FileFailure;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Late materialisation: fetches the filter's columns, then the other columns only where rows match.
 */
final class RangeReader implements ParquetReader {
  /**
   * If this many bytes could be skipped, the filter is probed first even if earlier probes saved
   * little.
   */
  private static final long ALWAYS_WORTH_PROBING = 4_000_000;

  /** What the query needs of every file with the same columns and dates. */
  private record Needs(
      List<Integer> all,
      List<Integer> filter,
      List<Integer> output,
      Map<Integer, Set<List<String>>> fields,
      Condition condition,
      boolean addsToOutput) {}

  private final Fetcher fetcher;
  private final CpuLimiter cpu;
  private final SchemaCache schemas;
  private final BoundQuery query;
  private final RowSelector selector;
  private final long rowLimit;
  private final Map<List<Object>, Needs> needsByKind = new ConcurrentHashMap<>();

  /** {@code rowLimit} lets a preview stop at a file's first matching rows. */
  RangeReader(
      Fetcher fetcher,
      CpuLimiter cpu,
      SchemaCache schemas,
      BoundQuery query,
      RowSelector selector,
      long rowLimit) {
    this.fetcher = fetcher;
    this.cpu = cpu;
    this.schemas = schemas;
    this.query = query;
    this.selector = selector;
    this.rowLimit = rowLimit;
  }

  @Override
  public FetchedSplit read(Split split, OpenFile file, FileContent.Parquet parquet, Dates dates) {
    Needs needs = needsOf(parquet.columns(), dates, query.expectedDays(split.id().key()));
    var pruned =
        new FileContent.Parquet(
            withoutAbsentValues(parquet.footer(), needs.condition(), file.copy()),
            parquet.columns());
    return cpu.run(() -> new FileScan(split, file, pruned, dates, needs)).read();
  }

  /**
   * Bloom filters cost a round trip, so they are read only while they have been saving more than
   * that.
   */
  private Footer withoutAbsentValues(Footer footer, Condition condition, LocalCopy copy) {
    BloomFilters filters = new BloomFilters(footer, condition);
    CostModel costs = fetcher.costs();
    Spans missing = filters.missing(copy.file());
    long atStake = filters.bytesAtStake();
    if ((double) atStake * fetcher.hints().bloomSuccess()
        <= (double) costs.costOf(missing, copy.file().held())) {
      return footer;
    }
    for (; !missing.isEmpty(); missing = filters.missing(copy.file())) {
      copy.fetch(missing);
    }
    Footer pruned = filters.prune(copy.file());
    fetcher.hints().recordBloomFilters(pruned.rowCount() < footer.rowCount() ? 1 : 0);
    return pruned;
  }

  private Needs needsOf(Schema file, Dates dates, Dates expected) {
    return needsByKind.computeIfAbsent(
        List.of(file, dates, expected),
        kind -> {
          var pushdown = new Pushdown(query, file, dates);
          return new Needs(
              pushdown.neededColumns(),
              pushdown.filterColumns(),
              pushdown.outputColumns(),
              pushdown.neededFields(),
              pushdown.condition(expected),
              pushdown.addsToOutput());
        });
  }

  private final class FileScan {
    private final Split split;
    private final OpenFile file;
    private final SparseFile sparseFile;
    private final Dates dates;
    private final Needs needs;
    private final Excerpt all;
    private final Excerpt filter;
    private final long skippable;
    private final boolean narrows;
    private final Footer footer;
    private final Schema schema;
    private final Set<String> projected;
    private Spans fetchedTwice = Spans.NONE;

    FileScan(Split split, OpenFile file, FileContent.Parquet parquet, Dates dates, Needs needs) {
      this.split = split;
      this.file = file;
      this.sparseFile = file.copy().file();
      this.dates = dates;

      this.needs = needs;
      this.footer = Projection.of(parquet.footer(), needs.fields());
      this.schema = footer.equals(parquet.footer()) ? parquet.columns() : schemas.schemaOf(footer);
      this.projected =
          needs.fields().keySet().stream()
              .map(column -> schema.get(column).name())
              .collect(Collectors.toSet());
      this.all = Excerpt.of(footer, needs.all(), needs.condition());
      this.filter = Excerpt.of(footer, needs.filter(), needs.condition());
      Spans allSpans = all.spans();
      Spans filterSpans = filter.spans();
      fetcher.hints().recordNeeded(allSpans, split.file().size());
      this.skippable = allSpans.minus(filterSpans).minus(sparseFile.held()).size();
      boolean canNarrow =
          query.canProbe() && all.rowCount() > 0 && all.rowCount() < Integer.MAX_VALUE;
      this.narrows = canNarrow && (all.rowCount() > rowLimit || probingPays(allSpans, filterSpans));
    }

    private boolean probingPays(Spans allSpans, Spans filterSpans) {
      if (skippable == 0 || !query.hasFilter(dates)) {
        return false;
      }
      CostModel costs = fetcher.costs();
      long rest = costs.costOf(allSpans.minus(filterSpans), sparseFile.held());
      long extra =
          costs.costOf(filterSpans, sparseFile.held())
              + rest
              - costs.costOf(allSpans, sparseFile.held());
      // A probe also costs a sequential round trip and a statement.
      return skippable > ALWAYS_WORTH_PROBING
          || (double) rest * fetcher.hints().skippedShare()
              > (double) (extra + 2 * costs.mergeGapBytes());
    }

    FetchedSplit read() {
      if (!narrows) {
        return complete(all, needs.all(), unfiltered(all));
      }
      BitSet rows = matchingRows();
      long heldBefore = sparseFile.held().size();
      Excerpt narrow =
          cpu.run(
              () ->
                  filter.narrowTo(
                      rows, needs.output(), sparseFile, fetcher.costs().mergeGapBytes()));
      FetchedSplit fetched = complete(narrow, needs.output(), Form.FILTERED);
      fetcher.hints().recordProbe(skippable, skippable - (sparseFile.held().size() - heldBefore));
      return fetched;
    }

    private BitSet matchingRows() {
      var rows = new BitSet();
      if (query.hasFilter(dates)) {
        rows = selector.matchingRows(fetch(filter, needs.filter(), unfiltered(filter)));
      } else {
        rows.set(0, (int) Math.min(rowLimit, all.rowCount()));
      }
      if (rows.cardinality() > rowLimit) {
        rows.clear(rows.stream().skip(rowLimit).findFirst().orElseThrow(), rows.length());
      }
      return rows;
    }

    private static Form unfiltered(Excerpt excerpt) {
      return excerpt.isMarked() ? Form.BARE : Form.WHOLE;
    }

    /** A file without a matching row still goes to DuckDB if it brings a new column or type. */
    private FetchedSplit complete(Excerpt excerpt, List<Integer> columns, Form form) {
      return excerpt.rowCount() == 0 && !needs.addsToOutput()
          ? FetchedSplit.withoutRows(split, file, dates)
          : fetch(excerpt, columns, form);
    }

    private FetchedSplit fetch(Excerpt excerpt, List<Integer> columns, Form form) {
      Spans missing = missingOrWritten(excerpt);
      if (!missing.isEmpty()) {
        file.copy().reserve(excerpt.spans().minus(sparseFile.held()).size());
      }
      for (; !missing.isEmpty(); missing = missingOrWritten(excerpt)) {
        file.copy().fetch(missing);
      }
      Int96Reading reading = int96Of(columns);
      var shape = new Batch.Shape(reading.columns(), null, form, dates, reading.unit(), projected);
      return FetchedSplit.of(
          split, file, shape, FetchedSplit.Place.LOCAL_COPY, excerpt.spans().size());
    }

    private Int96Reading int96Of(List<Integer> columns) {
      var excerpted = new Schema(columns.stream().map(schema::get).toList());
      List<Integer> held =
          IntStream.range(0, columns.size())
              .filter(i -> ColumnTraits.hasInt96(footer, columns.get(i)))
              .boxed()
              .toList();
      Int96Reading reading =
          Int96Reading.of(query.query.engine, List.of(sparseFile.path()), excerpted, held);
      reading
          .refusals()
          .forEach(
              (i, reason) -> {
                throw FileFailure.damaged(
                    "column \""
                        + excerpted.get(i).name()
                        + "\" "
                        + reason
                        + ". Leave it out of the query");
              });
      return reading;
    }

    /** The damage may have happened on the way, so such pages are fetched once more. */
    private Spans damagedIn(Excerpt excerpt) {
      Spans damaged = excerpt.damaged(sparseFile);
      if (!damaged.isEmpty()
          && (!damaged.intersect(fetchedTwice).isEmpty() || !file.copy().forget(damaged))) {
        throw FileFailure.damaged(
            "the page at byte " + damaged.hull().start() + " fails its checksum");
      }
      fetchedTwice = fetchedTwice.union(damaged);
      return damaged;
    }

    private Spans missingOrWritten(Excerpt excerpt) {
      return cpu.run(
          () -> {
            Spans unfetched = excerpt.missing(sparseFile);
            Spans missing = unfetched.isEmpty() ? damagedIn(excerpt) : unfetched;
            if (missing.isEmpty()) {
              excerpt.write(sparseFile);
            }
            return missing;
          });
    }
  }
}
