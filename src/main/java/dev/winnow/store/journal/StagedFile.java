package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.model.PartitionRows;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import org.jspecify.annotations.Nullable;

/**
 * A file in {@code staged}, whose rows belong to the source files numbered from {@code firstSource}
 * on. A source file may have rows in several.
 *
 * @param stored the number of the schema that it has
 * @param place for a download: the path that it gets in the output folder
 * @param found for a download: whether it lay at that path already, and so is not in {@code staged}
 * @param partition if its rows are all of one; their sources are counted from {@code firstSource}
 */
public record StagedFile(
    @JsonProperty("name") String name,
    @JsonProperty("bytes") long bytes,
    @JsonProperty("checksum") String checksum,
    @JsonProperty("stored") int stored,
    @JsonProperty("firstSource") int firstSource,
    @JsonProperty("sourceCount") int sourceCount,
    @JsonProperty("place") @Nullable String place,
    @JsonProperty("found") @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean found,
    @JsonProperty("partition") @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable PartitionRows partition) {
  public StagedFile {
    OutputFile.requireSafePath(name);
    if (place != null) {
      OutputFile.requireSafePath(place);
    }
  }

  public Spans sources() {
    return Spans.of(Span.sized(firstSource, sourceCount));
  }

  /** The same under the numbers of another journal. */
  public StagedFile renumbered(int schema, int first) {
    return new StagedFile(
        name, bytes, checksum, schema, first, sourceCount, place, found, partition);
  }
}
