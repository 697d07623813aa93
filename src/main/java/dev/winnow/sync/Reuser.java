package dev.winnow.sync;

import dev.winnow.duckdb.SqlFailure;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.FileId;
import dev.winnow.model.Messages;
import dev.winnow.model.Schema;
import dev.winnow.model.StagedRows;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.Derivation;
import dev.winnow.query.ParsedQuery;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.scan.ScanPipeline;
import dev.winnow.scan.ScanResult;
import dev.winnow.scan.Scanner;
import dev.winnow.scan.Split;
import dev.winnow.source.SourceFile;
import dev.winnow.store.Donor;
import dev.winnow.store.Holdings;
import dev.winnow.store.Store;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.publish.DonorRows;
import dev.winnow.support.Disk;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import dev.winnow.sync.ReuseFinder.Offer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Fills the replacement that {@code --overwrite} builds with what earlier pulls provably hold.
 * Whatever it leaves out, for any reason, the sync that follows reads from the source.
 */
public final class Reuser {
  /**
   * Further columns are read in lots, so that an interruption loses little. Each lot scans the old
   * folder once.
   */
  private static final long LISTED_BYTES_A_LOT = 20_000_000_000L;

  private static final int MAX_LOTS = 16;

  private final Store store;
  private final ReuseFinder finder;
  private final QueryTypes types;
  private final Scanner scanner;
  private final ProgressTracker tracker;
  private final ScratchSpace scratch;
  private final Tasks tasks;
  private final Messages messages;

  public Reuser(
      Store store,
      ReuseFinder finder,
      QueryTypes types,
      Scanner scanner,
      ProgressTracker tracker,
      ScratchSpace scratch,
      Tasks tasks,
      Messages messages) {
    this.store = store;
    this.finder = finder;
    this.types = types;
    this.scanner = scanner;
    this.tracker = tracker;
    this.scratch = scratch;
    this.tasks = tasks;
    this.messages = messages;
  }

  /**
   * The rows are published before any file is read, so that the rules for published rows apply if
   * one widens a type.
   *
   * @param check may refuse the query, as before any reading
   */
  public void run(
      List<Donor> donors,
      Planner planner,
      RowPublisher publisher,
      BiConsumer<BoundQuery, List<SourceFile>> check) {
    for (Donor donor : donors) {
      Holdings holdings = store.holdings();
      SyncPlan plan = planner.plan(types.stateOf(holdings));
      if (finder.find(
              donor,
              plan,
              holdings.sampled().filter(known -> !holdings.files().isEmpty()),
              () -> sample(plan))
          instanceof Offer offer) {
        BoundQuery query = types.bind(offer.sampled().columns());
        if (query.query.lists.size() > offer.before().query.lists.size()) {
          check.accept(query, plan.sourceFiles());
        }
        store.recordSampled(offer.sampled());
        int taken = take(offer, query, plan);
        if (taken > 0) {
          query.rows().columns().forEach(column -> query.noteIfInterval(column, messages));
          publisher.publishWhatIsReady(query, planner.plan(types.stateOf(store.holdings())));
          messages.notice(
              "the rows of "
                  + Words.count(taken, "source file")
                  + " were taken from what the folder held"
                  + (offer.derivation().furtherCount() > 0
                      ? ", and only their further columns were read."
                      : "."));
        }
      }
    }
  }

  private JournalEntry.Sampled sample(SyncPlan plan) {
    ScanPipeline pipeline = scanner.newPipeline(Scanner.Limit.NONE, tracker);
    try {
      return types.sample(plan.sourceFiles(), pipeline);
    } finally {
      pipeline.closeFiles();
    }
  }

  /** Returns how many source files it staged. */
  private int take(Offer offer, BoundQuery query, SyncPlan plan) {
    List<Holding> intact =
        offer.donor().intactAmong(offer.holdings(), tasks, query.query.engine.threads());
    Optional<ParsedQuery> further = offer.derivation().furtherQuery();
    if (further.isEmpty()) {
      return stage(offer, query, intact, null);
    }
    BoundQuery reading = types.bindOther(further.get(), offer.sampled().columns());
    Map<FileId, Split> due =
        plan.toRead().stream()
            .collect(Collectors.toMap(Split::id, split -> split, (first, same) -> first));
    int lots =
        (int)
            Math.min(
                MAX_LOTS,
                1
                    + intact.stream().mapToLong(holding -> holding.file().size()).sum()
                        / LISTED_BYTES_A_LOT);
    int taken = 0;
    tracker.startRound();
    for (int i = 0; i < lots; i++) {
      List<Holding> lot = intact.subList(i * intact.size() / lots, (i + 1) * intact.size() / lots);
      var scan = new FurtherScan(scratch, reading.output());
      ScanPipeline pipeline = scanner.newPipeline(Scanner.Limit.NONE, tracker);
      pipeline.start(reading, scan);
      lot.forEach(holding -> pipeline.add(Objects.requireNonNull(due.get(holding.file()))));
      if (Tasks.await(pipeline.finish()) instanceof ScanResult.Finished finished) {
        taken +=
            stage(
                offer,
                query,
                lot.stream()
                    .filter(holding ->
                        scan.isAlike(holding.file())
                            && !finished.failures().containsKey(holding.file()))
                    .toList(),
                scan);
      }
      scan.deleteFiles();
    }
    return taken;
  }

  private int stage(
      Offer offer, BoundQuery query, List<Holding> holdings, @Nullable FurtherScan scan) {
    var held = new DonorRows(query.query.engine, offer.donor(), holdings);
    Path file = store.staging().newStagedFile();
    Path pairs = scratch.newFile();
    try {
      Optional<String> rows =
          held.isEmpty() ? Optional.empty() : rowsOf(offer, query, held, scan, pairs);
      if (holdings.isEmpty() || (rows.isEmpty() && !held.isEmpty())) {
        return 0;
      }
      StagedRows staged =
          rows.map(sql ->
                  DonorRows.write(
                      query.query.engine,
                      sql,
                      stagedColumnsOf(query),
                      query.query.isAggregated(),
                      file))
              .filter(written -> written.rows() > 0)
              .orElse(null);
      store
          .staging()
          .stageReused(
              offer.donor().state(),
              holdings,
              types.signatureOf(offer.sampled()),
              offer.derivation().keepsOrder(),
              staged == null ? stagedColumnsOf(query) : staged.schema(),
              staged);
      if (staged == null) {
        Disk.delete(file);
      }
      return holdings.size();
    } catch (SqlFailure failure) {
      // If the new SQL fails on some value, reading the files tells in which.
      messages.detail("the folder's rows cannot be taken: " + failure.reason());
      Disk.delete(file);
      return 0;
    } finally {
      Disk.delete(pairs);
    }
  }

  private static Schema stagedColumnsOf(BoundQuery query) {
    return query
        .aggregation()
        .map(aggregation -> aggregation.partials().storable())
        .orElse(query.output());
  }

  private static Optional<String> rowsOf(
      Offer offer, BoundQuery query, DonorRows held, @Nullable FurtherScan scan, Path pairs) {
    Derivation derivation = offer.derivation();
    if (offer.donor().state().isAggregated()) {
      return Optional.of(held.partials(stagedColumnsOf(query)));
    }
    String rows = held.rows(derivation.usedColumns(), offer.before().output());
    return (scan == null
            ? Optional.of(rows)
            : scan.rows()
                .flatMap(further ->
                    held.paired(
                        rows, derivation.heldKeys(), further, derivation.furtherCount(), pairs)))
        .map(all -> derivation.stagedRowsOf(all, held.partitionKey()));
  }
}
