package dev.winnow.http;

import java.io.IOException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Tells a broken file from an outage, by asking for one byte of other files. */
final class OutageProbe {
  private static final int KEPT = 4;
  private static final long OUTAGE_CACHE_NANOS = Duration.ofMillis(500).toNanos();

  private final Exchange exchange;
  private final List<Link> sample = new ArrayList<>();
  private final Object asking = new Object();
  private long seen;
  private volatile @Nullable Link lastServed;
  private long allFailedAtNanos = System.nanoTime() - OUTAGE_CACHE_NANOS;

  OutageProbe(Exchange exchange) {
    this.exchange = exchange;
  }

  /** Keeps an even sample of all listed files, since broken ones tend to be neighbours. */
  synchronized void consider(Link link) {
    long place = ThreadLocalRandom.current().nextLong(++seen);
    if (sample.size() < KEPT) {
      sample.add(link);
    } else if (place < KEPT) {
      sample.set((int) place, link);
    }
  }

  void served(Link link) {
    lastServed = link;
  }

  boolean isOutage(Link failing, IOException failure) {
    List<Link> others = othersThan(failing);
    if (others.isEmpty()) {
      // With no other file to probe, only a server that cannot be reached at all counts.
      return failure instanceof SocketException || failure instanceof UnknownHostException;
    }
    synchronized (asking) {
      if (System.nanoTime() - allFailedAtNanos < OUTAGE_CACHE_NANOS) {
        return true;
      }
      boolean outage = others.stream().noneMatch(this::answers);
      allFailedAtNanos = outage ? System.nanoTime() : allFailedAtNanos;
      return outage;
    }
  }

  private synchronized List<Link> othersThan(Link failing) {
    List<Link> others = new ArrayList<>(sample);
    Link served = lastServed;
    if (served != null) {
      others.add(0, served);
    }
    others.removeIf(failing::equals);
    return others;
  }

  private boolean answers(Link link) {
    try {
      Headers oneByte = Headers.of("Range", "bytes=0-0");
      HttpUrl url = HttpUrl.parse(link.lastUrl());
      return url != null && exchange.get(url, oneByte, Duration.ofSeconds(10), r -> true);
    } catch (IOException e) {
      return e instanceof HttpStatusException status && !status.isRetryable();
    }
  }
}
