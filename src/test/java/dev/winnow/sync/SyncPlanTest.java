package dev.winnow.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Partitioning.Kind;
import dev.winnow.model.Spans;
import dev.winnow.model.TypeOrigin;
import dev.winnow.options.Settings;
import dev.winnow.options.Settings.Withdrawn;
import dev.winnow.scan.Split;
import dev.winnow.source.SourceFile;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.Holding.State;
import dev.winnow.store.journal.IngestedFile;
import dev.winnow.store.journal.PartialPartition;
import dev.winnow.store.publish.Change;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file is written as KEY/NAME, or KEY/NAME@VERSION. */
class SyncPlanTest {
  private final List<Holding> holdings = new ArrayList<>();
  private final Map<String, PartialPartition> partial = new HashMap<>();
  private Partitioning partitioning = by(Kind.DAY);
  private Settings.Range range = new Settings.Range(Dates.ALL, null, null, null);
  private SyncPolicy policy = choosing(Withdrawn.STOP);

  private static Partitioning by(Kind kind) {
    return new Partitioning(kind, "day", null, null);
  }

  private static SyncPolicy choosing(Withdrawn choice) {
    return new SyncPolicy(choice, 0, null, false);
  }

  private static Dates january(int first, int last) {
    return Dates.between(LocalDate.of(2024, 1, first), LocalDate.of(2024, 1, last));
  }

  private static FileId id(String file) {
    String[] parts = (file + "@1").split("[/@]", -1);
    return new FileId(parts[0], parts[1], 10, parts[2]);
  }

  private static List<SourceFile> files(String... names) {
    return Stream.of(names).map(name -> new SourceFile(id(name), "", () -> null)).toList();
  }

  private void ask(Dates dates) {
    range = new Settings.Range(dates, null, null, null);
  }

  private void hold(String file, State state, Dates dates, String signature, boolean kept) {
    var source =
        new IngestedFile(
            holdings.size(),
            id(file),
            dates,
            false,
            partitioning.daysCoveredBy(id(file).key()),
            0,
            TypeOrigin.STORED,
            signature,
            null,
            null,
            false);
    holdings.add(new Holding(List.of(source), state, kept, state != State.STAGED));
  }

  private void hold(State state, String... files) {
    Stream.of(files).forEach(file -> hold(file, state, Dates.ALL, "now", false));
  }

  private SyncPlan plan(String... listed) {
    return plan(Listing.of(files(listed), false));
  }

  private SyncPlan plan(Listing listing) {
    return SyncPlan.of(
        new SyncState(holdings, "now", partial), listing, new Scope(partitioning, range), policy);
  }

  private List<String> named(Spans ids) {
    return holdings.stream()
        .filter(holding -> ids.contains(holding.id()))
        .map(holding -> holding.file().toString())
        .toList();
  }

  private static List<String> named(List<Split> splits) {
    return splits.stream().map(split -> split.id().toString()).toList();
  }

  private static boolean refuses(SyncPlan plan) {
    return plan.withdrawals().refusal(Path.of("out")).isPresent();
  }

  @Test
  void aFolderThatMirrorsTheListingHasNoWork() {
    hold(State.PUBLISHED, "2024-01-01/a", "2024-01-02/a");
    assertThat(plan("2024-01-01/a", "2024-01-02/a").hasWork()).isFalse();
  }

  @Test
  void aPartitionsOldRowsLeaveOnlyWithAllItsNewOnes() {
    hold(State.PUBLISHED, "2024-01-01/old");
    hold(State.STAGED, "2024-01-01/a", "2024-01-02/a");
    SyncPlan waiting = plan("2024-01-01/a", "2024-01-01/b", "2024-01-02/a");
    assertThat(named(waiting.toRead())).containsExactly("2024-01-01/b");
    assertThat(named(waiting.change().incoming())).containsExactly("2024-01-02/a");
    assertThat(named(waiting.change().outgoing())).isEmpty();
    assertThat(FileCounts.of(waiting.arrivals(), List.of())).isEqualTo(new FileCounts(1, 2, 0));

    hold(State.STAGED, "2024-01-01/b");
    SyncPlan ready = plan("2024-01-01/a", "2024-01-01/b", "2024-01-02/a");
    assertThat(named(ready.change().incoming())).hasSize(3);
    assertThat(named(ready.change().outgoing())).containsExactly("2024-01-01/old");
  }

