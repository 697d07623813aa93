package dev.winnow.scan;

import dev.winnow.io.LocalCopy;
import dev.winnow.io.Payoff;
import dev.winnow.io.RangeFile;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import dev.winnow.parquet.ColumnTraits;
import dev.winnow.parquet.Excerpt;
import dev.winnow.parquet.Footer;
import dev.winnow.parquet.RowSelection;
import dev.winnow.parquet.Skipping;
import dev.winnow.query.Batch;
import dev.winnow.query.Pushdown;
import dev.winnow.relation.Int96Reading;
import dev.winnow.support.FileFailure;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Fetches and writes the excerpts of one split, one after the other, into its local copy. */
final class ExcerptFetch {
  /** What the statement that tries cut pages costs, as bytes that could have been moved. */
  private static final long TRIAL_BYTES = 300_000;

  private final SplitFetch.Context context;
  private final Split split;
  private final LocalCopy copy;
  private final RangeFile file;
  private final Schema schema;
  private final Pushdown pushdown;
  private Spans fetchedTwice = Spans.NONE;

  /** False until an excerpt has shown it. */
  private boolean lacksChecksums;

  ExcerptFetch(
      SplitFetch.Context context, Split split, LocalCopy copy, Schema schema, Pushdown pushdown) {
    this.context = context;
    this.split = split;
    this.copy = copy;
    this.file = copy.file();
    this.schema = schema;
    this.pushdown = pushdown;
  }

  /** {@code alongside} is fetched with the first of the excerpt's own bytes. */
  FetchedSplit fetch(
      RowSelection rows, List<Integer> columns, Batch.Filter filter, Spans alongside) {
    return fetch(rows, columns, filter, alongside, spans -> {});
  }

  /** Once its pages are found, the split's progress is known. */
  FetchedSplit fetchLast(RowSelection rows, List<Integer> columns, Batch.Filter filter) {
    return fetch(rows, columns, filter, Spans.NONE, copy::expect);
  }

  private FetchedSplit fetch(
      RowSelection rows,
      List<Integer> columns,
      Batch.Filter filter,
      Spans alongside,
      Consumer<Spans> planned) {
    Payoff cuts = context.fetcher().hints().payoffOfCuts();
    var skipping =
        new Skipping(
            context.fetcher().costs().gapBetweenPages(),
            lacksChecksums,
            cuts.leastAtStake(TRIAL_BYTES),
            context.nulls());
    Excerpt excerpt =
        context.cpu().run(() -> new Excerpt(rows, columns).skippingPages(file, skipping));
    Supplier<FetchedSplit> write =
        () -> {
          for (Spans missing = missingOrWritten(excerpt);
              !missing.isEmpty();
              missing = missingOrWritten(excerpt)) {
            Spans spans = excerpt.spans();
            planned.accept(spans);
            copy.reserve(spans.minus(file.held()).size());
            copy.fetch(missing.union(alongside));
          }
          return describe(excerpt, rows.footer(), columns, filter);
        };
    FetchedSplit fetched = write.get();
    lacksChecksums = !excerpt.hasChecksums(file);
    if (!excerpt.cut().isEmpty()) {
      boolean suffices = context.selector().canRead(fetched, excerpt.cut());
      cuts.record(suffices ? 1 : 0);
      if (!suffices) {
        excerpt.takePagesWhole();
        fetched = write.get();
      }
    }
    if (context.selector().canReassemble(fetched)) {
      return fetched;
    }
    excerpt.avoidShredding();
    return write.get();
  }

  private FetchedSplit describe(
      Excerpt excerpt, Footer footer, List<Integer> columns, Batch.Filter filter) {
    Int96Reading reading = int96Of(footer, columns);
    Set<String> projected =
        pushdown.neededFields().keySet().stream()
            .map(column -> schema.get(column).name())
            .collect(Collectors.toSet());
    var layout =
        new Batch.Excerpts(
            excerpt.isMarked(), filter, reading.unit(), projected, excerpt.shredded());
    return FetchedSplit.of(
        split,
        copy,
        new Batch.Shape(reading.columns(), null, pushdown.dates(), layout),
        FetchedSplit.Place.LOCAL_COPY,
        excerpt.spans().size());
  }

  private Int96Reading int96Of(Footer footer, List<Integer> columns) {
    var excerpted = new Schema(columns.stream().map(schema::get).toList());
    List<Integer> held =
        IntStream.range(0, columns.size())
            .filter(i -> ColumnTraits.hasInt96(footer, columns.get(i)))
            .boxed()
            .toList();
    Int96Reading reading =
        Int96Reading.of(context.query().query.engine, List.of(file.path()), excerpted, held);
    reading
        .refusals()
        .forEach((i, reason) -> {
          throw FileFailure.damaged(
              "column \""
                  + excerpted.get(i).name()
                  + "\" "
                  + reason
                  + ". Leave it out of the query");
        });
    return reading;
  }

  /** The damage may have happened on the way, so such pages are fetched once more. */
  private Spans damagedIn(Excerpt excerpt) {
    Spans damaged = excerpt.damaged(file);
    if (!damaged.isEmpty()
        && (!damaged.intersect(fetchedTwice).isEmpty() || !copy.forget(damaged))) {
      throw FileFailure.damaged(
          "the page at byte " + damaged.hull().start() + " fails its checksum");
    }
    fetchedTwice = fetchedTwice.union(damaged);
    return damaged;
  }

  private Spans missingOrWritten(Excerpt excerpt) {
    return context
        .cpu()
        .run(() -> {
          Spans unfetched = excerpt.missing(file);
          Spans missing = unfetched.isEmpty() ? damagedIn(excerpt) : unfetched;
          if (missing.isEmpty()) {
            excerpt.write(file);
          }
          return missing;
        });
  }
}
