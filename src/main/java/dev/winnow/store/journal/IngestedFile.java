package dev.winnow.store.journal;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.winnow.model.Dates;
import dev.winnow.model.FileId;
import dev.winnow.model.TypeOrigin;
import java.util.Objects;

/**
 * One reading of a source file, whose rows are staged or published.
 *
 * @param dates the days whose rows were kept
 * @param schema the number of its rows' schema in the journal
 * @param signature the types at which the filter ran
 */
public record IngestedFile(
    @JsonProperty("id") int id,
    @JsonProperty("file") FileId file,
    @JsonProperty("dates") Dates dates,
    @JsonProperty("schema") int schema,
    @JsonProperty("typing") TypeOrigin typeOrigin,
    @JsonProperty("signature") String signature) {
  public IngestedFile {
    Objects.requireNonNull(file);
    Objects.requireNonNull(dates);
    Objects.requireNonNull(typeOrigin);
    signature = signature.intern();
  }

  public enum State {
    STAGED,
    PUBLISHED,
    /** Published, but some of its rows are gone or changed: it must be read again. */
    NEEDS_REREAD
  }

  /** A source and how far it has come. */
  public record Holding(IngestedFile source, State state) {}
}
