package dev.winnow.store.journal;

import dev.winnow.model.RowRuns;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replays entries. Only its journal touches it, under the journal's lock. */
final class StateBuilder {
  /** Keeps each line of a rewritten journal quick to parse. */
  private static final int ITEMS_A_LINE = 1000;

  private Map<String, String> request = Map.of();
  private JournalEntry.@Nullable Command command;
  private JournalEntry.@Nullable Sampled sampled;
  private JournalEntry.Status status = JournalEntry.Status.NONE;
  private Layout layout = Layout.NONE;
  private JournalEntry.@Nullable Publish pendingIntent;
  private Map<String, PartialPartition> partialPartitions = Map.of();
  private int nextSource;
  private final List<Schema> schemas = new ArrayList<>();
  private final Map<Schema, Integer> schemaNumbers = new HashMap<>();
  private final List<Provenance> provenances = new ArrayList<>();
  private final NavigableMap<Integer, IngestedFile> sources = new TreeMap<>();
  private final NavigableMap<String, OutputFile> files = new TreeMap<>();
  private final List<StagedFile> stagedFiles = new ArrayList<>();
  private final SplitReadings readings = new SplitReadings();
  private final BitSet staged = new BitSet();
  private final BitSet needReread = new BitSet();
  private final BitSet kept = new BitSet();
  private final BitSet withRows = new BitSet();

  void apply(JournalEntry entry) {
    switch (entry) {
      case JournalEntry.Request stated -> request = stated.options();
      case JournalEntry.Command stated -> command = stated;
      case JournalEntry.Sampled stated -> sampled = stated;
      case JournalEntry.Status stated -> status = stated;
      case JournalEntry.NewSchema schema -> {
        schemaNumbers.put(schema.columns(), schemas.size());
        schemas.add(schema.columns());
      }
      case JournalEntry.NewProvenances added -> provenances.addAll(added.items());
      case JournalEntry.Staged batch -> stage(batch);
      case JournalEntry.Kept choice -> {
        kept.clear();
        forEach(choice.sources(), kept::set);
      }
      case JournalEntry.Publish intent -> publish(intent);
      case JournalEntry.Holds holds -> {
        holds.sources().forEach(this::add);
        holds.files().forEach(this::add);
      }
      case JournalEntry.Moved _ -> pendingIntent = null;
    }
  }

  private void stage(JournalEntry.Staged batch) {
    for (IngestedFile source : batch.sources()) {
      add(source);
      staged.set(source.id());
    }
    for (StagedFile file : batch.files()) {
      stagedFiles.add(file);
      nextSource = Math.max(nextSource, file.firstSource() + file.sourceCount());
      if (StoreState.isAggregated(request) && file.partition() != null) {
        file.partition().from(file.firstSource()).runs().list().stream()
            .map(RowRuns.Run::source)
            .filter(sources::containsKey)
            .forEach(withRows::set);
      }
    }
  }

  private void add(IngestedFile source) {
    Objects.checkIndex(source.schema(), schemas.size());
    if (source.provenance() != null) {
      Objects.checkIndex(source.provenance(), provenances.size());
    }
    if (source.split() != null) {
      readings.add(source);
    }
    sources.put(source.id(), source);
    nextSource = Math.max(nextSource, source.id() + 1);
  }

  private void add(OutputFile file) {
    files.put(file.path(), file);
    file.sources().forEach(id -> withRows.set(Objects.checkIndex(id, nextSource)));
  }

  private void publish(JournalEntry.Publish intent) {
    forEach(intent.published(), staged::clear);
    forEach(
        intent.needReread(),
        id -> {
          needReread.set(id);
          withRows.set(id);
          kept.clear(id);
        });
    forEach(
        intent.forgotten(),
        id -> {
          Optional.ofNullable(sources.remove(id))
              .filter(source -> source.split() != null)
              .ifPresent(readings::remove);
          Stream.of(staged, needReread, kept, withRows).forEach(ids -> ids.clear(id));
        });
    stagedFiles.removeIf(file -> !isNeeded(file));
    layout = intent.layout();
    partialPartitions = intent.partial() == null ? partialPartitions : Map.copyOf(intent.partial());
    intent.removed().forEach(files::remove);
    intent.added().forEach(this::add);
    pendingIntent = intent;
  }

  /** Partial results are needed for as long as any of their sources stands. */
  private boolean isNeeded(StagedFile file) {
    int end = file.firstSource() + file.sourceCount();
    return StoreState.isAggregated(request)
        ? sources.subMap(file.firstSource(), end).keySet().stream()
            .anyMatch(id -> !needReread.get(id))
        : !staged.get(file.firstSource(), end).isEmpty();
  }

