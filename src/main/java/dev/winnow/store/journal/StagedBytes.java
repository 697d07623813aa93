package dev.winnow.store.journal;

/**
 * The size of the staged files that could be published.
 *
 * @param mixed of those among them that have several partitions, and so must be encoded again
 */
public record StagedBytes(long all, long mixed) {
  public static final StagedBytes NONE = new StagedBytes(0, 0);
}
