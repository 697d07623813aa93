package dev.winnow.http;

import java.security.GeneralSecurityException;
import java.security.Provider;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import okhttp3.OkHttpClient;
import org.conscrypt.Conscrypt;

/**
 * TLS through BoringSSL where its native library loads. Java's own is as fast only after seconds of
 * compiling.
 */
final class Tls {
  static final Optional<Provider> NATIVE =
      Conscrypt.isAvailable() ? Optional.of(Conscrypt.newProvider()) : Optional.empty();

  private Tls() {}

  static void configure(OkHttpClient.Builder client, Map<String, String> environment) {
    var trust = new ServerTrust(environment);
    try {
      SSLContext context =
          NATIVE.isPresent()
              ? SSLContext.getInstance("TLS", NATIVE.get())
              : SSLContext.getInstance("TLS");
      context.init(new KeyManager[0], new TrustManager[] {trust}, null);
      client.sslSocketFactory(context.getSocketFactory(), trust);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
