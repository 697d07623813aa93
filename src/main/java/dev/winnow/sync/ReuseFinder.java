package dev.winnow.sync;

import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.Derivation;
import dev.winnow.query.ParsedQuery;
import dev.winnow.query.ValueList;
import dev.winnow.scan.Split;
import dev.winnow.store.Donor;
import dev.winnow.store.RequestIdentity;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.Inputs;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Failure;
import dev.winnow.support.Release;
import dev.winnow.support.Words;
import dev.winnow.types.WholeNumbers;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Finds the source files whose rows for a request provably follow from what an earlier pull holds.
 * It reads no row.
 */
public final class ReuseFinder {
  /** Any other option changes how every file is read. */
  private static final Set<String> MAY_DIFFER =
      Set.of(
          "--select",
          "--where",
          RequestIdentity.LISTS,
          RequestIdentity.AREA,
          "--partition-by",
          "--row-group-size",
          StoreState.GROUP_BY,
          StoreState.AGGREGATE);

  public sealed interface Finding {}

  /** {@code reason} ends a sentence. */
  public record Nothing(String reason) implements Finding {}

  /** {@code sampled} has the types at which the request then runs. */
  public record Offer(
      Donor donor,
      BoundQuery before,
      Derivation derivation,
      JournalEntry.Sampled sampled,
      List<Holding> holdings)
      implements Finding {}

  private final ParsedQuery query;
  private final RequestIdentity identity;
  private final QueryTypes types;
  private final Partitioning partitioning;

  public ReuseFinder(
      ParsedQuery query, RequestIdentity identity, QueryTypes types, Partitioning partitioning) {
    this.query = query;
    this.identity = identity;
    this.types = types;
    this.partitioning = partitioning;
  }

  /**
   * What replacing the folder would cost if its source files were all as they were, as a sentence.
   */
  public String costOfReplacing(Donor donor) {
    Finding finding = at(donor, Objects.requireNonNull(donor.state().sampled()), holding -> true);
    int all = donor.state().published().size();
    if (!(finding instanceof Offer offer)) {
      return "With --overwrite, its "
          + Words.count(all, "source file")
          + " would be read again, since "
          + ((Nothing) finding).reason()
          + ".";
    }
    return "With --overwrite, " + costOf(offer, all) + ".";
  }

  /** Of {@code all} files, as a clause. */
  public String costOf(Offer offer, int all) {
    String share =
        offer.holdings().size() == all
            ? "all " + Words.count(all, "source file")
            : Words.number(offer.holdings().size()) + " of " + Words.count(all, "source file");
    return offer
        .derivation()
        .furtherQuery()
        .map(further ->
            share
                + " would move only "
                + Words.some(
                    types.bindOther(further, offer.sampled().columns()).columnsRead(Dates.ALL),
                    8,
                    ", "))
        .orElse(share + " would be taken from the folder, and move no data");
  }

  /**
   * For the files that a plan has to read.
   *
   * @param settled the types that the new pull has recorded, if it has
   * @param sample finds them as a fresh pull would, which costs a look at two files
   */
  public Finding find(
      Donor donor,
      SyncPlan plan,
      Optional<JournalEntry.Sampled> settled,
      Supplier<JournalEntry.Sampled> sample) {
    Map<FileId, Dates> due =
        plan.toRead().stream()
            .collect(Collectors.toMap(Split::id, Split::dates, (first, same) -> first));
    Predicate<Holding> isDue =
        holding ->
            due.containsKey(holding.file())
                && (holding.source().untrimmed()
                    || holding.source().dates().equals(due.get(holding.file())));
    if (donor.state().published().stream().noneMatch(isDue)) {
      return new Nothing("it holds none of these files");
    } else if (settled.isPresent()) {
      return at(donor, settled.get(), isDue);
    }
    Finding asItWas = at(donor, Objects.requireNonNull(donor.state().sampled()), isDue);
    boolean sameFiles = due.keySet().equals(Set.copyOf(donor.state().sourceFiles()));
    // A column that is read for the first time has not been typed.
    return asItWas instanceof Offer offer
            && !(sameFiles && offer.derivation().furtherQuery().isEmpty())
        ? at(donor, sample.get(), isDue)
        : asItWas;
  }

