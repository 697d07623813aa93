package dev.winnow.http;

import dev.winnow.support.Failures;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.Route;
import org.jspecify.annotations.Nullable;

/**
 * Follows {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, which Java ignores, and
 * otherwise Java's own settings.
 */
final class Proxies extends ProxySelector {
  private final Map<String, String> environment;

  Proxies(Map<String, String> environment) {
    this.environment = environment;
  }

  @Nullable HttpUrl proxyFor(Origin origin) {
    String name = origin.scheme() + "_proxy";
    String address = variable(name).isEmpty() ? variable("all_proxy") : variable(name);
    if (origin.isLoopback() || isExempt(origin)) {
      return null;
    } else if (address.isEmpty()) {
      return proxyOfJava(origin);
    }
    HttpUrl proxy = HttpUrl.parse(address.contains("://") ? address : "http://" + address);
    if (proxy == null || proxy.isHttps()) {
      throw Failures.request(
          name.toUpperCase(Locale.ROOT) + " must name an HTTP proxy, as in http://proxy:3128.");
    }
    return proxy;
  }

  /** From {@code -Dhttps.proxyHost} and its kind, or the system's settings. */
  private static @Nullable HttpUrl proxyOfJava(Origin origin) {
    ProxySelector standard = ProxySelector.getDefault();
    URI address = HttpUrl.get(origin.toString()).uri();
    for (Proxy proxy :
        standard == null || address.getHost() == null
            ? List.<Proxy>of()
            : standard.select(address)) {
      if (proxy.type() == Proxy.Type.HTTP && proxy.address() instanceof InetSocketAddress at) {
        return new HttpUrl.Builder()
            .scheme("http")
            .host(at.getHostString())
            .port(at.getPort())
            .build();
      }
    }
    return null;
  }

  private boolean isExempt(Origin origin) {
    return Stream.of(variable("no_proxy").toLowerCase(Locale.ROOT).split("[,\\s]+"))
        .map(
            entry -> entry.replaceFirst("^\\*?\\.", "").replaceFirst(":" + origin.port() + "$", ""))
        .anyMatch(host -> host.equals("*") || ("." + origin.host()).endsWith("." + host));
  }

  private String variable(String name) {
    return environment
        .getOrDefault(name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
        .strip();
  }

  /** Answers a proxy's challenge, once, with the login in its URL. */
  @Nullable Request authenticate(@Nullable Route route, Response challenge) {
    Request request = challenge.request();
    HttpUrl proxy = proxyFor(Origin.of(route == null ? request.url() : route.address().url()));
    if (proxy == null
        || proxy.username().isEmpty()
        || request.header("Proxy-Authorization") != null) {
      return null;
    }
    String login = Credentials.basic(proxy.username(), proxy.password());
    return request.newBuilder().header("Proxy-Authorization", login).build();
  }

  @Override
  public List<Proxy> select(URI uri) {
    HttpUrl proxy = Origin.of(uri.toString()).map(this::proxyFor).orElse(null);
    return List.of(
        proxy == null
            ? Proxy.NO_PROXY
            : new Proxy(
                Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port())));
  }

  @Override
  public void connectFailed(URI uri, SocketAddress address, IOException failure) {}
}