  @Test
  void aSecondReadingOfAPublishedFileIsTheOneThatIsDropped() {
    hold(State.STAGED, "2024-01-01/a");
    hold(State.PUBLISHED, "2024-01-01/a");
    Change change = plan("2024-01-01/a").change();
    assertThat(change.incoming().isEmpty()).isTrue();
    assertThat(change.outgoing()).isEqualTo(Spans.ofEach(List.of(0)));
  }

  @ParameterizedTest
  @CsvSource({"STOP, true, 0, 0", "KEEP, false, 1, 0", "REMOVE, false, 0, 1"})
  void aWithdrawalFollowsTheUsersWord(Withdrawn choice, boolean refused, int kept, int removed) {
    hold(State.PUBLISHED, "2024-01-01/a", "2024-01-02/a");
    policy = choosing(choice);
    SyncPlan plan = plan("2024-01-02/a");
    assertThat(refuses(plan)).isEqualTo(refused);
    assertThat(named(plan.toKeep().orElse(Spans.NONE))).hasSize(kept);
    assertThat(named(plan.change().outgoing())).hasSize(removed);
    assertThat(plan.withdrawals().files()).containsExactly(id("2024-01-01/a"));
  }

  @Test
  void aPartitionThatIsWrittenAnewUnderFewerNamesIsRevised() {
    hold(State.PUBLISHED, "2024-01-01/a", "2024-01-01/b", "2024-01-01/c");
    assertThat(refuses(plan("2024-01-01/a@2", "2024-01-01/b@2"))).isFalse();
    assertThat(refuses(plan("2024-01-01/a@2", "2024-01-01/b"))).isTrue();
  }

  @Test
  void anUnreadFileDoesNotPassForAWithdrawnOnesReplacement() {
    hold(State.STAGED, "2024-01-01/a");
    partial.putAll(plan("2024-01-01/a", "2024-01-01/b").change().partialPartitions());
    holdings.clear();
    hold(State.PUBLISHED, "2024-01-01/a");
    assertThat(refuses(plan("2024-01-01/b"))).isTrue();
    assertThat(refuses(plan("2024-01-01/c", "2024-01-01/d"))).isFalse();

    policy = choosing(Withdrawn.KEEP);
    assertThat(refuses(plan("2024-01-01/b"))).isFalse();
    assertThat(plan("2024-01-01/merged").withdrawals().conflicts()).hasSize(1);
  }

  @Test
  void aKeptFileThatIsListedAgainIsNoLongerKept() {
    hold("2024-01-01/a", State.PUBLISHED, Dates.ALL, "now", true);
    SyncPlan plan = plan("2024-01-01/a");
    assertThat(plan.toKeep()).contains(Spans.NONE);
    assertThat(plan.toRead()).isEmpty();
  }

  @Test
  void keptRowsDoNotLeaveForALateAddition() {
    hold("2024-01-01/a", State.PUBLISHED, Dates.ALL, "now", true);
    hold(State.PUBLISHED, "2024-01-01/b");
    assertThat(plan("2024-01-01/b").hasWork()).isFalse();
    assertThat(refuses(plan("2024-01-01/b", "2024-01-01/c"))).isTrue();
  }

  @Test
  void aRepairOutsideTheRangeListsItsDaysFirstAndTakesOnlyThoseThatWerePulled() {
    partitioning = by(Kind.MONTH);
    hold("2024-01/a", State.PUBLISHED, january(3, 4), "earlier", false);
    ask(Dates.between(LocalDate.of(2024, 3, 1), null));
    assertThat(plan("2024-03/a").toList()).isEqualTo(january(1, 31));

    SyncPlan plan =
        plan(
            Listing.of(files("2024-03/a"), false)
                .withFurther(files("2024-01/a", "2024-02/a"), january(1, 31)));
    assertThat(named(plan.toRead())).containsExactly("2024-03/a", "2024-01/a");
    assertThat(plan.toRead()).extracting(Split::dates).containsExactly(Dates.ALL, january(3, 4));
  }

