package dev.winnow.http;

import java.util.Optional;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** The scheme, host and port of a URL: the unit that a key is trusted to. */
public record Origin(String scheme, String host, int port) {
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|::1");

  /** Parses as the client that sends the request does, so that the two cannot disagree. */
  public static Optional<Origin> of(String url) {
    return Optional.ofNullable(HttpUrl.parse(url)).map(Origin::of);
  }

  static Origin of(HttpUrl url) {
    return new Origin(url.scheme(), url.host(), url.port());
  }

  public boolean isLoopback() {
    return LOOPBACK.matcher(host).matches();
  }

  public boolean isEncrypted() {
    return scheme.equals("https");
  }

  @Override
  public String toString() {
    String name = host.contains(":") ? "[" + host + "]" : host;
    return scheme + "://" + name + (port == HttpUrl.defaultPort(scheme) ? "" : ":" + port);
  }
}
