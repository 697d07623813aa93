package dev.winnow.store.journal;

import dev.winnow.model.FileId;
import dev.winnow.model.Span;
import dev.winnow.model.Spans;
import dev.winnow.model.TypeOrigin;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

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

  /**
   * Whether its splits, by their first row groups, and then their rows in each partition have the
   * order of a Parquet file.
   */
  public boolean isInOrder() {
    List<Span> hulls =
        splits.stream()
            .map(IngestedFile::split)
            .filter(Objects::nonNull)
            .map(share -> share.run().groups().hull())
            .toList();
    return splits.stream()
            .allMatch(split -> split.typeOrigin() == TypeOrigin.STORED && !split.shuffled())
        && Spans.of(hulls).size() == hulls.stream().mapToLong(Span::length).sum();
  }

  public boolean isStaged() {
    return state == State.STAGED;
  }

  /** An earlier choice to keep it was about other rows than it has now. */
  public Holding damaged() {
    return new Holding(splits, State.NEEDS_REREAD, false, hasRows);
  }
}