  @Test
  void aPartitionOutsideTheRangeOrWithoutADateIsLeftAlone() {
    hold(State.PUBLISHED, "2024-01-01/a", "2024-01-09/a", "_NULL_/a");
    ask(january(9, 9));
    SyncPlan plan = plan("2024-01-09/a");
    assertThat(plan.hasWork() || refuses(plan)).isFalse();
  }

  @Test
  void keptDaysAreCutOutOfTheMonthThatReplacedThem() {
    hold("2024-01-02/a", State.PUBLISHED, Dates.ALL, "now", true);
    partitioning = by(Kind.MONTH);
    assertThat(plan("2024-01/a").toRead())
        .extracting(Split::dates)
        .containsExactly(january(1, 1).union(january(3, 31)));
  }

  @Test
  void aRemovedMonthWaitsForAllItsDays() {
    hold(State.PUBLISHED, "2024-01/a");
    hold(State.STAGED, "2024-01-01/a", "2024-02-01/a");
    policy = choosing(Withdrawn.REMOVE);
    Change change = plan("2024-01-01/a", "2024-01-02/a", "2024-02-01/a").change();
    assertThat(named(change.incoming())).containsExactly("2024-02-01/a");
    assertThat(named(change.outgoing())).isEmpty();
  }

  @Test
  void aCategoryIsGoneOnlyIfAListingWithoutBoundsLacksIt() {
    partitioning = by(Kind.CATEGORY);
    hold(State.PUBLISHED, "North/a", "south/a");
    range = new Settings.Range(Dates.ALL, null, "a", "z");
    Listing bounded = Listing.of(files("south/a"), false);
    assertThat(plan(bounded).toList()).isEqualTo(Dates.ALL);
    assertThat(refuses(plan(bounded.withFurther(files("North/a", "south/a"), Dates.ALL))))
        .isFalse();
    assertThat(refuses(plan(bounded.withFurther(files("south/a"), Dates.ALL)))).isTrue();
  }

  @Test
  void shardsShareOutTheFilesAndPublishNothing() {
    hold(State.STAGED, "2024-01-01/staged");
    String[] listed =
        Stream.concat(
                Stream.of("2024-01-01/staged"),
                IntStream.range(0, 20).mapToObj(i -> "2024-01-01/" + i))
            .toArray(String[]::new);
    List<String> read = new ArrayList<>();
    for (int index = 0; index < 3; index++) {
      policy = new SyncPolicy(Withdrawn.STOP, 0, new Settings.Shard(index, 3), false);
      SyncPlan plan = plan(listed);
      assertThat(plan.change().isEmpty()).isTrue();
      assertThat(plan.deferred()).isNotEmpty().hasSize(20 - plan.toRead().size());
      read.addAll(named(plan.toRead()));
    }
    assertThat(read).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void aSampleReadsTheSameFilesEveryTime() {
    policy = new SyncPolicy(Withdrawn.STOP, 2, null, false);
    hold(State.PUBLISHED, "2024-01-01/a");
    SyncPlan plan = plan("2024-01-03/a", "2024-01-02/a", "2024-01-01/a");
    assertThat(named(plan.toRead())).containsExactly("2024-01-03/a");
    assertThat(named(plan.deferred())).containsExactly("2024-01-02/a");
  }

  @ParameterizedTest
  @CsvSource({
    "MONTH, 2024-01-01, 2024-02-01, 2024-01-01 to 2024-02-29",
    "MONTH, 2024-01-02, 2024-03, 2024-02-01 to 2024-03-31",
    "WEEK, 2024-01-03, 2024-01-15, 2024-01-08 to 2024-01-21",
    "DAY, 2024-01-03, 2024-01-15, 2024-01-03 to 2024-01-15"
  })
  void keyBoundsSelectThePartitionsThatStartBetweenThem(
      Kind kind, String after, String before, String days) {
    var scope = new Scope(by(kind), new Settings.Range(Dates.ALL, null, after, before));
    assertThat(scope.selection().dates()).hasToString(days);
    assertThat(scope.dates()).isEqualTo(Dates.ALL);
  }
}
