package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.winnow.model.Dates;
import dev.winnow.model.Description;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import dev.winnow.store.OutputFolder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One line of the journal. The JSON names here and in the records it holds are the stored format.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "op")
@JsonSubTypes({
  @JsonSubTypes.Type(value = JournalEntry.Request.class, name = "request"),
  @JsonSubTypes.Type(value = JournalEntry.Sampled.class, name = "sampled"),
  @JsonSubTypes.Type(value = JournalEntry.Status.class, name = "status"),
  @JsonSubTypes.Type(value = JournalEntry.NewSchema.class, name = "schema"),
  @JsonSubTypes.Type(value = JournalEntry.Staged.class, name = "staged"),
  @JsonSubTypes.Type(value = JournalEntry.Publish.class, name = "publish"),
  @JsonSubTypes.Type(value = JournalEntry.Moved.class, name = "moved"),
  @JsonSubTypes.Type(value = JournalEntry.Holds.class, name = "holds")
})
public sealed interface JournalEntry {
  /** Everything that decides the rows and their layout, except the dates. */
  record Request(@JsonProperty("options") Map<String, String> options) implements JournalEntry {
    public Request {
      Objects.requireNonNull(options);
    }
  }

  /** The source's columns, whose types every file is filtered at. */
  record Sampled(@JsonProperty("columns") Schema columns) implements JournalEntry {
    public Sampled {
      Objects.requireNonNull(columns);
    }
  }

  /** {@code unfinished} holds the days of every pull that started and has not ended. */
  record Status(
      @JsonProperty("unfinished") Dates unfinished, @JsonProperty("dataset") Description dataset)
      implements JournalEntry {
    public Status {
      Objects.requireNonNull(unfinished);
      Objects.requireNonNull(dataset);
    }
  }

  /** Schemas are numbered from zero, in the order of these entries. */
  record NewSchema(@JsonProperty("columns") Schema columns) implements JournalEntry {}

  /**
   * Source files that have been read.
   *
   * @param rows null if none matched
   */
  record Staged(
      @JsonProperty("sources") List<IngestedFile> sources,
      @JsonProperty("rows") @Nullable StagedFile rows)
      implements JournalEntry {}

  /** Its rows' sources are numbered from {@code firstSource} on. */
  record StagedFile(
      @JsonProperty("name") String name,
      @JsonProperty("bytes") long bytes,
      @JsonProperty("checksum") String checksum,
      @JsonProperty("stored") int stored,
      @JsonProperty("firstSource") int firstSource,
      @JsonProperty("sourceCount") int sourceCount) {
    public StagedFile {
      OutputFolder.requireInside(name);
    }
  }

  /**
   * The intent to change the output folder. It counts as done from here on; recovery sees to that.
   */
  record Publish(
      @JsonProperty("published") Spans published,
      @JsonProperty("forgotten") Spans forgotten,
      @JsonProperty("lost") Spans lost,
      @JsonProperty("layout") Layout layout,
      @JsonProperty("added") List<OutputFile> added,
      @JsonProperty("removed") List<String> removed)
      implements JournalEntry {
    public Publish {
      Objects.requireNonNull(layout);
      removed.forEach(OutputFolder::requireInside);
    }
  }

  /** The last intent's files have been renamed and deleted. */
  record Moved() implements JournalEntry {}

  /** Published sources and files, as a journal that was rewritten states them. */
  record Holds(
      @JsonProperty("sources") List<IngestedFile> sources,
      @JsonProperty("files") List<OutputFile> files)
      implements JournalEntry {}
}
