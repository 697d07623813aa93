package dev.winnow.http;

import dev.winnow.options.HttpPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Provider;
import java.security.Security;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Trusts what Java does, and also the certificates in {@code SSL_CERT_FILE}, as behind a proxy that
 * re-signs TLS. OkHttp checks the host's name.
 */
final class ServerTrust implements X509TrustManager {
  /**
   * Certificates are slow to read, so those of Java and of each version of a file are read once.
   */
  private static final Map<List<Object>, X509TrustManager> LOADED = new HashMap<>();

  private final Optional<Path> file;
  private final Set<List<Object>> accepted = new HashSet<>();

  ServerTrust(Map<String, String> environment) {
    this.file = HttpPolicy.certificatesIn(environment);
  }

  private static synchronized X509TrustManager standard() {
    return LOADED.computeIfAbsent(List.of(), java -> managerOf(null));
  }

  /** Reads the certificates that are tried first. */
  void preload() throws CertificateException {
    first();
  }

  private X509TrustManager first() throws CertificateException {
    return file.isPresent() ? extra(file.get()) : standard();
  }

  /**
   * A command opens many connections to one server at once, and checks its chain for only the
   * first.
   */
  @Override
  public synchronized void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    // The two providers have different words for TLS 1.3, which names no key exchange.
    String exchange = authType.equals("GENERIC") ? "UNKNOWN" : authType;
    List<Object> checked = List.of(List.of(chain), exchange);
    if (accepted.contains(checked)) {
      return;
    }
    try {
      check(first(), chain, exchange);
    } catch (CertificateException unknown) {
      if (file.isEmpty()) {
        throw unknown;
      }
      try {
        check(standard(), chain, exchange);
      } catch (CertificateException unknownToJava) {
        throw unknown;
      }
    }
    accepted.add(checked);
  }

  /**
   * Java's rules, but BoringSSL checks the signatures: until it is compiled, Java takes over 0.1 s
   * for each one on an elliptic curve. Java has the last word on a refusal.
   */
  private static void check(X509TrustManager manager, X509Certificate[] chain, String exchange)
      throws CertificateException {
    if (Tls.NATIVE.isPresent()) {
      try {
        verifyingWith(Tls.NATIVE.get(), manager).checkServerTrusted(chain, exchange);
        return;
      } catch (GeneralSecurityException refused) {
        // Java may know the algorithm.
      }
    }
    manager.checkServerTrusted(chain, exchange);
  }

  private static X509TrustManager verifyingWith(Provider provider, X509TrustManager manager)
      throws GeneralSecurityException {
    // It is found by its name. As the last provider, it takes the place of no other.
    Security.addProvider(provider);
    var rules =
        new PKIXBuilderParameters(
            Stream.of(manager.getAcceptedIssuers())
                .map(root -> new TrustAnchor(root, null))
                .collect(Collectors.toSet()),
            null);
    rules.setRevocationEnabled(Boolean.getBoolean("com.sun.net.ssl.checkRevocation"));
    rules.setSigProvider(provider.getName());
    var factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(new CertPathTrustManagerParameters(rules));
    return (X509TrustManager) factory.getTrustManagers()[0];
  }

  private static synchronized X509TrustManager extra(Path pem) throws CertificateException {
    try (InputStream in = Files.newInputStream(pem)) {
      List<Object> version = List.of(pem, Files.getLastModifiedTime(pem));
      if (!LOADED.containsKey(version)) {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (Certificate certificate :
            CertificateFactory.getInstance("X.509").generateCertificates(in)) {
          store.setCertificateEntry(String.valueOf(store.size()), certificate);
        }
        LOADED.put(version, managerOf(store));
      }
      return Objects.requireNonNull(LOADED.get(version));
    } catch (IOException | GeneralSecurityException e) {
      throw new CertificateException("SSL_CERT_FILE, " + pem + ", is not a readable PEM file", e);
    }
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
    throw new CertificateException("winnow is no server");
  }

  /**
   * Only a server or a pinned certificate needs them, and listing them would hold up the first
   * connection.
   */
  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }
}
