package dev.winnow.source.s3;

import dev.winnow.support.Failures;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Some objects of a bucket.
 *
 * @param glob an object's key, a folder or a glob; empty for all
 */
record BucketAddress(boolean isGoogle, String bucket, String glob) {
  private static final Pattern SCHEME = Pattern.compile("(?i)(s3a?|gc?s):");
  private static final Pattern ADDRESS =
      Pattern.compile("(?s)" + SCHEME + "//([A-Za-z0-9][\\w.-]{0,254})(?:/(.*))?");

  static boolean isOne(String text) {
    return SCHEME.matcher(text).lookingAt();
  }

  static BucketAddress parse(String text) {
    Matcher parts = ADDRESS.matcher(text);
    if (!parts.matches()) {
      throw Failures.request(
          "\"%s\" names no bucket. Write it like s3://BUCKET/folder/*.parquet, or with gs://."
              .formatted(text.replaceFirst("//[^/]*@", "//")));
    }
    return new BucketAddress(
        Character.toLowerCase(text.charAt(0)) == 'g',
        parts.group(2),
        Objects.requireNonNullElse(parts.group(3), ""));
  }

  /** Without the glob. */
  String root() {
    return (isGoogle ? "gs://" : "s3://") + bucket;
  }

  @Override
  public String toString() {
    return root() + (glob.isEmpty() ? "" : "/" + glob);
  }
}
