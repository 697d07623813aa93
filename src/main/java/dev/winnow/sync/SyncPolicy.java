package dev.winnow.sync;

import dev.winnow.options.Settings;
import dev.winnow.options.Settings.Withdrawn;
import org.jspecify.annotations.Nullable;

/**
 * The user's choices that bear on a plan, beyond the range.
 *
 * @param sample how many files to read; zero for all
 * @param listsAccumulate whether a list of URLs says nothing of the folders that it does not name,
 *     as for downloads
 */
public record SyncPolicy(
    Withdrawn withdrawn, int sample, Settings.@Nullable Shard shard, boolean listsAccumulate) {
  public static SyncPolicy ofFetch(Settings.Output output) {
    return new SyncPolicy(output.withdrawn(), output.sample(), output.shard(), false);
  }

  public static SyncPolicy ofDownload(Settings.Output output) {
    return new SyncPolicy(output.withdrawn(), 0, null, true);
  }
}
