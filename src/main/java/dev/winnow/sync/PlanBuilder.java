package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.Spans;
import dev.winnow.options.Settings;
import dev.winnow.scan.Split;
import dev.winnow.source.FileSamples;
import dev.winnow.source.SourceFile;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.PartialPartition;
import dev.winnow.store.publish.Change;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Works out one {@link SyncPlan}. */
final class PlanBuilder {
  /**
   * What a listed partition needs.
   *
   * @param unread its files that have not been read as they are wanted
   * @param ready its staged files that have
   * @param stale its published files that these replace
   */
  private record Work(
      Partition partition, List<Split> unread, List<Holding> ready, List<Holding> stale) {}

  private final SyncState state;
  private final Scope scope;
  private final SyncPolicy policy;
  private final Coverage coverage;
  private final WithdrawalRule rule;
  private final boolean anotherList;
  private final Map<String, PartialPartition> partial;

  private final List<Holding> listedAgain = new ArrayList<>();
  private final List<Split> files = new ArrayList<>();
  private final List<Split> askedFiles = new ArrayList<>();
  private final Map<FileId, SyncPlan.Arrival> arrivals = new HashMap<>();

  /** Held files that can be forgotten at once, since the output has none of their rows. */
  private final List<Holding> obsolete = new ArrayList<>();

  PlanBuilder(SyncState state, Listing listing, Scope scope, SyncPolicy policy) {
    this.state = state;
    this.partial = new TreeMap<>(state.partialPartitions());
    this.scope = scope;
    this.policy = policy;
    this.coverage = Coverage.of(state, listing, scope, policy);
    this.rule = new WithdrawalRule(policy.withdrawn(), listing.handPicked());
    this.anotherList = listing.handPicked() && sharesNoFile(listing);
  }

  private boolean sharesNoFile(Listing listing) {
    Set<String> names =
        listing.asked().stream().map(file -> file.id().name()).collect(Collectors.toSet());
    return state.holdings().stream()
        .noneMatch(holding -> !holding.isStaged() && names.contains(holding.file().name()));
  }

  SyncPlan build() {
    if (!coverage.toList().isEmpty()) {
      return SyncPlan.toList(coverage.toList());
    }
    coverage.untouched().forEach(this::forgetDeleted);
    Map<Partition, List<Holding>> stayingFiles = new LinkedHashMap<>();
    Map<Partition, List<Holding>> leavingFiles = new LinkedHashMap<>();
    for (Partition partition : coverage.gone()) {
      partition.held.stream().filter(Holding::isStaged).forEach(obsolete::add);
      WithdrawalRule.Fate fate = rule.ofGonePartition(partition);
      stayingFiles.put(partition, fate.staying());
      leavingFiles.put(partition, fate.leaving());
    }
    var going = new GoneFiles(leavingFiles, scope);
    return planOf(workOnListed(new GoneFiles(stayingFiles, scope), going), going);
  }

  /**
   * Of downloads that the user has deleted, outside the range. They must not pass for new files
   * later.
   */
  private void forgetDeleted(Partition partition) {
    List<Holding> deleted =
        partition.held.stream()
            .filter(holding -> holding.state() == Holding.State.NEEDS_REREAD && !holding.hasRows())
            .toList();
    obsolete.addAll(deleted);
    if (!deleted.isEmpty() && deleted.size() < partition.held.size()) {
      partial.putIfAbsent(
          partition.name,
          PartialPartition.of(partition.published().stream().map(Holding::file).toList()));
    }
  }

  private List<Work> workOnListed(GoneFiles staying, GoneFiles going) {
    Map<List<String>, Partition> copies = new HashMap<>();
    staying
        .partitions()
        .forEach(gone -> gone.fingerprint().ifPresent(print -> copies.put(print, gone)));
    List<Work> work = new ArrayList<>();
    for (Partition partition : coverage.listed()) {
      Partition original =
          copies.isEmpty() || !partition.isNew()
              ? null
              : partition.fingerprint().map(copies::get).orElse(null);
      List<Partition> blocking = staying.sharingDaysWith(partition);
      Dates wanted =
          original != null
              ? Dates.NONE
              : wantedDays(partition, going.replacedBy(partition), staying.extentOf(blocking));
      if (!wanted.isEmpty()) {
        work.add(workOn(partition, wanted, blocking));
      } else if (coverage.asked().contains(partition)) {
        rule.leaveOut(partition, original != null ? original : blocking.get(0));
      }
    }
    return work;
  }

  /**
   * A file that is read again, or takes another's place, must also give the days pulled before, but
   * not those that kept rows stand for.
   */
  private Dates wantedDays(Partition partition, Dates replaced, Dates kept) {
    Dates asked = coverage.asked().contains(partition) ? scope.dates() : Dates.NONE;
    Dates pulled =
        Dates.unionOf(partition.published().stream().map(holding -> holding.source().dates()));
    return scope.trim(partition.key, asked.union(pulled).union(replaced).minus(kept));
  }

