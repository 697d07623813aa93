package dev.winnow.http;

/**
 * Decides how many requests may be in flight, from how the recent ones went.
 *
 * <p>A few scattered errors are noise and change nothing. Many at once mean that the server is
 * crowded: the limit falls to what it accepted, and from then on rises only in steps that are taken
 * back at the first refusal.
 */
final class Concurrency {
  private static final int FIRST_LIMIT = 16;

  /** Fewer outcomes than this cannot tell noise from crowding. */
  private static final int ROUND = 32;

  private static final double CROWDED_SHARE = 0.2;
  private static final int CALM_ROUNDS_BEFORE_A_STEP = 4;

  private final int max;
  private int limit;
  private boolean wasCrowded;
  private int served;
  private int refused;
  private int staleOutcomes;
  private int calmRounds;
  private int step = 1;
  private int limitBeforeStep;
  private long roundBytes;
  private long roundStartNanos;
  private double bestBytesPerNano;

  Concurrency(int max, long nowNanos) {
    this.max = max;
    this.limit = Math.min(max, FIRST_LIMIT);
    this.roundStartNanos = nowNanos;
  }

  int limit() {
    return limit;
  }

  /** A request that mostly waited for its reply to start leaves the link idle: more will help. */
  void served(double waitSeconds, double bodySeconds, long bytes, long nowNanos) {
    served++;
    roundBytes += bytes;
    if (!wasCrowded && waitSeconds * 2 > bodySeconds && refused <= served * CROWDED_SHARE / 2) {
      setLimit(limit + 3);
    }
    endRoundIfFull(nowNanos);
  }

  void refused(long nowNanos) {
    refused++;
    endRoundIfFull(nowNanos);
  }

  private void endRoundIfFull(long nowNanos) {
    if (staleOutcomes > 0) {
      staleOutcomes--;
      served = 0;
      refused = 0;
    }
    if (served + refused < ROUND) {
      return;
    }
    double bytesPerNano = (double) roundBytes / Math.max(1, nowNanos - roundStartNanos);
    if (served == 0) {
      // An outage says nothing about what the server can take: start afresh when it is over.
      setLimit(limit / 2);
      bestBytesPerNano = 0;
    } else if (refused > ROUND * CROWDED_SHARE) {
      wasCrowded = true;
      calmDown(
          limitBeforeStep > 0 ? limitBeforeStep : Math.max(limit * 2 / 3, limit * served / ROUND));
    } else if (wasCrowded) {
      feelTheWay();
    } else if (bytesPerNano > bestBytesPerNano * 1.1) {
      bestBytesPerNano = bytesPerNano;
      setLimit(limit + (limit + 1) / 2);
    }
    served = 0;
    refused = 0;
    roundBytes = 0;
    roundStartNanos = nowNanos;
  }

  private void feelTheWay() {
    if (refused > 0 && limitBeforeStep > 0) {
      calmDown(limitBeforeStep);
    } else if (refused > 2) {
      calmDown(Math.max(limit - 1, Math.min(limit, FIRST_LIMIT / 2)));
    } else if (refused == 0 && (limitBeforeStep > 0 || ++calmRounds >= CALM_ROUNDS_BEFORE_A_STEP)) {
      limitBeforeStep = limit;
      setLimit(limit + step);
      step = Math.min(max, step * 2);
    }
  }

  private void calmDown(int newLimit) {
    // The requests in flight were sent under the old limit, and say nothing of the new one.
    staleOutcomes = limit;
    setLimit(newLimit);
    calmRounds = 0;
    limitBeforeStep = 0;
    step = 1;
  }

  private void setLimit(int wanted) {
    limit = Math.max(1, Math.min(max, wanted));
  }
}
