package dev.winnow.store.journal;

import dev.winnow.model.FileId;
import dev.winnow.model.Spans;
import java.util.Collection;
import java.util.List;

/**
 * A source file that a folder holds, and how far it has come.
 *
 * @param splits the file, or each of the splits that it was read in
 * @param kept whether it was withdrawn, and the user chose to keep its rows
 * @param hasRows false if it is staged, or the output never had a row of it
 */
public record Holding(List<IngestedFile> splits, State state, boolean kept, boolean hasRows) {
  public enum State {
    STAGED,
    PUBLISHED,
    /** Published, but some of its rows are gone or changed. */
    NEEDS_REREAD
  }

  /** Its splits differ only in their ids, row groups and schemas. */
  public IngestedFile source() {
    return splits.get(0);
  }

  /** That of its first split. A change takes all of a file's splits or none. */
  public int id() {
    return source().id();
  }

  /** Those of all their splits. */
  public static Spans idsOf(Collection<Holding> holdings) {
    return IngestedFile.idsOf(holdings.stream().flatMap(holding -> holding.splits.stream()));
  }

  public FileId file() {
    return source().file();
  }

  public boolean isStaged() {
    return state == State.STAGED;
  }

  /** An earlier choice to keep it was about other rows than it has now. */
  public Holding damaged() {
    return new Holding(splits, State.NEEDS_REREAD, false, hasRows);
  }
}
