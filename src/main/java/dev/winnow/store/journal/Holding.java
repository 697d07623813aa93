package dev.winnow.store.journal;

import dev.winnow.model.FileId;

/**
 * A source file that a folder holds, and how far it has come.
 *
 * @param kept whether it was withdrawn, and the user chose to keep its rows
 * @param hasRows false if it is staged, or the output never had a row of it
 */
public record Holding(IngestedFile source, State state, boolean kept, boolean hasRows) {
  public enum State {
    STAGED,
    PUBLISHED,
    /** Published, but some of its rows are gone or changed. */
    NEEDS_REREAD
  }

  public int id() {
    return source.id();
  }

  public FileId file() {
    return source.file();
  }

  public boolean isStaged() {
    return state == State.STAGED;
  }

  /** An earlier choice to keep it was about other rows than it has now. */
  public Holding damaged() {
    return new Holding(source, State.NEEDS_REREAD, false, hasRows);
  }
}
