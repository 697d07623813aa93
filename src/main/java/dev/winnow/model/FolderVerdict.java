package dev.winnow.model;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * What the names of folders prove of all rows below them.
 *
 * @param mayMatch false if none passes the filter
 * @param day the day that {@code --date-column} gives each; null if the names do not tell
 */
public record FolderVerdict(boolean mayMatch, @Nullable LocalDate day) {
  public static final FolderVerdict UNKNOWN = new FolderVerdict(true, null);
}
