package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.model.Description;
import dev.winnow.model.FileId;
import dev.winnow.model.Messages;
import dev.winnow.scan.Split;
import dev.winnow.source.Catalog;
import dev.winnow.store.Store;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/**
 * Brings a folder in line with its source: plans, and carries the plan out, until it has no work.
 */
public final class Sync {
  /** A file that is different in each of this many listings is being rewritten right now. */
  private static final int MAX_LISTINGS = 3;

  /**
   * What a run has done.
   *
   * @param plan the last one, which has no work
   * @param complete false for a sample or a shard that leaves some to do
   */
  public record Result(SyncPlan plan, boolean complete, FileCounts counts) {}

  private final Catalog catalog;
  private final Scope scope;
  private final SyncPolicy policy;
  private final Store store;
  private final Ingester ingester;
  private final Messages messages;
  private final Planner planner;
  private final Map<FileId, SyncPlan.Arrival> arrivals = new HashMap<>();

  private final Set<FileId> withdrawn = new HashSet<>();
  private final AtomicBoolean started = new AtomicBoolean();

  public Sync(
      Catalog catalog,
      Scope scope,
      SyncPolicy policy,
      Store store,
      Ingester ingester,
      Messages messages) {
    this.catalog = catalog;
    this.scope = scope;
    this.policy = policy;
    this.store = store;
    this.ingester = ingester;
    this.messages = messages;
    this.planner = new Planner(catalog, scope, policy);
  }

  public Result run() {
    for (int listings = 1; ; ) {
      StoreState before = store.state();
      Map<FileId, FileFailure> failed = Map.of();
      List<FileFailure> failures = new ArrayList<>();
      try {
        failed = runRound();
      } catch (FileFailure ofTheSampleOrListing) {
        failures.add(ofTheSampleOrListing);
      }
      if (failures.isEmpty()) {
        SyncPlan plan = replan();
        if (!plan.hasWork()) {
          return finish(plan);
        }
        plan.toRead().stream()
            .map(Split::id)
            .filter(failed::containsKey)
            .map(failed::get)
            .forEach(failures::add);
      }
      if (failures.isEmpty() && store.state().equals(before)) {
        throw new IllegalStateException("a round has left its plan as it was");
      } else if (!failures.isEmpty()) {
        if (failures.stream().noneMatch(FileFailure::isChange) || listings++ == MAX_LISTINGS) {
          throw Failures.ofFiles(failures);
        }
        planner.forgetListing();
      }
    }
  }

  private Map<FileId, FileFailure> runRound() {
    Ingester.Round round = ingester.newRound();
    // A folder that holds rows waits for the whole listing, so that a refusal changes nothing.
    boolean readsAhead = store.holdings().files().isEmpty();
    try {
      SyncPlan plan =
          planner.plan(
              ingester::state,
              (page, hasBothEnds) -> {
                messages.detail("listed " + Words.count(page.size(), "file"));
                if (readsAhead && !page.isEmpty()) {
                  start();
                  List<Split> due = planner.dueOf(page);
                  countAsNew(due);
                  round.readAhead(page, due, hasBothEnds);
                }
              });
      return round.run(accept(plan), this::replan);
    } catch (RuntimeException e) {
      round.abort(e);
      throw e;
    }
  }

  private synchronized void countAsNew(List<Split> splits) {
    splits.forEach(split -> arrivals.put(split.id(), SyncPlan.Arrival.NEW));
  }

  private SyncPlan replan() {
    return accept(planner.plan(ingester.state()));
  }

  /** Every plan passes through here before anything is done on its word. */
  private synchronized SyncPlan accept(SyncPlan plan) {
    plan.withdrawals()
        .refusal(store.folder().data())
        .ifPresent(refusal -> {
          throw refusal;
        });
    ingester.check(plan);

    plan.arrivals().forEach(arrivals::putIfAbsent);
    withdrawn.addAll(plan.withdrawals().files());
    if (plan.hasWork() || !plan.hasReadAll()) {
      start();
    }
    store.dropDamaged();
    plan.toKeep().ifPresent(store::recordKept);
    return plan;
  }

  /** From here until the run has finished, the folder counts as incomplete. */
  private void start() {
    if (!started.getAndSet(true)) {
      store.recordStatus(status -> status.afterStart(scope.days(), scope.keyRange()));
    }
  }

  private synchronized Result finish(SyncPlan plan) {
    boolean complete = policy.shard() == null && plan.hasReadAll();
    if (complete) {
      Dates daysHeld = scope.extentOf(store.state().published());
      Description dataset = catalog.description();
      store.recordStatus(
          status -> status.afterFinish(scope.days(), scope.keyRange(), daysHeld, dataset));
      store.tidy();
    }
    // A file that changed under the run was replaced by its next version before it was published.
    arrivals.keySet().retainAll(plan.files().stream().map(Split::id).collect(Collectors.toSet()));
    SyncNotes.ofPlan(plan, scope).forEach(messages::notice);
    if (started.get()) {
      SyncNotes.ofFolder(store, withdrawn).forEach(messages::notice);
    }
    return new Result(plan, complete, FileCounts.of(arrivals, withdrawn));
  }
}
