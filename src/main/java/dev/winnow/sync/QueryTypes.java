package dev.winnow.sync;

import dev.winnow.model.FileId;
import dev.winnow.model.FileTypes;
import dev.winnow.model.Partitioning;
import dev.winnow.model.Schema;
import dev.winnow.model.SqlType.Plain;
import dev.winnow.query.BoundQuery;
import dev.winnow.query.ParsedQuery;
import dev.winnow.query.SourceTypes;
import dev.winnow.scan.ScanPipeline;
import dev.winnow.scan.ScanResult;
import dev.winnow.scan.SchemaSampler;
import dev.winnow.scan.Split;
import dev.winnow.source.Catalog;
import dev.winnow.source.FileSamples;
import dev.winnow.source.Selection;
import dev.winnow.source.SourceFile;
import dev.winnow.store.Holdings;
import dev.winnow.store.journal.Holding;
import dev.winnow.store.journal.JournalEntry;
import dev.winnow.support.Failure;
import dev.winnow.support.Tasks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps the types at which a query runs equal to those that a fresh pull would find. They widen
 * when a file does not fit, and are found anew when a file that set them has left.
 */
public final class QueryTypes {
  private final Catalog catalog;
  private final SchemaSampler sampler;
  private final SourceTypes types;
  private final Function<Schema, BoundQuery> binder;
  private final Map<Schema, BoundQuery> bound = new ConcurrentHashMap<>();

  public QueryTypes(Tasks tasks, ParsedQuery query, List<String> partitionBy, Catalog catalog) {
    Partitioning partitioning = catalog.partitioning();
    this.catalog = catalog;
    this.types = new SourceTypes(query, partitionBy);
    this.binder = columns -> new BoundQuery(query, columns, partitionBy, partitioning);
    this.sampler =
        new SchemaSampler(
            tasks,
            types,
            column -> types.isUsed(column) || column.equalsIgnoreCase(partitioning.column()));
  }

  /** Refuses a query that does not fit the columns. */
  public BoundQuery bind(Schema columns) {
    return bound.computeIfAbsent(columns, binder);
  }

  /** For a query that only helps this one. */
  public BoundQuery bindOther(ParsedQuery other, Schema columns) {
    return new BoundQuery(other, columns, List.of(), catalog.partitioning());
  }

  public SyncState stateOf(Holdings holdings) {
    return new SyncState(
        holdings.files(),
        holdings.sampled().map(this::signatureOf).orElse(""),
        holdings.partialPartitions());
  }

  public String signatureOf(JournalEntry.Sampled sampled) {
    BoundQuery query = bind(sampled.columns());
    return sampled.format1Signatures() ? query.format1Signature() : query.signature();
  }

  /**
   * From the first and the last of the files, or of any if there are none. The query is checked
   * against the result.
   */
  public JournalEntry.Sampled sample(List<SourceFile> files, ScanPipeline pipeline) {
    List<FileTypes> ends = sampler.sample(FileSamples.orAny(catalog, files), pipeline::sample);
    Schema columns = join(ends);
    bind(columns);
    return new JournalEntry.Sampled(columns, evidenceOf(ends), false);
  }

  public JournalEntry.Sampled widened(
      JournalEntry.Sampled sampled, ScanResult.NeedsWiderTypes needed) {
    return new JournalEntry.Sampled(
        needed.columns(),
        Stream.concat(sampled.evidence().stream(), Stream.of(needed.file())).toList(),
        false);
  }

  /** The same, unless a file that set the types will not be in the folder after this plan. */
  public JournalEntry.Sampled refreshed(
      JournalEntry.Sampled sampled, SyncPlan plan, List<Holding> holdings, ScanPipeline pipeline) {
    if (sampled.evidence().isEmpty()) {
      return sampled;
    }
    Set<FileId> staying =
        holdings.stream()
            .filter(holding -> !holding.isStaged())
            .map(Holding::file)
            .collect(Collectors.toCollection(HashSet::new));
    plan.leaving().forEach(holding -> staying.remove(holding.file()));
    plan.files().forEach(split -> staying.add(split.id()));
    List<FileTypes> evidence =
        sampled.evidence().stream()
            .filter(file -> staying.contains(file.file()))
            .collect(Collectors.toCollection(ArrayList::new));
    if (evidence.size() == sampled.evidence().size()) {
      return sampled;
    }
    List<SourceFile> candidates =
        (plan.toRead().isEmpty() ? plan.files() : plan.toRead()).stream().map(Split::file).toList();
    if (candidates.isEmpty() && evidence.isEmpty() && !staying.isEmpty()) {
      candidates =
          catalog.list(Selection.ALL, List.copyOf(staying), Catalog.Listener.NONE).stream()
              .filter(file -> staying.contains(file.id()))
              .toList();
    }
    if (!candidates.isEmpty()) {
      evidenceOf(sampler.sample(candidates, pipeline::sample)).stream()
          .filter(end -> !evidence.contains(end))
          .forEach(evidence::add);
    }
    if (evidence.isEmpty()) {
      return sampled;
    }
    Schema found = join(evidence).filter(column -> column.type() != Plain.NULL);
    Schema columns = sampled.columns().merge(found, (old, now) -> old.withType(now.type()));
    // A query that fits only the old types has no other answer.
    return new JournalEntry.Sampled(fits(columns) ? columns : sampled.columns(), evidence, false);
  }

  private boolean fits(Schema columns) {
    try {
      bind(columns);
      return true;
    } catch (Failure failure) {
      if (failure.category() != Failure.Category.REQUEST) {
        throw failure;
      }
      return false;
    }
  }

  private Schema join(List<FileTypes> files) {
    Schema columns = Schema.EMPTY;
    for (FileTypes file : files) {
      columns = types.merge(columns, file);
    }
    return columns;
  }

  private List<FileTypes> evidenceOf(List<FileTypes> files) {
    return files.stream()
        .map(file -> new FileTypes(file.file(), types.deciding(file.columns()), file.origin()))
        .filter(file -> file.columns().size() > 0)
        .toList();
  }
}
