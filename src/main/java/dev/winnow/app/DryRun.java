package dev.winnow.app;

import dev.winnow.http.Traffic;
import dev.winnow.io.ScratchSpace;
import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.options.Settings;
import dev.winnow.query.BoundQuery;
import dev.winnow.relation.Relation;
import dev.winnow.relation.RelationWriter;
import dev.winnow.scan.Scanner;
import dev.winnow.scan.Split;
import dev.winnow.source.Catalog;
import dev.winnow.source.FileSamples;
import dev.winnow.source.FilteredCatalog;
import dev.winnow.store.Donor;
import dev.winnow.store.Holdings;
import dev.winnow.store.Outlook;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.RequestIdentity;
import dev.winnow.store.journal.Holding;
import dev.winnow.support.Disk;
import dev.winnow.sync.FileCounts;
import dev.winnow.sync.Planner;
import dev.winnow.sync.QueryTypes;
import dev.winnow.sync.ReuseFinder;
import dev.winnow.sync.Scope;
import dev.winnow.sync.SyncNotes;
import dev.winnow.sync.SyncPlan;
import dev.winnow.sync.SyncPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes the plan that {@code fetch} would follow, and estimates its cost by reading a few of its
 * files.
 */
public final class DryRun {
  /**
   * A tenth of the files, up to this many and this size, is enough to tell an order of magnitude.
   */
  private static final int MAX_FILES = 8;

  private static final long MAX_LISTED_BYTES = 500_000_000;

  /**
   * Its components are the fields of {@code --json}, and those of the API's {@code FetchEstimate}.
   */
  public record Report(
      Path out,
      long filesListed,
      long bytesListed,
      long filesToRead,
      long filesSampled,
      List<String> columnsRead,
      int columnsInFiles,
      String sql,
      long estimatedBytesTransferred,
      double estimatedSeconds,
      long estimatedRows,
      long estimatedBytesWritten,
      long freeBytes,
      long filesNew,
      long filesRevised,
      long filesWithdrawn,
      List<String> notes) {}

  /** What reading the sample took and gave. */
  private record Trial(
      List<Split> files, long bytesTransferred, double seconds, long rows, long bytesWritten) {}

  private final Components parts;
  private final Catalog catalog;
  private final ScratchSpace scratch;
  private final OutputFolder folder;

  private DryRun(Components parts) {
    this.parts = parts;
    this.catalog =
        parts.openCatalogForRange(
            Optional.of(Disk.resolved(parts.out())), FilteredCatalog.Use.ROWS);
    this.scratch = parts.newScratch();
    this.folder = OutputFolder.forWriting(parts.out(), OutputFolder.Kind.FETCH);
  }

  static Report run(Components parts) {
    return new DryRun(parts).run();
  }

  private Report run() {
    Settings settings = parts.settings;
    var request = parts.loadRequest(scratch);
    parts.loadHttpfsIfAsked();
    var scope = new Scope(catalog.partitioning(), settings.range());
    RequestIdentity identity = request.identity(catalog);
    Outlook outlook =
        settings.output().overwrite()
            ? Outlook.ofOverwriting(folder, identity, settings.range().storedForm())
            : Outlook.ofResuming(folder, identity, parts.shardName());
    Holdings held = outlook.holdings();
    var types = new QueryTypes(parts.tasks, request.query(), request.partitionBy(catalog), catalog);
    var finder = new ReuseFinder(request.query(), identity, types, catalog.partitioning());
    var planner = new Planner(catalog, scope, SyncPolicy.ofFetch(settings.output()));
    SyncPlan first = planner.plan(types.stateOf(held));

    Scanner scanner = parts.scanner(catalog, scratch);
    var preview = new Preview(parts, scanner, scratch, types, Scanner.Limit.NONE);
    held.sampled()
        .filter(known -> !held.files().isEmpty())
        .ifPresent(known -> preview.continueFrom(known, first, held.files()));
    Trial trial =
        trial(preview, sampleOf(first.toRead().isEmpty() ? first.files() : first.toRead()));
    new LostZeros(parts, catalog, scanner, scratch)
        .requireNone(preview.query(), first.sourceFiles());
    // The sample may have shown that the types must change, and with them what has to be read.
    SyncPlan plan =
        planner.plan(
            types.stateOf(
                new Holdings(
                    held.files(), Optional.of(preview.sampled()), held.partialPartitions())));

    outlook
        .refusal()
        .map(refusal -> Pull.withCost(refusal, identity, folder, finder))
        .or(() -> plan.withdrawals().refusal(folder.data()))
        .ifPresent(refusal ->
            parts.notes.notice("the pull would stop with exit 5: " + refusal.getMessage()));
    SyncNotes.ofPlan(plan, scope).forEach(parts.notes::notice);
    if (!preview.hasRows() && !trial.files().isEmpty()) {
      parts.notes.notice("no row of the sample matches.");
      new EmptyResultHints(parts, catalog, scanner, scratch)
          .showCommonest(preview.query(), trial.files());
    }
    return reportOf(
        plan,
        scope,
        preview.query(),
        trial,
        settings.output().overwrite()
            ? transferWithReuse(plan, trial, finder, preview, scanner)
            : transferOf(plan.toRead(), trial));
  }

