package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.winnow.model.Dates;
import dev.winnow.model.Description;
import dev.winnow.model.FileTypes;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of the journal. The JSON names here and in the records it holds are the stored format.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "op")
@JsonSubTypes({
  @JsonSubTypes.Type(value = JournalEntry.Request.class, name = "request"),
  @JsonSubTypes.Type(value = JournalEntry.Command.class, name = "command"),
  @JsonSubTypes.Type(value = JournalEntry.Sampled.class, name = "sampled"),
  @JsonSubTypes.Type(value = JournalEntry.Status.class, name = "status"),
  @JsonSubTypes.Type(value = JournalEntry.NewSchema.class, name = "schema"),
  @JsonSubTypes.Type(value = JournalEntry.NewProvenances.class, name = "provenance"),
  @JsonSubTypes.Type(value = JournalEntry.Staged.class, name = "staged"),
  @JsonSubTypes.Type(value = JournalEntry.Kept.class, name = "kept"),
  @JsonSubTypes.Type(value = JournalEntry.Publish.class, name = "publish"),
  @JsonSubTypes.Type(value = JournalEntry.Moved.class, name = "moved"),
  @JsonSubTypes.Type(value = JournalEntry.Holds.class, name = "holds")
})
public sealed interface JournalEntry {
  /** Everything that decides the rows and their layout, except the dates. It is the first entry. */
  record Request(@JsonProperty("options") Map<String, String> options) implements JournalEntry {
    public Request {
      options = Collections.unmodifiableMap(new LinkedHashMap<>(options));
    }
  }

  /**
   * With the request, all that it takes to make the folder again.
   *
   * @param dates those of every run that has finished
   * @param keyRanges the first and the last category key of each; empty text leaves a side open
   */
  record Command(
      @JsonProperty("inputs") Inputs inputs,
      @JsonProperty("dates") Dates dates,
      @JsonProperty("keyRanges") List<List<String>> keyRanges)
      implements JournalEntry {
    public Command {
      Objects.requireNonNull(inputs);
      Objects.requireNonNull(dates);
      keyRanges = keyRanges.stream().map(range -> List.of(range.get(0), range.get(1))).toList();
      Objects.checkIndex(0, keyRanges.size());
    }
  }

  /**
   * The source's columns, at whose types every file is filtered.
   *
   * @param evidence the files that made the types of the filtered columns what they are
   * @param format1Signatures whether the files were stamped with signatures as format 1 computed
   *     them
   */
  record Sampled(
      @JsonProperty("columns") Schema columns,
      @JsonProperty("evidence") List<FileTypes> evidence,
      @JsonProperty("format1Signatures") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
          boolean format1Signatures)
      implements JournalEntry {
    public Sampled {
      Objects.requireNonNull(columns);
      evidence = List.copyOf(evidence);
    }
  }

  /**
   * Which runs have started and not ended.
   *
   * @param unfinished their days
   * @param keyRanges the bounds on category keys of each; empty text for a run without any
   * @param dataset as the last finished run saw it
   */
  record Status(
      @JsonProperty("unfinished") Dates unfinished,
      @JsonProperty("keyRanges") List<String> keyRanges,
      @JsonProperty("dataset") Description dataset)
      implements JournalEntry {
    public static final Status NONE = new Status(Dates.NONE, List.of(), Description.NONE);

    public Status {
      Objects.requireNonNull(unfinished);
      Objects.requireNonNull(dataset);
      keyRanges = List.copyOf(keyRanges);
    }

    public Status afterStart(Dates days, String keyRange) {
      return with(new Status(days, List.of(keyRange), dataset));
    }

    /** With another journal's unfinished runs too. */
    public Status with(Status other) {
      return new Status(
          unfinished.union(other.unfinished),
          Stream.concat(keyRanges.stream(), other.keyRanges.stream()).distinct().toList(),
          dataset);
    }

    /** What other runs left unfinished still counts, unless the folder has none of those days. */
    public Status afterFinish(Dates days, String keyRange, Dates daysHeld, Description seen) {
      List<String> otherRanges =
          keyRanges.stream().filter(range -> !range.equals(keyRange)).toList();
      Dates left =
          keyRange.isEmpty() || otherRanges.isEmpty() ? unfinished.minus(days) : unfinished;
      Description known = seen.equals(Description.NONE) ? dataset : seen;
      return left.overlaps(daysHeld)
          ? new Status(left, keyRange.isEmpty() ? keyRanges : otherRanges, known)
          : new Status(Dates.NONE, List.of(), known);
    }
  }

  /** Schemas are numbered from zero, in the order of these entries. */
  record NewSchema(@JsonProperty("columns") Schema columns) implements JournalEntry {}

  /** Provenances are numbered from zero, in order. */
  record NewProvenances(@JsonProperty("items") List<Provenance> items) implements JournalEntry {}

  /**
   * Source files that have been read, and the staged files that hold their rows, if any matched.
   */
  record Staged(
      @JsonProperty("sources") List<IngestedFile> sources,
      @JsonProperty("files") List<StagedFile> files)
      implements JournalEntry {}

  /** All the withdrawn source files, by id, whose rows the user chose to keep. */
  record Kept(@JsonProperty("sources") Spans sources) implements JournalEntry {}

  /**
   * The intent to change the output folder. It counts as done from here on; recovery sees to that.
   *
   * @param needReread published source files of which rows are now gone or changed
   * @param partial the partial partitions by name; null leaves them as they are
   */
  record Publish(
      @JsonProperty("published") Spans published,
      @JsonProperty("forgotten") Spans forgotten,
      @JsonProperty("lost") Spans needReread,
      @JsonProperty("layout") Layout layout,
      @JsonProperty("added") List<OutputFile> added,
      @JsonProperty("removed") List<String> removed,
      @JsonProperty("partial") @Nullable Map<String, PartialPartition> partial)
      implements JournalEntry {
    public Publish {
      Objects.requireNonNull(layout);
      removed.forEach(OutputFile::requireSafePath);
    }

    /** One that adds no file and no row. */
    public static Publish dropping(
        Spans forgotten, Spans needReread, Layout layout, List<String> removed) {
      return new Publish(Spans.NONE, forgotten, needReread, layout, List.of(), removed, null);
    }
  }

  /** The last intent's files have been renamed and deleted. */
  record Moved() implements JournalEntry {}

  /** Published source files and output files, as a journal that was rewritten states them. */
  record Holds(
      @JsonProperty("sources") List<IngestedFile> sources,
      @JsonProperty("files") List<OutputFile> files)
      implements JournalEntry {}
}