  private Work workOn(Partition partition, Dates wanted, List<Partition> blocking) {
    Partition.Difference difference = partition.difference();
    WithdrawalRule.Fate fate =
        rule.ofLostFiles(partition, difference, state.partialPartitions().get(partition.name));
    difference.revised().forEach(file -> arrivals.put(file, SyncPlan.Arrival.REVISED));
    difference
        .gained()
        .forEach(file ->
            arrivals.put(
                file, fate.isRevision() ? SyncPlan.Arrival.REVISED : SyncPlan.Arrival.NEW));

    var work =
        new Work(
            partition,
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(difference.superseded()));
    work.stale().addAll(fate.leaving());
    Set<FileId> listed = Set.copyOf(partition.listedIds());
    Map<FileId, Holding> current = new HashMap<>();
    // Published files come first, so that a second reading of one is the one that is dropped.
    for (Holding holding :
        partition.held.stream().sorted(Comparator.comparing(Holding::isStaged)).toList()) {
      boolean isListed = listed.contains(holding.file());
      if (isListed && holding.kept()) {
        listedAgain.add(holding);
      }
      if (isListed
          && isCurrent(holding, wanted)
          && current.putIfAbsent(holding.file(), holding) == null) {
        if (holding.isStaged()) {
          work.ready().add(holding);
        }
      } else if (holding.isStaged() || isListed) {
        (holding.isStaged() ? obsolete : work.stale()).add(holding);
      }
    }
    for (SourceFile file : partition.listed) {
      var split = new Split(file, wanted);
      files.add(split);
      if (coverage.asked().contains(partition)) {
        askedFiles.add(split);
      }
      if (!current.containsKey(file.id())) {
        work.unread().add(split);
      }
    }
    boolean untrimmed = current.values().stream().anyMatch(holding -> holding.source().untrimmed());
    for (Partition kept : blocking) {
      // With --date-column, the kept days say nothing of the rows in the rest of a larger
      // partition.
      if (untrimmed || (!scope.usesPartitionDates() && !kept.days.contains(partition.days))) {
        rule.cannotKeep(kept, partition.toString());
      }
    }
    return work;
  }

  private boolean isCurrent(Holding holding, Dates wanted) {
    IngestedFile source = holding.source();
    return holding.state() != Holding.State.NEEDS_REREAD
        && source.signature().equals(state.signature())
        && (source.untrimmed() || source.dates().equals(wanted));
  }

  private SyncPlan planOf(List<Work> work, GoneFiles going) {
    Predicate<Split> isMine = shareOfThisRun();
    Map<Boolean, List<Split>> unread =
        work.stream()
            .flatMap(each -> each.unread().stream())
            .collect(Collectors.partitioningBy(isMine));
    List<Split> toRead = unread.getOrDefault(true, List.of());

    List<Holding> leaving = new ArrayList<>(obsolete);
    work.forEach(each -> leaving.addAll(each.stale()));
    leaving.addAll(going.files());
    Set<FileId> arriving =
        toRead.stream().map(Split::id).collect(Collectors.toCollection(HashSet::new));
    boolean publishes = policy.shard() == null;
    if (publishes) {
      work.forEach(each -> each.ready().forEach(holding -> arriving.add(holding.file())));
    }
    arrivals.keySet().retainAll(arriving);
    return new SyncPlan(
        Dates.NONE,
        files,
        toRead,
        unread.getOrDefault(false, List.of()),
        publishes ? changeOf(work, going) : new Change(Spans.NONE, Spans.NONE, Map.of()),
        leaving,
        publishes ? toKeep() : Optional.empty(),
        arrivals,
        rule.withdrawals(anotherList));
  }

  /** A kept file that is listed again is like any other. */
  private Optional<Spans> toKeep() {
    Spans before = Holding.idsOf(state.holdings().stream().filter(Holding::kept).toList());
    return Optional.of(
            before.minus(Holding.idsOf(listedAgain)).union(Holding.idsOf(rule.newlyKept())))
        .filter(after -> !after.equals(before));
  }

  private Predicate<Split> shareOfThisRun() {
    Settings.Shard shard = policy.shard();
    Set<FileId> sampled =
        policy.sample() == 0
            ? null
            : FileSamples.spread(askedFiles, Split::id, policy.sample()).stream()
                .map(Split::id)
                .collect(Collectors.toSet());
    return split ->
        (sampled == null || sampled.contains(split.id()))
            && (shard == null || shard.takes(split.id()));
  }

  /** Rows leave only together with all that may replace them. */
  private Change changeOf(List<Work> work, GoneFiles going) {
    Predicate<Work> replacesAGonePartition = each -> !going.replacedBy(each.partition()).isEmpty();
    boolean goneMustWait =
        work.stream()
            .anyMatch(each -> !each.unread().isEmpty() && replacesAGonePartition.test(each));

    List<Holding> incoming = new ArrayList<>();
    List<Holding> outgoing = new ArrayList<>(obsolete);

    if (!goneMustWait) {
      outgoing.addAll(going.files());
      going.partitions().forEach(gone -> partial.remove(gone.name));
    }
    for (Work each : work) {
      boolean waits =
          (!each.unread().isEmpty() && !each.stale().isEmpty())
              || (goneMustWait && replacesAGonePartition.test(each));
      if (!waits) {
        incoming.addAll(each.ready());
        outgoing.addAll(each.stale());
        if (each.unread().isEmpty()) {
          partial.remove(each.partition().name);
        } else if (!each.ready().isEmpty()) {
          partial.put(each.partition().name, PartialPartition.of(each.partition().listedIds()));
        }
      }
    }
    return new Change(Holding.idsOf(incoming), Holding.idsOf(outgoing), partial);
  }
}
