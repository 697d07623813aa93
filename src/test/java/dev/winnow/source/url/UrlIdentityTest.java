package dev.winnow.source.url;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.model.FileId;
import dev.winnow.testing.MemoryFile;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UrlIdentityTest {
  private static final String FILE = "https://files.invalid/d/a.csv";
  private static final String LONG = "0123456789abcdef0123";

  private static UrlIdentity.Found found(String url, String etag) {
    return new UrlIdentity.Found(
        url, new MemoryFile(null, UrlNames.nameOf(url), etag, new byte[5]).listed(), true);
  }

  private static List<String> namesOf(List<FileId> held, UrlIdentity.Found... listed) {
    return UrlIdentity.recognize(List.of(listed), held).stream()
        .map(file -> file.id().name())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "X-Amz-Date=1&X-Amz-Signature=" + LONG,
        "x-goog-expires=1&X-Goog-Signature=" + LONG,
        "sv=1&st=2&se=3&skoid=4&sig=" + LONG,
        "Expires=1&Key-Pair-Id=2&Signature=" + LONG,
        "expires=1&secret=" + LONG,
        "token=" + LONG
      })
  void aKnownSignatureIsNoPartOfTheName(String signature) {
    assertThat(UrlNames.nameOf(FILE + "?" + signature)).isEqualTo(FILE);
    assertThat(UrlNames.nameOf(FILE + "?part=2&" + signature))
        .isEqualTo(UrlNames.nameOf(FILE + "?part=2"))
        .isNotEqualTo(FILE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"st=TN", "skip=100", "sku=7", "token=2", "expires=2024", "key=" + LONG})
  void anyOtherParameterLeavesADigestAndNeverItsText(String query) {
    assertThat(UrlNames.nameOf(FILE + "?" + query)).startsWith(FILE + "#").doesNotContain(query);
  }

  @Test
  void eachHeldFileIsRecognizedOnceAndOnlyUnderASignedUrl() {
    List<FileId> held = List.of(found("https://files.invalid/old?secret=" + LONG, "e").id());
    assertThat(
            namesOf(
                held,
                found("https://files.invalid/x?secret=" + LONG, "e"),
                found("https://files.invalid/y?secret=" + LONG, "e")))
        .containsExactly("https://files.invalid/old", "https://files.invalid/y");
    assertThat(namesOf(held, found("https://files.invalid/x?secret=" + LONG, "f")))
        .containsExactly("https://files.invalid/x");
    assertThat(namesOf(held, found("https://files.invalid/x", "e")))
        .containsExactly("https://files.invalid/x");
  }

  @Test
  void aNameOfFormat1IsRecognizedUnlessSeveralUrlsHadIt() {
    List<FileId> held = List.of(new FileId(null, FILE, 5, "old"));
    assertThat(namesOf(held, found(FILE + "?st=TN", "new"))).containsExactly(FILE);
    assertThat(namesOf(held, found(FILE + "?st=TN", "new"), found(FILE + "?st=KY", "other")))
        .doesNotContain(FILE);
  }

  @Test
  void aRevisedFileIsKnownByItsPathUnlessThatIsAllRandom() {
    for (String rest : List.of("-day1.csv", ".csv")) {
      Supplier<String> link =
          () -> "https://files.invalid/" + UUID.randomUUID() + rest + "?secret=" + LONG;
      FileId held = found(link.get(), "old").id();
      assertThat(namesOf(List.of(held), found(link.get(), "new")).contains(held.name()))
          .isEqualTo(rest.contains("day1"));
    }
  }
}