  private Finding at(Donor donor, JournalEntry.Sampled sampled, Predicate<Holding> isDue) {
    StoreState state = donor.state();
    Optional<String> other =
        identity.differences(state).stream().filter(name -> !MAY_DIFFER.contains(name)).findFirst();
    Map<String, String> options = state.request();
    String oldLists = options.getOrDefault(RequestIdentity.LISTS, "");
    List<ValueList> lists =
        query.lists.stream().filter(list -> oldLists.contains(list.identity())).toList();
    boolean hadArea = options.containsKey(RequestIdentity.AREA);
    if (other.isPresent()) {
      return new Nothing(
          (other.get().equals(RequestIdentity.SOURCE) ? "the source" : other.get())
              + " has changed");
    } else if (!ValueList.identityOf(lists).equals(oldLists)
        || (hadArea && identity.differences(state).contains(RequestIdentity.AREA))) {
      return new Nothing("the filter lets other rows through");
    } else if (state.command() == null) {
      return new Nothing("another version of winnow read them");
    }
    try {
      Inputs inputs = state.command().inputs();
      var text =
          new ParsedQuery.Text(
              options.getOrDefault("--select", "*"),
              options.get("--where"),
              query.text.dateColumn(),
              inputs.groupBy(),
              options.get(StoreState.AGGREGATE));
      var before =
          new BoundQuery(
              query.with(text, lists, hadArea),
              Objects.requireNonNull(state.sampled()).columns(),
              inputs.partitionBy(),
              partitioning);
      var derivation = new Derivation(before, types.bind(sampled.columns()));
      if (derivation.obstacle().isPresent()) {
        return new Nothing(derivation.obstacle().get());
      }
      Predicate<Holding> serves = servesOf(donor, before, derivation);
      List<Holding> holdings = state.published().stream().filter(isDue).filter(serves).toList();
      return holdings.isEmpty()
          ? new Nothing(whyNoneServes(state, derivation))
          : new Offer(donor, before, derivation, sampled, holdings);
    } catch (Failure unfit) {
      if (unfit.category() != Failure.Category.REQUEST) {
        throw unfit;
      }
      return new Nothing("the request does not fit the columns that the folder knows");
    }
  }

  private String whyNoneServes(StoreState state, Derivation derivation) {
    if (state.published().stream().noneMatch(holding -> isOfThisRelease(state, holding))) {
      return "another version of winnow read them";
    }
    return derivation.furtherCount() > 0
        ? "a further column can be added only to rows that lie as their Parquet files gave them"
        : "their columns differ from file to file";
  }

  /**
   * Another release may read a file otherwise, and {@code --overwrite} is how its faults are
   * mended.
   */
  private boolean isOfThisRelease(StoreState state, Holding holding) {
    return !query.engine.isVersion1()
        && state
            .provenanceOf(holding)
            .filter(read ->
                Release.VERSION.equals(read.winnow())
                    && query.engine.version().equals(read.duckdb()))
            .isPresent();
  }

  private Predicate<Holding> servesOf(Donor donor, BoundQuery before, Derivation derivation) {
    StoreState state = donor.state();
    String signature = before.signature();
    Schema used = derivation.usedColumns();
    Schema published = state.layout().schema();
    boolean isPublishedAsGiven =
        used.columns().stream()
            .allMatch(column ->
                published
                    .find(column.name())
                    .filter(found -> WholeNumbers.holds(found.type(), column.type().orText()))
                    .isPresent());
    Predicate<Schema> isAsSampled =
        own ->
            state.isAggregated()
                || own.size() == 0
                || ((!derivation.takesUnseenColumns()
                        || own.names().equals(before.output().names()))
                    && used.columns().stream()
                        .allMatch(column ->
                            before.isDeclared(column.name())
                                || own.find(column.name()).equals(Optional.of(column))));
    return holding ->
        isPublishedAsGiven
            && holding.state() == Holding.State.PUBLISHED
            && holding.source().signature().equals(signature)
            && isOfThisRelease(state, holding)
            && !donor.hasRejects(holding.file())
            && holding.splits().stream()
                .map(split -> state.schemas().get(split.schema()))
                .allMatch(isAsSampled)
            && (derivation.furtherCount() == 0 || holding.isInOrder());
  }
}
