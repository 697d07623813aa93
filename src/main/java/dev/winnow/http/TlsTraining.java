package dev.winnow.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.options.HttpPolicy;
import dev.winnow.support.Disk;
import dev.winnow.support.Tasks;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** A request over TLS on loopback, so that the AOT cache has what a handshake loads. */
public final class TlsTraining {
  private TlsTraining() {}

  public static void run(Path folder) throws IOException {
    HeldCertificate authority =
        new HeldCertificate.Builder().certificateAuthority(0).rsa2048().build();
    HeldCertificate own =
        new HeldCertificate.Builder()
            .addSubjectAlternativeName("localhost")
            .signedBy(authority)
            .build();
    Path trusted = Files.writeString(folder.resolve("authority.pem"), authority.certificatePem());
    var policy =
        new HttpPolicy(
            1, 0, Duration.ZERO, Long.MAX_VALUE, Map.of("SSL_CERT_FILE", trusted.toString()));
    try (ServerSocket server =
            new HandshakeCertificates.Builder()
                .heldCertificate(own)
                .build()
                .sslContext()
                .getServerSocketFactory()
                .createServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var tasks = new Tasks();
        var exchange =
            new Exchange(
                policy,
                new Proxies(Map.of()),
                new Traffic(policy.maxBytes()),
                new Preconnector(1))) {
      tasks.start(() -> Disk.run(() -> answer(server)));
      exchange.get(
          HttpUrl.get("https://localhost:" + server.getLocalPort()),
          Headers.of(),
          Duration.ofSeconds(10),
          reply -> reply.body().bytes());
    }
  }

  private static void answer(ServerSocket server) throws IOException {
    try (Socket socket = server.accept()) {
      socket
          .getOutputStream()
          .write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}".getBytes(UTF_8));
      socket.getInputStream().readAllBytes();
    }
  }
}
