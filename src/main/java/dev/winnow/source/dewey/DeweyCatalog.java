package dev.winnow.source.dewey;

import dev.winnow.app.Listener;
import dev.winnow.http.Http;
import dev.winnow.model.Dates;
import dev.winnow.model.Description;
import dev.winnow.model.FileId;
import dev.winnow.model.Messages;
import dev.winnow.model.Partitioning;
import dev.winnow.source.Catalog;
import dev.winnow.source.Selection;
import dev.winnow.source.SourceFile;
import dev.winnow.source.SourceProvider;
import dev.winnow.source.dewey.DeweyApi.Bounds;
import dev.winnow.source.dewey.DeweyApi.Reply;
import dev.winnow.support.Failure;
import dev.winnow.support.Failure.Category;
import dev.winnow.support.Failures;
import dev.winnow.support.Tasks;
import dev.winnow.support.Words;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Dewey dataset: lists it, and proves that the listing is whole. */
public class DeweyCatalog implements Catalog {
  private static final int PAGES_AT_ONCE = 4;

  /** Listings in a row that find no further file, before winnow gives up. */
  private static final int MAX_LISTINGS_WITHOUT_PROGRESS = 4;

  private static final int MAX_LISTINGS = 40;

  private record PrefetchedPage(Bounds bounds, Future<Reply> firstPage) {}

  private final DatasetAddress address;
  private final Tasks tasks;
  private final Messages messages;
  private final DeweyApi api;
  private final DeweyLinks links;
  private final Future<Partitioning> partitioning;
  private final AtomicBoolean listedBefore = new AtomicBoolean();
  private volatile Future<Description> description;
  private final AtomicReference<@Nullable PrefetchedPage> prefetched = new AtomicReference<>();

  public DeweyCatalog(
      DatasetAddress address, @Nullable String apiKey, SourceProvider.Context context) {
    Http http = context.http().get();
    this.address = address;
    this.tasks = context.tasks();
    this.messages = context.messages();
    this.api = new DeweyApi(http, address, apiKey, context.clock());
    this.links = new DeweyLinks(api, http, context.clock());
    this.partitioning = tasks.call(api::metadata);
    this.description = tasks.call(api::describe);
  }

  @Override
  public String identity() {
    return address.id();
  }

  /** Saves a round trip: these bounds will do unless the range cuts into a longer partition. */
  @Override
  public void prefetch(Selection selection) {
    Bounds bounds = boundsOf(selection, selection.dates().widenedByADay());
    prefetched.set(new PrefetchedPage(bounds, tasks.call(() -> api.files(bounds, 1))));
  }

  @Override
  public Partitioning partitioning() {
    return Tasks.await(partitioning);
  }

  /** A pull does not depend on the description, so it goes on without one. */
  @Override
  public Description description() {
    try {
      return Tasks.await(description);
    } catch (Failure e) {
      if (e.category() == Category.CANCELLED) {
        throw e;
      }
      messages.notice("the dataset's name and citation are not available: " + e.getMessage());
      return Description.NONE;
    }
  }

  @Override
  public Page firstPage(Selection selection) {
    Reply reply = api.files(neededBounds(selection), 1);
    List<SourceFile> files = selected(links.accept(reply), selection);
    while (files.isEmpty() && reply.page() < reply.totalPages()) {
      reply = api.files(reply.bounds(), reply.page() + 1);
      files = selected(links.accept(reply), selection);
    }
    if (reply.totalPages() <= 1) {
      return Page.of(files);
    }
    long size = reply.totalSize();
    return new Page(
        files, reply.totalFiles(), size < 0 ? OptionalLong.empty() : OptionalLong.of(size));
  }

  /**
   * The order of a listing is not promised, so a file can slip from a page not yet read to one
   * already read. Listings with the same totals are pooled until they hold every file.
   */
  @Override
  public List<SourceFile> list(Selection selection, List<FileId> held, Listener listener) {
    if (listedBefore.getAndSet(true)) {
      // Files that changed since the last listing may belong to a new version.
      description = tasks.call(api::describe);
    }
    var listing = new Listing(selection, listener);
    Reply first = startListing(neededBounds(selection));
    for (int round = 1, withoutProgress = 0; ; round++) {
      int before = listing.pool.size();
      if (listing.readAllPages(first)) {
        return selected(List.copyOf(listing.pool.values()), selection);
      }
      withoutProgress = listing.pool.size() > before ? 0 : withoutProgress + 1;
      if (withoutProgress == MAX_LISTINGS_WITHOUT_PROGRESS || round == MAX_LISTINGS) {
        throw Failures.incomplete(
            "the listing never added up to its total of %s, so the dataset is probably being"
                    .formatted(Words.count(first.totalFiles(), "file"))
                + " updated. Nothing was removed: run the same command again later.");
      }
      messages.detail("the listing shifted between pages; listing again");
      first = api.files(first.bounds(), 1);
    }
  }

