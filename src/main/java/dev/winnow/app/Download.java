package dev.winnow.app;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.winnow.io.CostModel;
import dev.winnow.io.ScratchBudget;
import dev.winnow.model.ByteSource;
import dev.winnow.model.FileId;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.scan.ProgressTracker;
import dev.winnow.source.SourceFile;
import dev.winnow.store.DownloadFolder;
import dev.winnow.store.DownloadFolder.Presence;
import dev.winnow.store.OutputFolder;
import dev.winnow.support.Disk;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.PathNames;
import dev.winnow.support.Words;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Saves whole source files, untouched, in a folder for each partition. */
public final class Download {
  /** A large file's progress is made durable this often. */
  private static final long ROUND_BYTES = 256 << 20;

  /** Bounds the work that an interruption loses; large files are split, so this fills any link. */
  private static final long BYTES_IN_FLIGHT = 256 << 20;

  private static final int MAX_LISTINGS = 3;

  public record Result(
      Path out,
      long filesListed,
      long filesRead,
      long bytesListed,
      long bytesTransferred,
      long requests,
      double seconds) {}

  private record Placed(SourceFile file, String place, int priority) {}

  private final Session session;
  private final DownloadFolder folder;
  private final ProgressTracker tracker;
  private final ScratchBudget budget;

  private Download(Session session) {
    this.session = session;
    session.catalog();
    session.claimOutput();
    this.folder = new DownloadFolder(OutputFolder.at(session.settings().output().folder()));
    session.atClose(folder::close);
    this.tracker = new ProgressTracker(session).reporting();
    this.budget =
        new ScratchBudget(
            Math.min(BYTES_IN_FLIGHT, session.settings().resources().http().maxBytes() / 4));
    budget.enforce();
  }

  public static Result run(Session session) {
    return new Download(session).run();
  }

  private Result run() {
    for (int listings = 1; ; listings++) {
      List<SourceFile> listing = new Inspect(session).files();
      int connections = session.settings().resources().http().maxConnections();
      List<FileFailure> failures =
          session.tasks().map(dueOf(listing), connections + connections / 2, this::save).stream()
              .flatMap(Optional::stream)
              .toList();
      if (failures.isEmpty()) {
        tracker.report();
        return new Result(
            session.settings().output().folder(),
            listing.size(),
            tracker.progress().filesRead(),
            SourceFile.sizeOf(listing),
            tracker.progress().bytesTransferred(),
            session.http().traffic().requests(),
            session.seconds());
      } else if (listings == MAX_LISTINGS || failures.stream().noneMatch(FileFailure::isChange)) {
        throw Failures.ofFiles(failures);
      }
    }
  }

  private List<Placed> dueOf(List<SourceFile> listing) {
    tracker.startPass();
    Set<String> taken = new HashSet<>();
    List<Placed> due = new ArrayList<>();
    int found = 0;
    for (SourceFile file : listing) {
      String place = placeOf(file.id(), taken);
      Presence presence = folder.presenceOf(file.id(), place);
      found += presence == Presence.FOUND ? 1 : 0;
      if (presence == Presence.DUE) {
        due.add(new Placed(file, place, due.size()));
        tracker.due(file);
      }
    }
    if (found > 0) {
      session.notice(
          "left alone "
              + Words.count(found, "file")
              + " of the listed name and size that winnow did not write.");
    }
    return due;
  }

  /** Names repeat, and some disks ignore case; a second file of one name gets a number. */
  private String placeOf(FileId file, Set<String> taken) {
    String partition = file.key() == null ? "" : PathNames.safe(file.key()) + "/";
    String name = PathNames.safe(session.catalog().fileNameOf(file));
    String place = partition + name;
    for (int copy = 2; !taken.add(place.toLowerCase(Locale.ROOT)); copy++) {
      place = partition + name.replaceFirst("\\.|$", "~" + copy + "$0");
    }
    return place;
  }

  private Optional<FileFailure> save(Placed placed) {
    FileId id = placed.file().id();
    ScratchBudget.Share share = budget.new Share();
    try {
      share.growTo(Math.min(ROUND_BYTES / 2, placed.file().size()));
      Disk.run(() -> transfer(placed));
      folder.publish(id, placed.place());
      tracker.read(List.of(placed.file()), 0);
      return Optional.empty();
    } catch (FileFailure failure) {
      if (failure.isChange()) {
        folder.discard(id);
      }
      return Optional.of(failure.in(id));
    } finally {
      share.resize(0);
    }
  }

  private void transfer(Placed placed) throws IOException {
    FileId id = placed.file().id();
    ByteSource source = placed.file().bytes().get();
    long done = folder.progressOf(id);
    try (FileChannel partial = FileChannel.open(folder.partialOf(id), CREATE, SPARSE, WRITE)) {
      partial.truncate(done);
      long size = id.size() == FileId.UNKNOWN_SIZE ? 1 : id.size();
      while (done < size) {
        Spans round = Spans.of(new Span(done, Math.min(size, done + ROUND_BYTES)));
        List<Span> requests = new CostModel(0).requests(round, Spans.NONE);
        Spans written =
            source.read(
                requests,
                placed.priority(),
                (offset, bytes) -> Disk.writeFully(partial, bytes, offset));
        partial.force(false);
        done = id.size() == FileId.UNKNOWN_SIZE ? size : written.reachFrom(done);
        if (done < size) {
          folder.noteProgress(id, done);
        }
      }
    }
  }
}
