package dev.winnow.options;

import java.time.Duration;
import java.util.Map;

/**
 * How hard to press a server, and for how long.
 *
 * @param environment where the proxy variables are looked up
 */
public record HttpPolicy(
    int maxConnections,
    int retries,
    Duration retryFor,
    long maxBytes,
    Map<String, String> environment) {
  @Override
  public String toString() {
    return "HttpPolicy";
  }
}
