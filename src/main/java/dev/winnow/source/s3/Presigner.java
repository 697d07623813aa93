package dev.winnow.source.s3;

import dev.winnow.support.Environment;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * Signs URLs with the credentials of AWS's chain. It is the only class that loads AWS's library,
 * which a public bucket never needs.
 */
final class Presigner implements AutoCloseable {

  /** Google's HMAC keys are kept where AWS's are, and their ids start with this. */
  private static final String GOOGLE_KEY = "GOOG";

  private final Endpoint endpoint;
  private final AwsCredentialsProvider provider;
  private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();

  /** Throws if there are no credentials that may go to the endpoint. */
  Presigner(Endpoint endpoint, Map<String, String> environment) {
    this.endpoint = endpoint;
    this.provider =
        keysIn(environment)
            .<AwsCredentialsProvider>map(StaticCredentialsProvider::create)
            .orElseGet(() ->
                endpoint.address().isGoogle()
                    ? ProfileCredentialsProvider.create()
                    : DefaultCredentialsProvider.builder().build());
    credentials();
  }

  /** AWS's library sees only the process's environment, and a program may pass another. */
  private static Optional<AwsCredentials> keysIn(Map<String, String> environment) {
    String id = Environment.value(environment, "AWS_ACCESS_KEY_ID").orElse(null);
    String secret = Environment.value(environment, "AWS_SECRET_ACCESS_KEY").orElse(null);
    if (id == null || secret == null) {
      return Optional.empty();
    }
    return Optional.of(
        Environment.value(environment, "AWS_SESSION_TOKEN")
            .<AwsCredentials>map(token -> AwsSessionCredentials.create(id, secret, token))
            .orElseGet(() -> AwsBasicCredentials.create(id, secret)));
  }

  private AwsCredentials credentials() {
    AwsCredentials found;
    try {
      found = provider.resolveCredentials();
    } catch (SdkException | IllegalArgumentException | IllegalStateException none) {
      // The library's message may quote a file of keys, or what a credential process printed.
      throw noCredentials("no credentials were found, or they have expired");
    }
    if (found.accessKeyId().startsWith(GOOGLE_KEY) != endpoint.address().isGoogle()
        && (endpoint.address().isGoogle() || endpoint.custom() == null)) {
      throw noCredentials("the credentials that were found are for another provider");
    } else if (found instanceof AwsSessionCredentials && !endpoint.isPrivate()) {
      throw Failures.access(
          "the session token would cross the network unencrypted. Use https:// in"
              + " AWS_ENDPOINT_URL.");
    }
    return found;
  }

  private Failure noCredentials(String reason) {
    return Failures.access(
        "%s is not public, and %s. %s"
            .formatted(
                endpoint.address().root(),
                reason,
                endpoint.address().isGoogle()
                    ? "Put a Google HMAC key in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
                    : "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE; for single"
                        + " sign-on, run `aws sso login`."));
  }

  /** The signature leaves the headers free, so one link serves every range. */
  String sign(String url, String region, Instant now) {
    SdkHttpRequest request =
        SdkHttpRequest.builder().method(SdkHttpMethod.GET).uri(URI.create(url)).build();
    return signer
        .sign(signing ->
            signing
                .identity(credentials())
                .request(request)
                .putProperty(AwsV4FamilyHttpSigner.SERVICE_SIGNING_NAME, "s3")
                .putProperty(AwsV4HttpSigner.REGION_NAME, region.isEmpty() ? "us-east-1" : region)
                .putProperty(
                    AwsV4FamilyHttpSigner.AUTH_LOCATION,
                    AwsV4FamilyHttpSigner.AuthLocation.QUERY_STRING)
                .putProperty(AwsV4FamilyHttpSigner.EXPIRATION_DURATION, BucketAccess.SIGNATURE_LIFE)
                .putProperty(AwsV4FamilyHttpSigner.DOUBLE_URL_ENCODE, false)
                .putProperty(AwsV4FamilyHttpSigner.NORMALIZE_PATH, false)
                .putProperty(AwsV4FamilyHttpSigner.PAYLOAD_SIGNING_ENABLED, false)
                .putProperty(HttpSigner.SIGNING_CLOCK, java.time.Clock.fixed(now, ZoneOffset.UTC)))
        .request()
        .getUri()
        .toString();
  }

  @Override
  public void close() {
    if (provider instanceof SdkAutoCloseable closeable) {
      closeable.close();
    }
  }
}
