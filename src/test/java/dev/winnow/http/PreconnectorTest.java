package dev.winnow.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.support.Tasks;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.util.concurrent.TimeUnit;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class PreconnectorTest {

  @Test
  void connectionsStayInThePoolWithoutARequest() throws IOException {
    var client =
        new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            .connectionPool(new okhttp3.ConnectionPool(20, 1, TimeUnit.MINUTES))
            .build();
    try (var server = new MockWebServer();
        var preconnector = new Preconnector(8)) {
      server.start(InetAddress.getLoopbackAddress(), 0);
      HttpUrl url = HttpUrl.get("http://127.0.0.1:" + server.getPort() + "/a");
      preconnector.enable();
      preconnector.expect(1_000_000_000);
      preconnector.connectTo(url, client, 2);
      while (client.connectionPool().idleConnectionCount() < 6) {
        Tasks.sleep(5);
      }
      assertThat(server.getRequestCount()).isZero();
      server.enqueue(new MockResponse.Builder().body("x").build());
      try (var reply = client.newCall(new Request.Builder().url(url).build()).execute()) {
        assertThat(reply.body().string()).isEqualTo("x");
      }
      assertThat(client.connectionPool().connectionCount()).isEqualTo(6);
      client.connectionPool().evictAll();
    }
  }
}