  private final class Listing {
    final Map<FileId, SourceFile> pool = new LinkedHashMap<>();
    private final Set<FileId> announced = new HashSet<>();
    private final Selection selection;
    private final Listener listener;
    private @Nullable Reply totals;
    private boolean hasBothEnds;
    private boolean totalsAgree;
    private long repeats;
    private long entries;
    private long entryBytes;
    private Map<Integer, List<FileId>> idsByPage = new HashMap<>();

    Listing(Selection selection, Listener listener) {
      this.selection = selection;
      this.listener = listener;
    }

    /** Returns whether the pool now holds exactly the files of the listing. */
    boolean readAllPages(Reply first) {
      if (totals == null || !totals.hasSameTotalsAs(first)) {
        pool.clear();
      }
      totals = first;
      totalsAgree = true;
      repeats = 0;
      entries = 0;
      entryBytes = 0;
      Map<Integer, List<FileId>> earlierPages = idsByPage;
      idsByPage = new HashMap<>();
      // The last page comes second, since the columns' types are sampled from both ends.
      List<Integer> pages =
          new ArrayList<>(IntStream.range(2, first.totalPages()).boxed().toList());
      if (first.totalPages() > 1) {
        pages.add(0, first.totalPages());
      }
      Future<?> others;
      synchronized (this) {
        others =
            tasks.run(() ->
                tasks.forEach(
                    pages, PAGES_AT_ONCE, page -> take(api.files(first.bounds(), page), first)));
        take(first, first);
      }
      Tasks.await(others);
      if (!totalsAgree || pool.size() + repeats > first.totalFiles()) {
        pool.clear();
        return false;
      }
      // A file on two pages is counted twice too, if the pages stay as they are and their sizes add
      // up.
      return pool.size() + repeats == first.totalFiles()
          || (idsByPage.equals(earlierPages)
              && entries == first.totalFiles()
              && entryBytes == first.totalSize());
    }

    private synchronized void take(Reply reply, Reply first) {
      totalsAgree &= reply.hasSameTotalsAs(first);
      hasBothEnds |= reply.page() >= first.totalPages();
      List<SourceFile> files = links.accept(reply);
      // Within one page a repeat cannot come from a shift: the service counts that file twice.
      repeats += files.size() - files.stream().map(SourceFile::id).distinct().count();
      files.forEach(file -> pool.put(file.id(), file));
      entries += files.size();
      entryBytes += SourceFile.sizeOf(files);
      idsByPage.put(reply.page(), files.stream().map(SourceFile::id).toList());
      List<SourceFile> fresh = new ArrayList<>(selected(files, selection));
      fresh.removeIf(file -> !announced.add(file.id()));
      listener.listed(fresh, hasBothEnds);
    }
  }

  private Reply startListing(Bounds needed) {
    PrefetchedPage early = prefetched.getAndSet(null);
    boolean wideEnough =
        early != null
            && (early.bounds().equals(needed)
                || (partitioning().isByDate() && covers(early.bounds(), needed)));
    return early != null && wideEnough ? Tasks.await(early.firstPage()) : api.files(needed, 1);
  }

  private static boolean covers(Bounds wide, Bounds narrow) {
    return (wide.after() == null
            || (narrow.after() != null && wide.after().compareTo(narrow.after()) <= 0))
        && (wide.before() == null
            || (narrow.before() != null && wide.before().compareTo(narrow.before()) >= 0));
  }

  /** Bounds may compare as text, where 2024-01 sorts before 2024-01-01: hence the margin. */
  private Bounds neededBounds(Selection selection) {
    Partitioning partitioning = partitioning();
    Dates dates = partitioning.isByDate() ? selection.dates() : Dates.ALL;
    if (dates.isAll() || partitioning.hasPlainDayKeys()) {
      return boundsOf(selection, dates);
    }
    Dates periods =
        dates
            .union(partitioning.periodOf(dates.first()))
            .union(partitioning.periodOf(dates.last()));
    return boundsOf(selection, periods.widenedByADay());
  }

  private static Bounds boundsOf(Selection selection, Dates dates) {
    return selection.hasKeyBounds()
        ? new Bounds(selection.firstKey(), selection.lastKey())
        : new Bounds(bound(dates.first(), Dates.FIRST), bound(dates.last(), Dates.LAST));
  }

  private static @Nullable String bound(LocalDate day, LocalDate open) {
    return day.equals(open) ? null : day.toString();
  }

  private List<SourceFile> selected(List<SourceFile> files, Selection selection) {
    Partitioning partitioning = partitioning();
    return files.stream()
        .filter(file -> selection.includes(partitioning, file.id().key()))
        .toList();
  }
}
