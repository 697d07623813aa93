package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.options.Settings.Withdrawn;
import dev.winnow.source.SourceFile;
import dev.winnow.store.journal.Holding;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The partitions that a run answers for: those in its range, those that need a repair, and those
 * that share days with any of these, as after a change from months to days.
 *
 * @param listed those that the source has
 * @param asked those of them that the range selects
 * @param gone those that the folder has and the source is proven not to have
 * @param untouched the folder's other partitions
 * @param toList the days to list before {@code gone} is proven
 */
record Coverage(
    List<Partition> listed,
    Set<Partition> asked,
    List<Partition> gone,
    List<Partition> untouched,
    Dates toList) {
  static Coverage of(SyncState state, Listing listing, Scope scope, SyncPolicy policy) {
    Map<String, Partition> seen = partitionsOf(listing.asked(), scope);
    Set<Partition> asked = new LinkedHashSet<>(seen.values());
    partitionsOf(listing.further(), scope).forEach(seen::putIfAbsent);
    Collection<Partition> unlisted = assign(state.holdings(), seen, scope);

    Set<Partition> listed = new LinkedHashSet<>(asked);
    seen.values().stream()
        .filter(partition ->
            needsRepair(partition, state) || listing.takenIn().contains(partition.name))
        .forEach(listed::add);
    Set<List<String>> newcomers = new HashSet<>();
    if (!unlisted.isEmpty()) {
      asked.stream()
          .filter(Partition::isNew)
          .forEach(each -> each.fingerprint().ifPresent(newcomers::add));
    }
    Set<Partition> gone = new LinkedHashSet<>();
    for (Partition partition : unlisted) {
      boolean ofAnotherList =
          listing.handPicked() && policy.listsAccumulate() && !partition.name.isEmpty();
      boolean inRange = scope.mayInclude(partition.key, partition.days) && !ofAnotherList;
      if (inRange
          || needsRepair(partition, state)
          || (!ofAnotherList && partition.fingerprint().filter(newcomers::contains).isPresent())) {
        gone.add(partition);
      }
    }

    for (boolean grew = scope.partitioning().isByDate(); grew; ) {
      Dates listedDays = daysOf(listed);
      grew = gone.addAll(unlisted.stream().filter(each -> each.days.overlaps(listedDays)).toList());
      Dates openDays = daysOf(gone.stream().filter(each -> !isSettled(each, policy)).toList());
      grew |=
          listed.addAll(
              seen.values().stream().filter(each -> each.days.overlaps(openDays)).toList());
    }

    List<Partition> unproven =
        gone.stream()
            .filter(each -> !isSettled(each, policy) && !isProvenGone(each, listing, scope))
            .toList();
    Dates toList =
        unproven.stream().allMatch(each -> each.isDated() && scope.partitioning().isByDate())
            ? daysOf(unproven)
            : Dates.ALL;
    List<Partition> untouched =
        Stream.concat(seen.values().stream(), unlisted.stream())
            .filter(each -> !listed.contains(each) && !gone.contains(each))
            .toList();
    return new Coverage(List.copyOf(listed), asked, List.copyOf(gone), untouched, toList);
  }

  private static Map<String, Partition> partitionsOf(List<SourceFile> files, Scope scope) {
    Map<String, Partition> byName = new LinkedHashMap<>();
    for (SourceFile file : files) {
      byName
          .computeIfAbsent(
              Partition.nameOf(file.id()),
              name -> new Partition(file.id(), scope.partitioning().daysCoveredBy(file.id().key())))
          .listed
          .add(file);
    }
    return byName;
  }

  /** Puts each holding into its listed partition, and returns the partitions of the others. */
  private static Collection<Partition> assign(
      List<Holding> holdings, Map<String, Partition> seen, Scope scope) {
    Map<List<Object>, Partition> unlisted = new LinkedHashMap<>();
    for (Holding holding : holdings) {
      String name = Partition.nameOf(holding.file());
      Dates days = scope.partitionDaysOf(holding.source());
      Partition partition = seen.get(name);
      // A week and its Monday have one key, but the day's file does not replace the week's.
      boolean same =
          partition != null
              && (days.equals(partition.days)
                  || partition.days.contains(days)
                  || partition.listed.stream().anyMatch(file -> file.id().equals(holding.file())));
      (partition != null && same
              ? partition
              : unlisted.computeIfAbsent(
                  List.of(name, days), both -> new Partition(holding.file(), days)))
          .held.add(holding);
    }
    return unlisted.values();
  }

  private static boolean needsRepair(Partition partition, SyncState state) {
    return partition.held.stream()
        .anyMatch(holding ->
            !holding.isStaged()
                && !holding.kept()
                && ((holding.state() == Holding.State.NEEDS_REREAD && holding.hasRows())
                    || !holding.source().signature().equals(state.signature())));
  }

  /**
   * Whether all its rows stay by an earlier choice, so that nothing more needs to be known of it.
   */
  private static boolean isSettled(Partition partition, SyncPolicy policy) {
    return policy.withdrawn() != Withdrawn.REMOVE
        && partition.held.stream().allMatch(Holding::kept);
  }

  private static boolean isProvenGone(Partition partition, Listing listing, Scope scope) {
    return scope.surelyIncludes(partition.days)
        || listing.furtherDays().isAll()
        || (partition.isDated() && listing.furtherDays().contains(partition.days));
  }

  static Dates daysOf(Collection<Partition> partitions) {
    return Dates.unionOf(partitions.stream().map(partition -> partition.days));
  }
}
