package dev.winnow.options;

import java.time.Duration;
import java.util.Map;

/**
 * The limits on connections, retries and bytes.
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

  /**
   * More than there are connections, since some files or requests are always waiting for something
   * else.
   */
  public int workers() {
    return maxConnections + maxConnections / 2 + 2;
  }
}
