package dev.winnow.source.s3;

import dev.winnow.http.Origin;
import dev.winnow.support.Environment;
import dev.winnow.support.Failures;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The server that has a bucket. Only the environment can name one, never a config file or a state,
 * so neither can direct a signature elsewhere.
 *
 * @param custom the URL that the environment gives; null for the provider's own servers
 */
record Endpoint(BucketAddress address, @Nullable String custom) {
  /** Other names do not fit the wildcard of Amazon's certificate, or are no host names. */
  private static final Pattern AS_A_HOST = Pattern.compile("[a-z0-9][a-z0-9-]{1,61}[a-z0-9]");

  static Endpoint of(BucketAddress address, Map<String, String> environment) {
    for (String name :
        address.isGoogle()
            ? List.of("STORAGE_EMULATOR_HOST")
            : List.of("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")) {
      Optional<String> url = Environment.value(environment, name);
      if (url.isPresent() && (Origin.of(url.get()).isEmpty() || url.get().matches(".*[@?#].*"))) {
        throw Failures.request(
            name + " is not a plain URL. Write it like https://HOST:PORT, or unset it.");
      } else if (url.isPresent()) {
        return new Endpoint(
            address,
            Origin.of(url.get()).orElseThrow()
                + url.get().replaceFirst("^[^/]*//[^/]*", "").replaceFirst("/+$", ""));
      }
    }
    return new Endpoint(address, null);
  }

  /** With a final slash. {@code region} is empty until it is known. */
  String bucketUrl(String region) {
    String bucket = address.bucket();
    if (custom != null || address.isGoogle()) {
      return Objects.requireNonNullElse(custom, "https://storage.googleapis.com")
          + "/"
          + bucket
          + "/";
    }
    String host =
        "s3."
            + (region.isEmpty() ? "" : region + ".")
            + "amazonaws.com"
            + (region.startsWith("cn-") ? ".cn" : "");
    return AS_A_HOST.matcher(bucket).matches()
        ? "https://" + bucket + "." + host + "/"
        : "https://" + host + "/" + bucket + "/";
  }

  /** Whether nobody on the way can read a request. */
  boolean isPrivate() {
    Origin origin = Origin.of(bucketUrl("")).orElseThrow();
    return origin.isEncrypted() || origin.isLoopback();
  }
}
