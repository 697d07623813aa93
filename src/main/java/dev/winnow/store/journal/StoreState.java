package dev.winnow.store.journal;

import dev.winnow.model.Dates;
import dev.winnow.model.Description;
import dev.winnow.model.Schema;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.store.journal.IngestedFile.Holding;
import dev.winnow.store.journal.IngestedFile.State;
import dev.winnow.store.journal.JournalEntry.StagedFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The state that replaying a journal gives. */
public final class StoreState {
  /** Keeps each line of a rewritten journal quick to parse. */
  private static final int ITEMS_A_LINE = 1000;

  public Map<String, String> request = Map.of();
  public @Nullable Schema sampled;
  public JournalEntry.Status status = new JournalEntry.Status(Dates.NONE, Description.NONE);
  public Layout layout = Layout.NONE;
  public JournalEntry.@Nullable Publish pendingIntent;
  public int nextSource;
  public final List<Schema> schemas = new ArrayList<>();
  public final NavigableMap<Integer, IngestedFile> sources = new TreeMap<>();
  public final Map<String, OutputFile> files = new TreeMap<>();
  public final List<StagedFile> stagedFiles = new ArrayList<>();
  public final BitSet staged = new BitSet();
  private final BitSet lost = new BitSet();
  private final Map<Schema, Integer> schemaNumbers = new HashMap<>();

  void apply(JournalEntry entry) {
    if (entry instanceof JournalEntry.Request stated) {
      request = stated.options();
    } else if (entry instanceof JournalEntry.Sampled stated) {
      sampled = stated.columns();
    } else if (entry instanceof JournalEntry.Status stated) {
      status = stated;
    } else if (entry instanceof JournalEntry.NewSchema schema) {
      schemaNumbers.put(schema.columns(), schemas.size());
      schemas.add(schema.columns());
    } else if (entry instanceof JournalEntry.Staged batch) {
      stage(batch);
    } else if (entry instanceof JournalEntry.Publish intent) {
      publish(intent);
    } else if (entry instanceof JournalEntry.Holds holds) {
      holds.sources().forEach(this::add);
      holds.files().forEach(file -> files.put(file.path(), file));
    } else {
      pendingIntent = null;
    }
  }

  private void stage(JournalEntry.Staged batch) {
    for (IngestedFile source : batch.sources()) {
      add(source);
      staged.set(source.id());
    }
    StagedFile file = batch.rows();
    if (file != null) {
      stagedFiles.add(file);
      nextSource = Math.max(nextSource, file.firstSource() + file.sourceCount());
    }
  }

  private void add(IngestedFile source) {
    if (source.schema() >= schemas.size()) {
      throw new IllegalArgumentException("a source of an unknown schema");
    }
    sources.put(source.id(), source);
    nextSource = Math.max(nextSource, source.id() + 1);
  }

  private void publish(JournalEntry.Publish intent) {
    forEach(intent.published(), staged::clear);
    forEach(intent.lost(), lost::set);
    forEach(
        intent.forgotten(),
        id -> {
          sources.remove(id);
          staged.clear(id);
          lost.clear(id);
        });
    stagedFiles.removeIf(
        file -> staged.get(file.firstSource(), file.firstSource() + file.sourceCount()).isEmpty());
    layout = intent.layout();
    intent.removed().forEach(files::remove);
    intent.added().forEach(file -> files.put(file.path(), file));
    pendingIntent = intent;
  }

  private void forEach(Spans ids, IntConsumer action) {
    for (Span span : ids.list()) {
      for (long id = span.start(); id < Math.min(span.end(), nextSource); id++) {
        action.accept((int) id);
      }
    }
  }

  /** The schema's number, or -1 if it has none yet. */
  public int numberOf(Schema schema) {
    return schemaNumbers.getOrDefault(schema, -1);
  }

  public State stateOf(int source) {
    if (staged.get(source)) {
      return State.STAGED;
    }
    return lost.get(source) ? State.NEEDS_REREAD : State.PUBLISHED;
  }

  public List<Holding> holdings() {
    return sources.values().stream()
        .map(source -> new Holding(source, stateOf(source.id())))
        .toList();
  }

  public boolean isComplete() {
    return status.unfinished().isEmpty() && lost.isEmpty() && !files.isEmpty();
  }

  /** The fewest entries that add up to this ledger, which must have no intent open. */
  List<JournalEntry> entries() {
    List<JournalEntry> entries =
        new ArrayList<>(List.of(new JournalEntry.Request(request), status));
    if (sampled != null) {
      entries.add(new JournalEntry.Sampled(sampled));
    }
    schemas.forEach(schema -> entries.add(new JournalEntry.NewSchema(schema)));
    for (List<IngestedFile> some :
        inLines(sources.values().stream().filter(s -> !staged.get(s.id())).toList())) {
      entries.add(new JournalEntry.Holds(some, List.of()));
    }
    inLines(List.copyOf(files.values()))
        .forEach(some -> entries.add(new JournalEntry.Holds(List.of(), some)));
    Spans lostIds = Spans.ofEach(lost.stream().boxed().toList());
    entries.add(
        new JournalEntry.Publish(Spans.NONE, Spans.NONE, lostIds, layout, List.of(), List.of()));
    entries.add(new JournalEntry.Moved());
    for (List<IngestedFile> some :
        inLines(sources.values().stream().filter(s -> staged.get(s.id())).toList())) {
      entries.add(new JournalEntry.Staged(some, null));
    }
    stagedFiles.forEach(file -> entries.add(new JournalEntry.Staged(List.of(), file)));
    return entries;
  }

  private static <T> List<List<T>> inLines(List<T> items) {
    List<List<T>> lines = new ArrayList<>();
    for (int start = 0; start < items.size(); start += ITEMS_A_LINE) {
      lines.add(items.subList(start, Math.min(items.size(), start + ITEMS_A_LINE)));
    }
    return lines;
  }
}
