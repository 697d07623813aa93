package dev.winnow.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.Security;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.tls.Certificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerTrustTest {
  @TempDir Path temp;

  private static HeldCertificate.Builder named(String name, boolean rsa) {
    var builder = new HeldCertificate.Builder().commonName(name);
    return rsa ? builder.rsa2048() : builder.ecdsa256();
  }

  private void check(X509Certificate root, X509Certificate... chain)
      throws IOException, CertificateException {
    Path pem =
        Files.writeString(
            Files.createTempFile(temp, "", ".pem"), Certificates.certificatePem(root));
    new ServerTrust(Map.of("SSL_CERT_FILE", pem.toString())).checkServerTrusted(chain, "GENERIC");
  }

  private void check(HeldCertificate root, HeldCertificate... chain)
      throws IOException, CertificateException {
    check(
        root.certificate(),
        Stream.of(chain).map(HeldCertificate::certificate).toArray(X509Certificate[]::new));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyASoundChainIsTrusted(boolean rsa) throws Exception {
    HeldCertificate root = named("root", rsa).certificateAuthority(1).build();
    HeldCertificate issuer = named("issuer", rsa).certificateAuthority(0).signedBy(root).build();
    HeldCertificate server = named("server", rsa).signedBy(issuer).build();
    check(root, server, issuer);

    HeldCertificate impostor = named("issuer", rsa).certificateAuthority(0).build();
    HeldCertificate falseRoot = named("root", rsa).certificateAuthority(1).build();
    for (List<HeldCertificate> chain :
        List.of(
            List.of(server),
            List.of(named("server", rsa).signedBy(impostor).build(), issuer),
            List.of(named("server", rsa).signedBy(falseRoot).build(), falseRoot),
            List.of(
                named("server", rsa).signedBy(issuer).validityInterval(0, 1000).build(), issuer),
            List.of(named("other", rsa).signedBy(server).build(), server, issuer))) {
      assertThatThrownBy(() -> check(root, chain.toArray(HeldCertificate[]::new)))
          .isInstanceOf(CertificateException.class);
    }
    assertThat(Security.getProviders()[0].getName()).isEqualTo("SUN");
  }

  @ParameterizedTest
  @CsvSource({"RSA, RSASSA-PSS", "Ed448, Ed448", "EC, SHA3-256withECDSA"})
  void everySignatureThatJavaKnowsIsChecked(String keys, String signature) throws Exception {
    KeyStore store = issued(keys, signature);
    assertThatCode(() ->
            check(
                (X509Certificate) store.getCertificate("root"),
                (X509Certificate) store.getCertificate("server")))
        .doesNotThrowAnyException();
  }

  @Test
  void anAlgorithmThatJavaForbidsIsRefused() throws Exception {
    KeyStore store = issued("RSA", "MD5withRSA");
    assertThatThrownBy(() ->
            check(
                (X509Certificate) store.getCertificate("root"),
                (X509Certificate) store.getCertificate("server")))
        .hasMessageContaining("MD5");
  }

  private KeyStore issued(String keys, String signature) throws Exception {
    Path store = temp.resolve("keys.p12");
    for (String options :
        List.of(
            "-alias root -dname CN=root -ext bc:c",
            "-alias server -dname CN=server -signer root -sigalg " + signature)) {
      Stream<String> keytool =
          Stream.of(
              Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
              "-keystore",
              store.toString());
      String rest = "-genkeypair -storepass unused -keyalg " + keys + " " + options;
      assertThat(
              new ProcessBuilder(Stream.concat(keytool, Stream.of(rest.split(" "))).toList())
                  .start()
                  .waitFor())
          .isZero();
    }
    return KeyStore.getInstance(store.toFile(), "unused".toCharArray());
  }
}
