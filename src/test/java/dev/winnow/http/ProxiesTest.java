package dev.winnow.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
  @ParameterizedTest
  @CsvSource({
    "https://api.deweydata.test/x, '', true",
    "https://api.deweydata.test/x, 'other.test, .deweydata.test', false",
    "https://api.deweydata.test/x, API.deweydata.test:443, false",
    "https://api.deweydata.test/x, *, false",
    "https://api.deweydata.test/x, data.test, true",
    "http://api.deweydata.test/x, '', false",
    "https://localhost/x, '', false"
  })
  void httpsProxyAppliesUnlessNoProxyNamesTheHost(String url, String exempt, boolean proxied) {
    var proxies =
        new Proxies(Map.of("HTTPS_PROXY", "http://me:secret@proxy:3128", "NO_PROXY", exempt));
    assertThat(proxies.proxyFor(Origin.of(url).orElseThrow()) != null).isEqualTo(proxied);
  }
}