  /** Of the files that are read. {@code reused} are those whose rows the folder holds. */
  private record Transfer(long files, double bytes, double seconds, Set<FileId> reused) {
    Transfer plus(Transfer other) {
      return new Transfer(
          files + other.files, bytes + other.bytes, seconds + other.seconds, reused);
    }

    Transfer reusing(Set<FileId> held) {
      return new Transfer(files, bytes, seconds, held);
    }
  }

  private Transfer transferOf(List<Split> splits, Trial trial) {
    double scale = scaleOf(splits, trial);
    return new Transfer(
        splits.size(),
        scale * (double) trial.bytesTransferred(),
        secondsOf(scale, trial.seconds()),
        Set.of());
  }

  private static double scaleOf(List<Split> splits, Trial trial) {
    return (double) sizeOf(splits) / (double) Math.max(1, sizeOf(trial.files()));
  }

  /** Less what {@code --overwrite} takes from the folder. */
  private Transfer transferWithReuse(
      SyncPlan plan, Trial trial, ReuseFinder finder, Preview preview, Scanner scanner) {
    for (Donor donor : plan.toRead().isEmpty() ? List.<Donor>of() : Donor.in(folder)) {
      ReuseFinder.Finding finding = finder.find(donor, plan, Optional.empty(), preview::sampled);
      if (finding instanceof ReuseFinder.Offer offer) {
        parts.notes.notice(finder.costOf(offer, plan.toRead().size()) + ".");
        Set<FileId> held = offer.holdings().stream().map(Holding::file).collect(Collectors.toSet());
        List<Split> reused =
            plan.toRead().stream().filter(split -> held.contains(split.id())).toList();
        Transfer rest =
            transferOf(
                plan.toRead().stream().filter(split -> !held.contains(split.id())).toList(), trial);
        return offer
            .derivation()
            .furtherQuery()
            .map(further ->
                trial(
                    Preview.of(parts, catalog, scanner, scratch, further, Scanner.Limit.NONE),
                    sampleOf(reused)))
            .map(further -> rest.plus(transferOf(reused, further)))
            .orElse(rest)
            .reusing(held);
      } else if (donor.folder().equals(folder)) {
        parts.notes.notice(
            "nothing would be taken from the folder, since "
                + ((ReuseFinder.Nothing) finding).reason()
                + ".");
      }
    }
    return transferOf(plan.toRead(), trial);
  }

  private static List<Split> sampleOf(List<Split> splits) {
    long meanSize = Math.max(1, sizeOf(splits) / Math.max(1, splits.size()));
    long count = Math.min(Math.min(MAX_FILES, splits.size() / 10), MAX_LISTED_BYTES / meanSize);
    return FileSamples.spread(splits, Split::id, (int) Math.max(1, count));
  }

  private Trial trial(Preview preview, List<Split> sample) {
    // A pull's first footers are read generously, and the thousands after them are not.
    sample.stream().limit(1).forEach(split -> preview.learnFooterSize(split.file()));
    Traffic traffic = parts.http().traffic();
    long bytesBefore = traffic.bytes();
    double started = parts.seconds();
    Relation rows = preview.rowsOf(sample);
    double seconds = parts.seconds() - started;
    Path written = scratch.newFile();
    long count =
        RelationWriter.parquet(
            parts.engine(), rows, written, parts.settings.output().rowGroupSize());
    return new Trial(sample, traffic.bytes() - bytesBefore, seconds, count, Disk.size(written));
  }

  private Report reportOf(
      SyncPlan plan, Scope scope, BoundQuery query, Trial trial, Transfer transfer) {
    double scale = scaleOf(plan.toRead(), trial);
    boolean trims =
        query.trimsDatesOf(query.sampled())
            && plan.files().stream().anyMatch(split -> !split.dates().isAll());
    Dates dates = trims ? scope.dates() : Dates.ALL;
    Map<FileId, SyncPlan.Arrival> arrivals = new HashMap<>(plan.arrivals());
    arrivals.keySet().removeAll(transfer.reused());
    FileCounts counts = FileCounts.of(arrivals, plan.withdrawals().files());
    return new Report(
        parts.out(),
        plan.files().size(),
        sizeOf(plan.files()),
        transfer.files(),
        trial.files().size(),
        query.columnsRead(dates),
        query.sampled().size(),
        query.sql(dates),
        Math.round(transfer.bytes()),
        transfer.seconds(),
        Math.round(scale * (double) trial.rows()),
        Math.round(scale * (double) trial.bytesWritten()),
        freeBytesAt(folder.data()),
        counts.added(),
        counts.revised(),
        counts.withdrawn(),
        parts.notes.all());
  }

  /** Waits for replies overlap when many files are in flight, and transfers do not. */
  private double secondsOf(double scale, double sampleSeconds) {
    Traffic traffic = parts.http().traffic();
    if (traffic.bytes() == 0) {
      return scale * sampleSeconds;
    }
    double waiting = traffic.waitSeconds() / parts.settings.resources().http().maxConnections();
    return scale == 0 ? 0 : sampleSeconds + scale * Math.max(waiting, traffic.busySeconds());
  }

  private static long sizeOf(List<Split> splits) {
    return splits.stream().mapToLong(split -> split.file().size()).sum();
  }

  private static long freeBytesAt(Path path) {
    return Files.exists(path) ? path.toFile().getUsableSpace() : freeBytesAt(Disk.parent(path));
  }
}
