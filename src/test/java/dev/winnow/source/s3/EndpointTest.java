package dev.winnow.source.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class EndpointTest {
  private static String urlOf(String address, String region, Map<String, String> environment) {
    return Endpoint.of(BucketAddress.parse(address), environment).bucketUrl(region);
  }

  @Test
  void onlyAPlainNameBecomesPartOfTheHost() {
    assertThat(urlOf("s3://open-data/a", "us-west-2", Map.of()))
        .matches("https://open-data\\.s3\\.us-west-2\\.[a-z.]+/");
    assertThat(urlOf("s3://open.data/a", "us-west-2", Map.of()))
        .matches("https://s3\\.us-west-2\\.[a-z.]+/open\\.data/");
    assertThat(urlOf("S3A://Open_Data", "", Map.of())).matches("https://s3\\.[a-z.]+/Open_Data/");
  }

  @Test
  void anEndpointIsForItsOwnScheme() {
    Map<String, String> environment =
        Map.of(
            "AWS_ENDPOINT_URL",
            "http://a.invalid",
            "AWS_ENDPOINT_URL_S3",
            "HTTPS://B.invalid:443/s3/");
    assertThat(urlOf("s3://data", "", environment)).isEqualTo("https://b.invalid/s3/data/");
    assertThat(urlOf("gs://data", "", environment)).doesNotContain("invalid");
  }

  @Test
  void aSessionTokenNeedsEncryption() {
    Map<String, String> environment =
        Map.of(
            "AWS_ENDPOINT_URL",
            "http://a.invalid",
            "AWS_ACCESS_KEY_ID",
            "id",
            "AWS_SECRET_ACCESS_KEY",
            "secret",
            "AWS_SESSION_TOKEN",
            "token");
    assertThatThrownBy(() ->
            new Presigner(Endpoint.of(BucketAddress.parse("s3://data"), environment), environment))
        .hasMessageContaining("unencrypted");
  }
}
