package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.scan.Split;
import dev.winnow.source.SourceFile;
import dev.winnow.support.FileFailure;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Carries plans out: as filtered rows for {@code fetch}, and as whole files for {@code download}.
 */
public interface Ingester {
  /** The folder as it is now. */
  SyncState state();

  /** Throws if this ingester may not carry the plan out. */
  default void check(SyncPlan plan) {}

  Round newRound();

  /** The reading of one plan's files, and the publishing on the way. */
  interface Round {
    /**
     * Starts on a page of the listing before the plan is known. Only a folder that holds nothing
     * does so.
     */
    default void readAhead(List<SourceFile> page, List<Split> due, boolean hasBothEnds) {}

    /**
     * Reads what the plan lacks, and publishes what is ready. It may stop short if the plan turns
     * out to be wrong.
     *
     * @param replan gives the plan for the state as it is then
     * @return the files that could not be read
     */
    Map<FileId, FileFailure> run(SyncPlan plan, Supplier<SyncPlan> replan);

    /** Returns once nothing is in flight. */
    default void abort(RuntimeException reason) {}
  }
}
