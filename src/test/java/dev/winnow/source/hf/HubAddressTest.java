package dev.winnow.source.hf;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HubAddressTest {
  @ParameterizedTest
  @CsvSource({
    "hf://datasets/lab/visits/, hf://datasets/lab/visits",
    "HF://datasets/lab/visits@main/a@b/*, hf://datasets/lab/visits/a@b/*",
    "hf://datasets/lab/visits@~parquet/a, hf://datasets/lab/visits@refs/convert/parquet/a",
    "HUB/datasets/lab/visits?library=polars, hf://datasets/lab/visits",
    "HUB/datasets/lab/visits/tree/v2/a%20b, hf://datasets/lab/visits@v2/a b",
    "HUB/datasets/lab/visits/resolve/refs%2Fpr%2F3/a.csv?download=true,"
        + " hf://datasets/lab/visits@refs/pr/3/a.csv"
  })
  void everySpellingHasOneIdentity(String typed, String identity) {
    String text = typed.replace("HUB", Hub.DEFAULT_ENDPOINT);
    assertThat(HubAddress.isOne(text)).isTrue();
    assertThat(HubAddress.parse(text)).hasToString(identity);
  }
}
