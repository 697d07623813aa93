package dev.winnow.options;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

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

  /** The file of further certificates to trust. */
  public Optional<Path> certificates() {
    return certificatesIn(environment);
  }

  public static Optional<Path> certificatesIn(Map<String, String> environment) {
    return Optional.ofNullable(environment.get("SSL_CERT_FILE"))
        .filter(name -> !name.isBlank())
        .map(Path::of);
  }
}
