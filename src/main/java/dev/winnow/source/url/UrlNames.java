package dev.winnow.source.url;

import dev.winnow.support.Digest;
import dev.winnow.support.PathNames;
import dev.winnow.support.SafeText;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Names a file after its URL. A name holds no query, which may be a credential, but only its
 * digest.
 */
final class UrlNames {
  /** A store's signature: the parameter that proves its use, and all that belong to it. */
  private record Signature(Pattern proof, Pattern parameters) {
    Signature(String proof, String names) {
      this(Pattern.compile("(?i)" + proof), Pattern.compile("(?i)(" + names + ")(=.*)?"));
    }
  }

  /** S3, Google, Azure, CloudFront with older S3 and Google links, and a long token as at Dewey. */
  private static final List<Signature> SIGNATURES =
      List.of(
          new Signature("x-amz-signature=.+", "x-amz-.*"),
          new Signature("x-goog-signature=.+", "x-goog-.*"),
          new Signature("sig=.{16,}", "sig|s[eprtv]|spr|sip|sk(oid|tid|[tesv])"),
          new Signature(
              "signature=.{16,}",
              "signature|expires|policy|key-pair-id|awsaccesskeyid|googleaccessid|x-amz-.*"),
          new Signature("secret=.{16,}", "secret|expires"),
          new Signature("token=.{16,}", "token|expires"));

  /** What format 1 left out of a name, whether or not the URL was signed. */
  private static final Pattern FORMAT_1_SIGNATURE =
      Pattern.compile(
          "(?i)(x-amz-.*|x-goog-.*|secret|signature|expires|token|policy|key-pair-id|awsaccesskeyid|googleaccessid|sig|s[eprtv]|spr|sip|sk[a-z]{1,3})(=.*)?");

  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private UrlNames() {}

  /** The same under a fresh signature of a known kind. Two files may still share a name. */
  static String nameOf(String url) {
    List<String> query = queryOf(url);
    List<Signature> used =
        SIGNATURES.stream()
            .filter(kind -> query.stream().anyMatch(kind.proof().asMatchPredicate()))
            .toList();
    return nameWithout(
        url,
        parameter ->
            used.stream().anyMatch(kind -> kind.parameters().matcher(parameter).matches()));
  }

  static String format1NameOf(String url) {
    return nameWithout(url, FORMAT_1_SIGNATURE.asMatchPredicate());
  }

  /** The URL up to its query, without the random part that Dewey puts in each new link's path. */
  static String stablePathOf(String url) {
    return hasQuery(url) ? withoutRandomPart(pathOf(url)) : pathOf(url);
  }

  static String withoutRandomPart(String name) {
    return UUID.matcher(name).replaceAll("");
  }

  static String stableFolderOf(String name) {
    return withoutRandomPart(name.substring(0, name.lastIndexOf('/') + 1));
  }

  /** Whether the file's own name has more than an ending. */
  static boolean hasStem(String name) {
    return name.matches(".*/[^/.#\\w]*\\w[^/]*");
  }

  static boolean hasQuery(String url) {
    return !queryOf(url).isEmpty();
  }

  static String pathOf(String url) {
    return SafeText.of(url.split("[?#]", 2)[0]);
  }

  private static String nameWithout(String url, Predicate<String> isSignature) {
    String rest =
        queryOf(url).stream().filter(isSignature.negate()).collect(Collectors.joining("&"));
    return pathOf(url) + (rest.isEmpty() ? "" : "#" + Digest.of(rest));
  }

  private static List<String> queryOf(String url) {
    String[] parts = url.split("#", 2)[0].split("\\?", 2);
    return parts.length == 1 ? List.of() : List.of(parts[1].split("&"));
  }

  /**
   * The {@code key=value} folders of a URL or a name, decoded once. A part with a second or a final
   * equals sign is more likely a token, which must not reach the output.
   */
  static String keyedFoldersOf(String url) {

    return Stream.of(PathNames.unescape(PathNames.folderOf(pathOf(url))).split("/", -1))
        .filter(folder -> folder.matches("[^=]+=[^=]+"))
        .map(folder -> folder + "/")
        .collect(Collectors.joining());
  }
}
