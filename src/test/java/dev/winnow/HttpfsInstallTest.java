package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.testing.PullTest;
import dev.winnow.testing.Run;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.QueueDispatcher;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpfsInstallTest extends PullTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRepositoryThatRefusesOrNeverAnswersIsToldOfWithBothWaysOut(boolean answers)
      throws Exception {
    putDays(1, 1, 8);
    try (var repository = new MockWebServer()) {
      var dispatcher = new QueueDispatcher();
      dispatcher.setFailFast(answers ? new MockResponse.Builder().code(404).build() : null);
      repository.setDispatcher(dispatcher);
      repository.start(InetAddress.getLoopbackAddress(), 0);
      Map<String, String> environment = new HashMap<>(service.environment());
      environment.put("HOME", temp.toString());
      Run.with(
              environment,
              "",
              "fetch",
              "--dataset",
              service.http.url(),
              "--out",
              out,
              "--reader",
              "httpfs",
              "--httpfs-repository",
              "http://127.0.0.1:" + repository.getPort())
          .exits(2, "--reader ranges", "--httpfs-extension FILE");
      assertThat(repository.getRequestCount()).isPositive();
      assertThat(service.filesRequested).isEmpty();
    }
  }
}
