package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.RowGroupRun;
import dev.winnow.model.Spans;
import dev.winnow.model.TypeOrigin;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a source file or of a split of it, whose rows are staged or published.
 *
 * @param dates the days that were asked of it
 * @param untrimmed whether it gave its other days too
 * @param partitionDays the days that its partition stood for; null in format 1
 * @param schema the number of its rows' schema in the journal
 * @param signature the types at which the filter ran
 * @param provenance the number of its provenance in the journal; null in format 1
 * @param split null for a whole file
 * @param shuffled whether its rows may lie in another order within a partition than in the file
 */
public record IngestedFile(
    @JsonProperty("id") int id,
    @JsonProperty("file") FileId file,
    @JsonProperty("dates") Dates dates,
    @JsonProperty("untrimmed") @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean untrimmed,
    @JsonProperty("partitionDays") @Nullable Dates partitionDays,
    @JsonProperty("schema") int schema,
    @JsonProperty("typing") TypeOrigin typeOrigin,
    @JsonProperty("signature") String signature,
    @JsonProperty("provenance") @Nullable Integer provenance,
    @JsonProperty("split") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Share split,
    @JsonProperty("shuffled") @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean shuffled) {
  /** {@code reading} is the same for the splits that make up one file: the id of the first. */
  public record Share(@JsonProperty("reading") int reading, @JsonProperty("run") RowGroupRun run) {
    public Share {
      Objects.requireNonNull(run);
    }
  }

  public IngestedFile {
    Objects.requireNonNull(file);
    Objects.requireNonNull(dates);
    Objects.requireNonNull(typeOrigin);
    signature = signature.intern();
  }

  /** The same under the numbers of another journal, whose ids are higher by {@code offset}. */
  public IngestedFile renumbered(int offset, int newSchema, @Nullable Integer newProvenance) {
    return new IngestedFile(
        id + offset,
        file,
        dates,
        untrimmed,
        partitionDays,
        newSchema,
        typeOrigin,
        signature,
        newProvenance,
        split == null ? null : new Share(split.reading + offset, split.run),
        shuffled);
  }

  /** The same reading, for another request that has taken over its rows. */
  public IngestedFile reused(String otherSignature, boolean keepsOrder) {
    return new IngestedFile(
        id,
        file,
        dates,
        untrimmed,
        partitionDays,
        schema,
        typeOrigin,
        otherSignature,
        provenance,
        split,
        shuffled || !keepsOrder);
  }

  public static Spans idsOf(Stream<IngestedFile> sources) {
    return Spans.ofEach(sources.map(IngestedFile::id).toList());
  }

  /** The ordinals of the row groups that these splits have. */
  public static Spans rowGroupsOf(List<IngestedFile> splits) {
    return Spans.of(
        splits.stream()
            .flatMap(each -> Objects.requireNonNull(each.split).run.groups().list().stream())
            .toList());
  }

  /** Whether it is a split of the same version of the file, and was filtered in the same way. */
  public boolean isSplitOf(
      FileId other, Dates otherDates, String otherSignature, Supplier<String> footerDigest) {
    return split != null
        && file.equals(other)
        && dates.equals(otherDates)
        && signature.equals(otherSignature)
        && split.run.footer().equals(footerDigest.get());
  }
}
