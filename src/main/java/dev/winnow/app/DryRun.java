package dev.winnow.app;

import dev.winnow.FetchEstimate;
import dev.winnow.http.Traffic;
import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.options.Settings;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.Pushdown;
import dev.winnow.relation.Relation;
import dev.winnow.relation.RelationWriter;
import dev.winnow.scan.ScanPipeline;
import dev.winnow.source.FileSamples;
import dev.winnow.source.SourceFile;
import dev.winnow.store.OutputFolder;
import dev.winnow.store.PulledFolder;
import dev.winnow.store.journal.IngestedFile.Holding;
import dev.winnow.support.Disk;
import dev.winnow.sync.Currency;
import dev.winnow.sync.Scope;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Tells what a pull would do, by really reading a few of its files and scaling up. */
public final class DryRun {
  /**
   * A tenth of the files, up to this many and this size, is enough to tell an order of magnitude.
   */
  private static final int MAX_FILES = 8;

  private static final long MAX_LISTED_BYTES = 500_000_000;

  private DryRun() {}

  public static FetchEstimate estimate(Session session) {
    Settings settings = session.settings();
    session.catalog().prefetch(Scope.likelySelection(settings.range()));
    var preview = new Preview(session, settings.rows(), null, ScanPipeline.Extent.ALL);
    session.loadHttpfsIfAsked();
    List<SourceFile> listing =
        session.catalog().list(preview.scope().selection(), (files, hasBothEnds) -> {});
    long meanSize = Math.max(1, SourceFile.sizeOf(listing) / Math.max(1, listing.size()));
    int count =
        (int)
            Math.max(
                1, Math.min(Math.min(MAX_FILES, listing.size() / 10), MAX_LISTED_BYTES / meanSize));
    List<SourceFile> sample = FileSamples.spread(listing, count);

    // A pull's first footers are read generously, and the thousands after them are not.
    var peek =
        new Preview(session, Settings.Rows.of("*"), List.of(), new ScanPipeline.Extent(1, 1));
    sample.stream().limit(1).forEach(peek::footerOf);
    Traffic traffic = session.http().traffic();
    long bytesBefore = traffic.bytes();
    double started = session.seconds();
    Relation rows = preview.rowsOf(sample);
    double seconds = session.seconds() - started;
    Path written = session.newScratchFile();
    RelationWriter.parquet(session.engine(), rows, written, settings.output().rowGroupSize());

    BoundQuery plan = preview.plan();
    OutputFolder folder = OutputFolder.at(settings.output().folder());
    List<SourceFile> due = dueOf(listing, preview, folder, settings.output());
    double scale =
        (double) SourceFile.sizeOf(due) / (double) Math.max(1, SourceFile.sizeOf(sample));
    Dates trimmed =
        listing.stream()
                    .map(file -> file.id().key())
                    .distinct()
                    .allMatch(key -> preview.scope().wantedOf(key).isAll())
                || !plan.trimsDates()
            ? Dates.ALL
            : preview.scope().dates();
    return new FetchEstimate(
        settings.output().folder(),
        listing.size(),
        SourceFile.sizeOf(listing),
        due.size(),
        sample.size(),
        new Pushdown(plan, plan.sampled(), trimmed)
            .neededColumns().stream().map(column -> plan.sampled().get(column).name()).toList(),
        plan.sampled().size(),
        plan.sql(trimmed),
        Math.round(scale * (double) (traffic.bytes() - bytesBefore)),
        secondsOf(scale, seconds, traffic, settings),
        Math.round(scale * (double) preview.rowCount()),
        Math.round(scale * (double) Disk.size(written)),
        freeBytesAt(folder.data()));
  }

  /** Waits for replies overlap when many files are in flight, and transfers do not. */
  private static double secondsOf(
      double scale, double sampleSeconds, Traffic traffic, Settings settings) {
    if (traffic.bytes() == 0) {
      return scale * sampleSeconds;
    }
    double waiting = traffic.waitSeconds() / settings.resources().http().maxConnections();
    return scale == 0 ? 0 : sampleSeconds + scale * Math.max(waiting, traffic.busySeconds());
  }

  private static List<SourceFile> dueOf(
      List<SourceFile> listing, Preview preview, OutputFolder folder, Settings.Output output) {
    List<Holding> held =
        folder.holdsPull() && !output.overwrite()
            ? new PulledFolder(folder).holdingsFor(preview.queries().identity())
            : List.of();
    Set<FileId> current =
        new Currency(preview.plan(), preview.freshScope().keeping(held)).currentAmong(held);
    List<SourceFile> chosen =
        output.sample() > 0 ? FileSamples.spread(listing, output.sample()) : listing;
    return chosen.stream()
        .filter(
            file ->
                !current.contains(file.id())
                    && (output.shard() == null || output.shard().takes(file.id())))
        .toList();
  }

  private static long freeBytesAt(Path path) {
    return Files.exists(path) ? path.toFile().getUsableSpace() : freeBytesAt(Disk.parent(path));
  }
}
