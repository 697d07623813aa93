package dev.winnow.sync;

import dev.winnow.duckdb.Engine;
import dev.winnow.model.Messages;
import dev.winnow.options.Settings;
import dev.winnow.query.Aggregation;
import dev.winnow.query.BoundQuery;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.store.Store;
import dev.winnow.store.journal.StagedBytes;
import dev.winnow.store.publish.Change;
import dev.winnow.store.publish.Publisher;
import dev.winnow.store.publish.ResultPublisher;
import dev.winnow.support.Tasks;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * Publishes the staged rows of a fetch: in waves while files are read, and at the end of each
 * round. Partial results wait for the end, since each wave would merge them all again.
 */
public final class RowPublisher {
  private static final int FILES_A_PARTITION_AT_FIRST = 2;

  /** Keeping to two would have every update rewrite half of what the others wrote. */
  private static final int FILES_A_PARTITION = 12;

  private final Store store;
  private final Engine engine;
  private final Tasks tasks;
  private final Settings.Output output;
  private final WaveSchedule.Thresholds thresholds;
  private final Messages messages;
  private final boolean isFirstPull;

  public RowPublisher(
      Store store,
      Engine engine,
      Tasks tasks,
      Settings.Output output,
      WaveSchedule.Thresholds thresholds,
      Messages messages) {
    this.store = store;
    this.engine = engine;
    this.tasks = tasks;
    this.output = output;
    this.thresholds = thresholds;
    this.messages = messages;
    this.isFirstPull = store.state().files().isEmpty();
  }

  void publishWavesUntil(
      Future<?> scan, BoundQuery query, Supplier<SyncPlan> replan, ProgressTracker tracker) {
    var schedule = new WaveSchedule(thresholds);
    long published = store.state().totals().bytes();
    while (!Tasks.isDoneWithin(scan, thresholds.pollMillis())) {
      StagedBytes staged = store.stagedBytes();
      if (output.shard() == null
          && !query.query.isAggregated()
          && schedule.isDue(staged, published, tracker.progress())) {
        Change change = replan.get().change();
        if (!change.isEmpty()) {
          publish(query, change, FILES_A_PARTITION);
          published = store.state().totals().bytes();
        }
        schedule.heldBack(change.isEmpty() ? staged : StagedBytes.NONE);
      }
    }
  }

  /**
   * Once all is read, even an empty change is published: it writes the file of an empty result, and
   * applies {@code --types}.
   */
  void publishWhatIsReady(BoundQuery query, SyncPlan plan) {
    if (output.shard() == null && (plan.hasReadAll() || !plan.change().isEmpty())) {
      publish(query, plan.change(), isFirstPull ? FILES_A_PARTITION_AT_FIRST : FILES_A_PARTITION);
    }
  }

  private void publish(BoundQuery query, Change change, int filesAPartition) {
    Optional<Aggregation> aggregation = query.aggregation();
    if (aggregation.isPresent()) {
      new ResultPublisher(
              store,
              engine,
              tasks,
              new ResultPublisher.Target(
                  aggregation.get().partials(),
                  aggregation.get()::merge,
                  query.partitionBy(),
                  output.rowGroupSize()))
          .publish(change);
      return;
    }
    var target =
        new Publisher.Target(
            query.output(),
            query.partitionBy(),
            query::declaredOutput,
            query::isDeclared,
            query.query.textRules,
            output.rowGroupSize());
    var publisher = new Publisher(store, engine, tasks, target, messages);
    publisher.publish(change);
    publisher.compact(filesAPartition);
  }
}
