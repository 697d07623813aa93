package dev.winnow.http;

/**
 * An adaptive concurrency limit, driven by the outcomes of recent requests.
 *
 * <p>A few scattered errors change nothing. Many at once mean overload, and an overloaded server
 * may refuse everything until the load drops. So the limit halves, and then rises only in trial
 * steps. A failed step is undone at once, and lengthens the wait before the next.
 */
final class AdaptiveLimit {
  private static final int FIRST_LIMIT = 16;

  /** Outcomes in a round. Fewer could not tell noise from overload. */
  private static final int ROUND = 32;

  /** With one request in twenty failing by chance, a round has this many once in a thousand. */
  private static final int OVERLOAD_REFUSALS = 7;

  private static final int FAILED_TRIAL_REFUSALS = 4;
  private static final int FIRST_STABLE_ROUNDS = 2;
  private static final int MAX_STABLE_ROUNDS = 64;

  private final int max;
  private int limit;
  private boolean wasOverloaded;
  private int served;
  private int refused;
  private int staleOutcomes;
  private int stableRounds;
  private int stableRoundsNeeded = FIRST_STABLE_ROUNDS;
  private int step = 1;

  /** Zero unless a step is on trial. */
  private int limitBeforeTrial;

  private long roundBytes;
  private long roundStartNanos;
  private double bestBytesPerNano;

  AdaptiveLimit(int max, long nowNanos) {
    this.max = max;
    this.limit = Math.min(max, FIRST_LIMIT);
    this.roundStartNanos = nowNanos;
  }

  int limit() {
    return limit;
  }

  /** A request that mostly waited for its reply to start leaves the link idle: more will help. */
  void served(double waitSeconds, double bodySeconds, long bytes, long nowNanos) {
    if (isStale()) {
      return;
    }
    roundBytes += bytes;
    if (!wasOverloaded && waitSeconds * 2 > bodySeconds && refused * 8 <= served) {
      setLimit(limit + 3);
    }
    if (++served + refused >= ROUND) {
      grow((double) roundBytes / (double) Math.max(1, nowNanos - roundStartNanos));
      startRound(nowNanos);
    }
  }

  void refused(long nowNanos) {
    if (!isStale()
        && ++refused >= (limitBeforeTrial > 0 ? FAILED_TRIAL_REFUSALS : OVERLOAD_REFUSALS)) {
      backOff();
      startRound(nowNanos);
    }
  }

  /** Ignores the outcomes of requests that were sent under the previous, higher limit. */
  private boolean isStale() {
    boolean stale = staleOutcomes > 0;
    staleOutcomes -= stale ? 1 : 0;
    return stale;
  }

  private void grow(double bytesPerNano) {
    if (!wasOverloaded && bytesPerNano > bestBytesPerNano * 1.1) {
      bestBytesPerNano = bytesPerNano;
      setLimit(limit + (limit + 1) / 2);
    } else if (wasOverloaded && (limitBeforeTrial > 0 || ++stableRounds >= stableRoundsNeeded)) {
      limitBeforeTrial = limit < max ? limit : 0;
      setLimit(limit + step);
      step = Math.min(max, step * 2);
    }
  }

  private void backOff() {
    // Refusing even one request at a time is an outage, which says nothing of what the server
    // takes.
    wasOverloaded = limit > 1;
    bestBytesPerNano = 0;
    staleOutcomes = limit - 1;
    stableRoundsNeeded =
        limitBeforeTrial > 0
            ? Math.min(MAX_STABLE_ROUNDS, stableRoundsNeeded * 3)
            : FIRST_STABLE_ROUNDS;
    setLimit(limitBeforeTrial > 0 ? limitBeforeTrial : limit / 2);
    limitBeforeTrial = 0;
    stableRounds = 0;
    step = 1;
  }

  private void startRound(long nowNanos) {
    served = 0;
    refused = 0;
    roundBytes = 0;
    roundStartNanos = nowNanos;
  }

  private void setLimit(int wanted) {
    limit = Math.clamp(wanted, 1, max);
  }
}