  private void forEach(Spans ids, IntConsumer action) {
    for (Span span : ids.list()) {
      for (long id = span.start(); id < Math.min(span.end(), nextSource); id++) {
        action.accept((int) id);
      }
    }
  }

  int nextSource() {
    return nextSource;
  }

  /** Without those of files that are not finished. */
  StagedBytes stagedBytes() {
    Spans waiting = IngestedFile.idsOf(readings.unfinished().flatMap(List::stream));
    List<StagedFile> ready =
        stagedFiles.stream()
            .filter(file -> waiting.isEmpty() || file.sources().intersect(waiting).isEmpty())
            .toList();
    return new StagedBytes(
        ready.stream().mapToLong(StagedFile::bytes).sum(),
        ready.stream().filter(file -> file.partition() == null).mapToLong(StagedFile::bytes).sum());
  }

  Stream<List<IngestedFile>> unfinishedReadings() {
    return readings.unfinished();
  }

  /** The schema's number, or -1 if it has none yet. */
  int numberOf(Schema schema) {
    return schemaNumbers.getOrDefault(schema, -1);
  }

  /** The provenance's number, or -1 if it has none yet. */
  int numberOf(Provenance provenance) {
    return provenances.lastIndexOf(provenance);
  }

  StoreState build() {
    return new StoreState(
        request,
        command,
        sampled,
        status,
        layout,
        pendingIntent,
        List.copyOf(schemas),
        List.copyOf(provenances),
        sources.values().stream().filter(this::standsForAFile).map(this::holdingOf).toList(),
        readings.unfinished().flatMap(List::stream).toList(),
        Collections.unmodifiableMap(new TreeMap<>(files)),
        List.copyOf(stagedFiles),
        partialPartitions);
  }

  private boolean standsForAFile(IngestedFile source) {
    return source.split() == null
        || (!readings.isUnfinished(source) && readings.splitsOf(source).get(0).id() == source.id());
  }

  private Holding holdingOf(IngestedFile source) {
    List<IngestedFile> splits =
        source.split() == null ? List.of(source) : List.copyOf(readings.splitsOf(source));
    Holding.State state =
        isAnyIn(splits, needReread) ? Holding.State.NEEDS_REREAD : Holding.State.PUBLISHED;
    return new Holding(
        splits,
        staged.get(source.id()) ? Holding.State.STAGED : state,
        splits.stream().allMatch(split -> kept.get(split.id())),
        !staged.get(source.id()) && isAnyIn(splits, withRows));
  }

  private static boolean isAnyIn(List<IngestedFile> splits, BitSet ids) {
    return splits.stream().anyMatch(split -> ids.get(split.id()));
  }

  /** The fewest entries that add up to this state, which must have no pending intent. */
  List<JournalEntry> entries() {
    List<JournalEntry> entries =
        new ArrayList<>(List.of(new JournalEntry.Request(request), status));
    Stream.of(command, sampled).filter(Objects::nonNull).forEach(entries::add);
    schemas.forEach(schema -> entries.add(new JournalEntry.NewSchema(schema)));
    inLines(provenances).forEach(some -> entries.add(new JournalEntry.NewProvenances(some)));
    Map<Boolean, List<IngestedFile>> byStaged =
        sources.values().stream()
            .collect(Collectors.partitioningBy(source -> staged.get(source.id())));
    inLines(byStaged.getOrDefault(false, List.of()))
        .forEach(some -> entries.add(new JournalEntry.Holds(some, List.of())));
    inLines(files.values()).forEach(some -> entries.add(new JournalEntry.Holds(List.of(), some)));
    entries.add(
        new JournalEntry.Publish(
            Spans.NONE,
            Spans.NONE,
            spansOf(needReread),
            layout,
            List.of(),
            List.of(),
            partialPartitions));
    entries.add(new JournalEntry.Moved());
    if (!kept.isEmpty()) {
      entries.add(new JournalEntry.Kept(spansOf(kept)));
    }
    inLines(byStaged.getOrDefault(true, List.of()))
        .forEach(some -> entries.add(new JournalEntry.Staged(some, List.of())));
    inLines(stagedFiles).forEach(some -> entries.add(new JournalEntry.Staged(List.of(), some)));
    return entries;
  }

  private static Spans spansOf(BitSet ids) {
    return Spans.ofEach(ids.stream().boxed().toList());
  }

  private static <T> List<List<T>> inLines(Collection<T> all) {
    return all.stream().gather(Gatherers.windowFixed(ITEMS_A_LINE)).toList();
  }
}
