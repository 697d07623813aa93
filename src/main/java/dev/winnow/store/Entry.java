package dev.winnow.store;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.winnow.model.Dates;
import dev.winnow.model.Description;
import dev.winnow.model.Schema;
import dev.winnow.model.Spans;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One line of the journal. The JSON names here and in the records it holds are the stored format.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "op")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Entry.Request.class, name = "request"),
  @JsonSubTypes.Type(value = Entry.Sampled.class, name = "sampled"),
  @JsonSubTypes.Type(value = Entry.Status.class, name = "status"),
  @JsonSubTypes.Type(value = Entry.NewSchema.class, name = "schema"),
  @JsonSubTypes.Type(value = Entry.Staged.class, name = "staged"),
  @JsonSubTypes.Type(value = Entry.Publish.class, name = "publish"),
  @JsonSubTypes.Type(value = Entry.Moved.class, name = "moved"),
  @JsonSubTypes.Type(value = Entry.Holds.class, name = "holds")
})
sealed interface Entry {
  /** Everything that decides the rows and their layout, except the dates. */
  record Request(@JsonProperty("options") Map<String, String> options) implements Entry {
    public Request {
      Objects.requireNonNull(options);
    }
  }

  /** The source's columns, whose types every file is filtered at. */
  record Sampled(@JsonProperty("columns") Schema columns) implements Entry {
    public Sampled {
      Objects.requireNonNull(columns);
    }
  }

  /** {@code unfinished} holds the days of every pull that started and has not ended. */
  record Status(
      @JsonProperty("unfinished") Dates unfinished, @JsonProperty("dataset") Description dataset)
      implements Entry {
    public Status {
      Objects.requireNonNull(unfinished);
      Objects.requireNonNull(dataset);
    }
  }

  /** Schemas are numbered from zero, in the order of these entries. */
  record NewSchema(@JsonProperty("columns") Schema columns) implements Entry {}

  /**
   * Source files that have been read.
   *
   * @param rows null if none matched
   */
  record Staged(
      @JsonProperty("sources") List<Source> sources,
      @JsonProperty("rows") @Nullable StagedFile rows)
      implements Entry {}

  /** Its rows' sources are numbered from {@code firstSource} on. */
  record StagedFile(
      @JsonProperty("name") String name,
      @JsonProperty("bytes") long bytes,
      @JsonProperty("checksum") String checksum,
      @JsonProperty("stored") int stored,
      @JsonProperty("firstSource") int firstSource,
      @JsonProperty("sourceCount") int sourceCount) {
    public StagedFile {
      Folder.requireInside(name);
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
      implements Entry {
    public Publish {
      Objects.requireNonNull(layout);
      removed.forEach(Folder::requireInside);
    }
  }

  /** The last intent's files have been renamed and deleted. */
  record Moved() implements Entry {}

  /** Published sources and files, as a journal that was rewritten states them. */
  record Holds(
      @JsonProperty("sources") List<Source> sources, @JsonProperty("files") List<OutputFile> files)
      implements Entry {}
}
