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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Works out one {@link SyncPlan}. */
final class PlanBuilder {
  /** A gone partition, and those of its files that this is about. */
  private record Gone(Partition partition, List<Holding> files) {}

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
  private final List<Gone> staying = new ArrayList<>();
  private final List<Gone> going = new ArrayList<>();
  private final List<Holding> listedAgain = new ArrayList<>();
  private final List<Split> files = new ArrayList<>();
  private final List<Split> askedFiles = new ArrayList<>();
  private final Map<FileId, SyncPlan.Arrival> arrivals = new HashMap<>();

  /** Held files that can be forgotten at once, since the output has none of their rows. */
  private final List<Holding> obsolete = new ArrayList<>();

  PlanBuilder(SyncState state, Listing listing, Scope scope, SyncPolicy policy) {
    this.state = state;
    this.scope = scope;
    this.policy = policy;
    this.coverage = Coverage.of(state, listing, scope, policy);
    this.rule =
        new WithdrawalRule(policy.withdrawn(), listing.handPicked() && sharesNoFile(listing));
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
    for (Partition partition : coverage.untouched()) {
      partition.held.stream()
          .filter(holding -> holding.state() == Holding.State.NEEDS_REREAD && !holding.hasRows())
          .forEach(obsolete::add);
    }
    for (Partition partition : coverage.gone()) {
      partition.held.stream().filter(Holding::isStaged).forEach(obsolete::add);
      WithdrawalRule.Fate fate = rule.ofGonePartition(partition);
      staying.add(new Gone(partition, fate.staying()));
      going.add(new Gone(partition, fate.leaving()));
    }
    staying.removeIf(gone -> gone.files().isEmpty());
    going.removeIf(gone -> gone.files().isEmpty());

    Dates stayingDays = daysOf(staying);
    Dates goingDays = daysOf(going);
    Map<List<String>, Partition> copies = new HashMap<>();
    staying.forEach(
        gone ->
            gone.partition().fingerprint().ifPresent(print -> copies.put(print, gone.partition())));
    List<Work> work = new ArrayList<>();
    for (Partition partition : coverage.listed()) {
      Partition original =
          copies.isEmpty() || !partition.isNew()
              ? null
              : partition.fingerprint().map(copies::get).orElse(null);
      List<Gone> blocking =
          partition.days.overlaps(stayingDays)
              ? staying.stream().filter(gone -> sharesDays(gone.partition(), partition)).toList()
              : List.of();
      List<Gone> replaced =
          partition.days.overlaps(goingDays)
              ? going.stream().filter(gone -> mayReplace(partition, gone.partition())).toList()
              : List.of();
      Dates wanted = original != null ? Dates.NONE : wantedDays(partition, replaced, blocking);
      if (!wanted.isEmpty()) {
        work.add(workOn(partition, wanted, blocking));
      } else if (coverage.asked().contains(partition)) {
        rule.leaveOut(partition, original != null ? original : blocking.get(0).partition());
      }
    }
    return planOf(work);
  }

  private static Dates daysOf(List<Gone> gone) {
    return Coverage.daysOf(gone.stream().map(Gone::partition).toList());
  }

  /** Two partitions without dates hold different rows, as far as anyone can tell. */
  private static boolean sharesDays(Partition one, Partition other) {
    return (one.isDated() || other.isDated()) && one.days.overlaps(other.days);
  }

  private static boolean mayReplace(Partition listed, Partition gone) {
    return sharesDays(listed, gone) || (listed.isNew() && listed.days.overlaps(gone.days));
  }

  /**
   * A file that is read again, or takes another's place, must also give the days pulled before, but
   * not those that kept rows stand for.
   */
  private Dates wantedDays(Partition partition, List<Gone> replaced, List<Gone> blocking) {
    Dates asked = coverage.asked().contains(partition) ? scope.dates() : Dates.NONE;
    Dates pulled =
        Dates.unionOf(partition.published().stream().map(holding -> holding.source().dates()));
    return scope.trim(
        partition.key, asked.union(pulled).union(extentOf(replaced)).minus(extentOf(blocking)));
  }

  private Dates extentOf(List<Gone> gone) {
    return Dates.unionOf(
        gone.stream()
            .flatMap(each -> each.files().stream())
            .map(holding -> scope.extentOf(holding.source())));
  }

  private Work workOn(Partition partition, Dates wanted, List<Gone> blocking) {
    Partition.Difference difference = partition.difference();
    WithdrawalRule.Fate fate =
        rule.ofLostFiles(partition, difference, state.partialPartitions().get(partition.name));
    difference.revised().forEach(file -> arrivals.put(file, SyncPlan.Arrival.REVISED));
    difference
        .gained()
        .forEach(
            file ->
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
    for (Gone kept : blocking) {
      // With --date-column, the kept days say nothing of the rows in the rest of a larger
      // partition.
      if (untrimmed
          || (!scope.usesPartitionDates() && !kept.partition().days.contains(partition.days))) {
        rule.cannotKeep(kept.partition(), partition.toString());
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

  private SyncPlan planOf(List<Work> work) {
    Predicate<Split> isMine = shareOfThisRun();
    Map<Boolean, List<Split>> unread =
        work.stream()
            .flatMap(each -> each.unread().stream())
            .collect(Collectors.partitioningBy(isMine));
    List<Split> toRead = unread.getOrDefault(true, List.of());

    List<Holding> leaving = new ArrayList<>(obsolete);
    work.forEach(each -> leaving.addAll(each.stale()));
    going.forEach(gone -> leaving.addAll(gone.files()));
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
        publishes ? changeOf(work) : new Change(Spans.NONE, Spans.NONE, Map.of()),
        leaving,
        publishes ? toKeep() : Optional.empty(),
        arrivals,
        rule.withdrawals());
  }

  /** A kept file that is listed again is like any other. */
  private Optional<Spans> toKeep() {
    Spans before = idsOf(state.holdings().stream().filter(Holding::kept).toList());
    return Optional.of(before.minus(idsOf(listedAgain)).union(idsOf(rule.newlyKept())))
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
  private Change changeOf(List<Work> work) {
    Dates goingDays = daysOf(going);
    Predicate<Work> replacesAGonePartition =
        each ->
            each.partition().days.overlaps(goingDays)
                && going.stream().anyMatch(gone -> mayReplace(each.partition(), gone.partition()));
    boolean goneMustWait =
        work.stream()
            .anyMatch(each -> !each.unread().isEmpty() && replacesAGonePartition.test(each));

    List<Holding> incoming = new ArrayList<>();
    List<Holding> outgoing = new ArrayList<>(obsolete);
    Map<String, PartialPartition> partial = new TreeMap<>(state.partialPartitions());
    if (!goneMustWait) {
      going.forEach(gone -> outgoing.addAll(gone.files()));
      going.forEach(gone -> partial.remove(gone.partition().name));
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
    return new Change(idsOf(incoming), idsOf(outgoing), partial);
  }

  private static Spans idsOf(List<Holding> holdings) {
    return Spans.ofEach(holdings.stream().map(Holding::id).toList());
  }
}
