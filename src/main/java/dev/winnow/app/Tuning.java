package dev.winnow.app;

import dev.winnow.support.Clock;
import dev.winnow.sync.WaveSchedule;

/**
 * What users never set, and tests do.
 *
 * @param lingerMillis how long a small file waits for others to share its statement: long enough to
 *     fill a batch of tiny files, and short against any pull that has many
 * @param splitBytes of the needed columns. Smaller splits cost more statements; larger ones overlap
 *     less, and lose more to an interruption
 */
public record Tuning(
    Clock clock, WaveSchedule.Thresholds waves, long lingerMillis, long splitBytes) {
  public static final Tuning DEFAULT =
      new Tuning(Clock.SYSTEM, WaveSchedule.Thresholds.DEFAULT, 250, 16 << 20);
}
