package dev.winnow.source.hf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.http.Http;
import dev.winnow.http.HttpStatusException;
import dev.winnow.http.Link;
import dev.winnow.http.Origin;
import dev.winnow.http.Quota;
import dev.winnow.support.Disk;
import dev.winnow.support.Environment;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.FileFailure;
import dev.winnow.support.PathNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The Hub that the environment names, the user's token for it, and its quota of resolves. */
public final class Hub {
  static final String DEFAULT_ENDPOINT = "https://huggingface.co";

  private static final Pattern FILE_LINK =
      Pattern.compile("(?i)https?://[^/?#]+/datasets/([^/?#]+/[^/?#]+)/resolve/[^#]+");

  private final Http http;
  private final String endpoint;
  private final Origin origin;
  private final Quota resolves;
  private final boolean hasToken;

  /** From here on, requests to the Hub carry the token. */
  public Hub(Http http, Map<String, String> environment) {
    this.http = http;
    this.endpoint =
        Environment.value(environment, "HF_ENDPOINT")
            .orElse(DEFAULT_ENDPOINT)
            .replaceFirst("/+$", "");
    this.origin =
        Origin.of(endpoint)
            .orElseThrow(() ->
                Failures.request(
                    "HF_ENDPOINT is not an http or https URL. Correct it, or unset it."));
    this.resolves = http.newQuota();
    Optional<String> token =
        tokenIn(environment).filter(found -> origin.isEncrypted() || origin.isLoopback());
    if (token.isPresent() && !token.get().matches("[!-~]+")) {
      throw Failures.access(
          "the Hugging Face token holds a space or a special character. Copy it again.");
    }
    token.ifPresent(found -> http.authorize(origin, "Authorization", "Bearer ", found));
    this.hasToken = token.isPresent();
  }

  /** Where Hugging Face's own tools look, in their order. */
  private static Optional<String> tokenIn(Map<String, String> environment) {
    Function<String, Optional<Path>> path =
        name ->
            Environment.value(environment, name)
                .map(text -> Path.of(Environment.expandHome(text, environment)));
    Optional<Path> cache =
        path.apply("XDG_CACHE_HOME")
            .or(() ->
                path.apply("HOME")
                    .or(() -> path.apply("USERPROFILE"))
                    .map(home -> home.resolve(".cache")));
    Optional<Path> home =
        path.apply("HF_HOME").or(() -> cache.map(folder -> folder.resolve("huggingface")));
    return Environment.value(environment, "HF_TOKEN")
        .or(() ->
            path.apply("HF_TOKEN_PATH")
                .or(() -> home.map(folder -> folder.resolve("token")))
                .filter(Files::isRegularFile)
                .map(file -> new String(Disk.get(() -> Files.readAllBytes(file)), UTF_8).strip())
                .filter(token -> !token.isEmpty()));
  }

  /** Whether the URL is shaped like the address of a dataset's file, on the Hub or a mirror. */
  public static boolean isFileLink(String url) {
    return FILE_LINK.matcher(url).matches();
  }

  /** For a URL that {@link #isFileLink} accepts. */
  public Link linkTo(String url) {
    return linkTo(url, FILE_LINK.matcher(url).replaceFirst("$1"));
  }

  Link linkTo(String repository, String commit, String path) {
    return linkTo(
        "%s/datasets/%s/resolve/%s/%s"
            .formatted(endpoint, repository, commit, PathNames.pathInUrl(path)),
        repository);
  }

  private Link linkTo(String url, String repository) {
    return http.resolving(
        url,
        resolves,
        failure ->
            refusalOfAccess(failure, repository)
                .<RuntimeException>map(refusal -> refusal)
                .orElseGet(() ->
                    new FileFailure(FileFailure.Kind.UNREACHABLE, "" + failure.getMessage())));
  }

  String apiOf(String repository) {
    return endpoint + "/api/datasets/" + repository;
  }

  Origin origin() {
    return origin;
  }

  /** The Hub does not tell a missing dataset from a private one. */
  Optional<Failure> refusalOfAccess(IOException failure, String repository) {
    if (!(failure instanceof HttpStatusException refusal)
        || (refusal.status() != 401 && refusal.status() != 403)) {
      return Optional.empty();
    }
    String token =
        hasToken
            ? "check that your token may read it."
            : "set HF_TOKEN, or run `hf auth login`."
                + (origin.isEncrypted() || origin.isLoopback()
                    ? ""
                    : " It is sent only over HTTPS, so HF_ENDPOINT must use that.");
    return Optional.of(
        Failures.access(
            refusal.header("X-Error-Code").equals("GatedRepo")
                ? "%s is gated. Accept its terms at %s/datasets/%1$s, and %s"
                    .formatted(repository, endpoint, token)
                : "%s does not exist or is private: %s. Check its name, and %s"
                    .formatted(repository, refusal.getMessage(), token)));
  }
}
