package dev.winnow.http;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * Trusts what Java does, and also the certificates in {@code SSL_CERT_FILE}, as behind a proxy that
 * re-signs TLS.
 */
final class ExtraTrust implements X509TrustManager {
  private final X509TrustManager standard = managerOf(null);
  private final Path file;
  private @Nullable X509TrustManager extra;

  private ExtraTrust(Path file) {
    this.file = file;
  }

  static void configure(OkHttpClient.Builder client, Map<String, String> environment) {
    String file = environment.getOrDefault("SSL_CERT_FILE", "");
    if (!file.isBlank()) {
      try {
        var trust = new ExtraTrust(Path.of(file));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, new TrustManager[] {trust}, null);
        client.sslSocketFactory(context.getSocketFactory(), trust);
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    try {
      standard.checkServerTrusted(chain, authType);
    } catch (CertificateException unknownToJava) {
      extra().checkServerTrusted(chain, authType);
    }
  }

  /** Read only when it is needed, since the file often holds the system's many certificates. */
  private synchronized X509TrustManager extra() throws CertificateException {
    if (extra == null) {
      try (InputStream in = Files.newInputStream(file)) {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate certificate :
            CertificateFactory.getInstance("X.509").generateCertificates(in)) {
          store.setCertificateEntry(String.valueOf(store.size()), certificate);
        }
        extra = managerOf(store);
      } catch (IOException | GeneralSecurityException e) {
        throw new CertificateException(
            "SSL_CERT_FILE, " + file + ", is not a readable PEM file", e);
      }
    }
    return extra;
  }

  private static X509TrustManager managerOf(@Nullable KeyStore store) {
    try {
      var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(store);
      return (X509TrustManager) factory.getTrustManagers()[0];
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    standard.checkClientTrusted(chain, authType);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return standard.getAcceptedIssuers();
  }
}
