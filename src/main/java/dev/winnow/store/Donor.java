package dev.winnow.store;

import dev.winnow.model.FileId;
import dev.winnow.model.Spans;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.store.journal.StoreState;
import dev.winnow.support.Tasks;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/**
 * A pull whose rows an {@code --overwrite} may take over: the one that it replaces, or an attempt
 * at that which was given up.
 */
public record Donor(OutputFolder folder, StoreState state) {
  /** It takes no lock. */
  public static List<Donor> in(OutputFolder folder) {
    return Stream.of(folder, folder.abandoned())
        .filter(each ->
            Files.isDirectory(each.data())
                && Files.exists(each.journal())
                && !Swap.isUnderWay(folder))
        .map(each -> new Donor(each, each.readState()))
        .filter(donor ->
            donor.state.sampled() != null
                && !donor.state.published().isEmpty()
                && donor.state.pendingIntent() == null)
        .toList();
  }

  /** Whether some of the file's rows were left out as malformed. */
  public boolean hasRejects(FileId file) {
    return Files.exists(folder.rejects().resolve(file.fingerprint()));
  }

  /** The output files that have rows of these sources. */
  public List<OutputFile> filesOf(Spans sources) {
    return state.files().values().stream()
        .filter(file -> file.sources().stream().anyMatch(sources::contains))
        .toList();
  }

  /** Those of the holdings whose every row lies in a file that passes its checksum. */
  public List<Holding> intactAmong(List<Holding> holdings, Tasks tasks, int parallelism) {
    List<List<Integer>> damaged =
        tasks.map(
            filesOf(Holding.idsOf(holdings)),
            parallelism,
            file -> IntegrityCheck.damageOf(folder, file).isPresent() ? file.sources() : List.of());
    Spans lost =
        Spans.ofEach(damaged.stream().flatMap(List::stream).toList())
            .union(
                state.isAggregated()
                    ? IntegrityCheck.sourcesOf(IntegrityCheck.damagedStaging(folder, state))
                    : Spans.NONE);
    return holdings.stream()
        .filter(holding -> holding.splits().stream().noneMatch(split -> lost.contains(split.id())))
        .toList();
  }
}
