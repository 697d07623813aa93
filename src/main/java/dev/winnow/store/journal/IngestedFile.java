package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.TypeOrigin;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a source file, whose rows are staged or published.
 *
 * @param dates the days that were asked of it
 * @param untrimmed whether it gave its other days too
 * @param partitionDays the days that its partition stood for; null in format 1
 * @param schema the number of its rows' schema in the journal
 * @param signature the types at which the filter ran
 * @param provenance the number of its provenance in the journal; null in format 1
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
    @JsonProperty("provenance") @Nullable Integer provenance) {
  public IngestedFile {
    Objects.requireNonNull(file);
    Objects.requireNonNull(dates);
    Objects.requireNonNull(typeOrigin);
    signature = signature.intern();
  }

  /** The same under the numbers of another journal. */
  public IngestedFile renumbered(int newId, int newSchema, @Nullable Integer newProvenance) {
    return new IngestedFile(
        newId,
        file,
        dates,
        untrimmed,
        partitionDays,
        newSchema,
        typeOrigin,
        signature,
        newProvenance);
  }
}
