package dev.winnow.scan;

import dev.winnow.io.Fetcher;
import dev.winnow.io.LocalCopy;
import dev.winnow.io.Payoff;
import dev.winnow.model.Condition;
import dev.winnow.model.Dates;
import dev.winnow.model.RowGroupRun;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.parquet.Footer;
import dev.winnow.parquet.GeoMetadata;
import dev.winnow.parquet.Pruner;
import dev.winnow.parquet.RowSelection;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.Pushdown;
import dev.winnow.relation.SchemaCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Rules out what a Parquet file's metadata can, and cuts the rest into splits. */
final class RangeReader implements ParquetReader {
  /** So that the metadata of a split of many tiny chunks does not outweigh its data. */
  private static final long CHUNK_OVERHEAD = 2048;

  private final Fetcher fetcher;
  private final CpuLimiter cpu;
  private final SchemaCache schemas;
  private final BoundQuery query;
  private final RowSink sink;
  private final long splitBytes;
  private final SplitFetch.Context context;
  private final Map<List<Object>, Pushdown> pushdowns = new ConcurrentHashMap<>();

  RangeReader(SplitFetch.Context context, SchemaCache schemas, RowSink sink, long splitBytes) {
    this.splitBytes = splitBytes;
    this.fetcher = context.fetcher();
    this.cpu = context.cpu();
    this.query = context.query();
    this.schemas = schemas;
    this.sink = sink;
    this.context = context;
  }

  @Override
  public List<Planned> plan(Split split, LocalCopy copy, FileContent.Parquet parquet, Dates dates) {
    Pushdown pushdown =
        pushdowns.computeIfAbsent(
            List.of(parquet.columns(), dates),
            kind -> new Pushdown(query, parquet.columns(), dates));
    Footer footer = parquet.footer().projectedTo(pushdown.neededFields());
    Schema schema = footer.equals(parquet.footer()) ? parquet.columns() : schemas.schemaOf(footer);
    Spans done =
        footer.rowGroupCount() > 1 ? sink.stagedRowGroups(split, footer::digest) : Spans.NONE;
    RowSelection rows =
        prune(
            footer,
            pushdown.condition(
                query.expectedDays(split.id().key()),
                column -> GeoMetadata.coveringOf(footer, column)),
            done,
            copy);
    boolean staysWhole = !copy.canBeSplit() || context.rowLimit() < Long.MAX_VALUE;
    Map<Span, RowSelection> parts =
        cpu.run(() ->
            rows.cut(
                pushdown.neededColumns(),
                staysWhole ? Long.MAX_VALUE : splitBytes,
                CHUNK_OVERHEAD));
    String digest = parts.size() > 1 || !done.isEmpty() ? footer.digest() : null;
    List<Planned> planned = new ArrayList<>();
    parts.forEach((groups, some) -> {
      Split part =
          digest == null
              ? split
              : new Split(
                  split.file(),
                  split.dates(),
                  new RowGroupRun(Spans.of(groups).minus(done), footer.rowGroupCount(), digest));
      planned.add(
          new Planned(
              part,
              own -> {
                own.takeFrom(
                    copy,
                    () ->
                        some.chunkBytes(pushdown.neededColumns())
                            .union(some.offsetIndexes(pushdown.neededColumns())));
                FetchedSplit fetched =
                    new SplitFetch(context, part, own, schema, pushdown).read(some);
                some.release();
                return fetched;
              }));
    });
    return planned;
  }

  /**
   * Metadata outside the footer costs a round trip, so each kind is read only while it has been
   * saving more than that.
   */
  private RowSelection prune(Footer footer, Condition condition, Spans done, LocalCopy copy) {
    Pruner pruner = cpu.run(() -> new Pruner(footer, condition, done));
    for (Pruner.Proof proof : copy.isWhole() ? new Pruner.Proof[0] : Pruner.Proof.values()) {
      Pruner.Lookups lookups = cpu.run(() -> pruner.lookupsOf(proof, copy.file()));
      Payoff payoff = fetcher.hints().payoffOf(proof);
      if (payoff.isWorth(
          fetcher.costs().costOfARound(lookups.missing(), copy.file().held()),
          lookups.bytesAtStake())) {
        for (Spans missing = lookups.missing(); !missing.isEmpty(); missing = lookups.missing()) {
          copy.fetch(missing);
        }
        payoff.record(cpu.run(lookups::apply));
      }
    }
    return pruner.selection();
  }
}
