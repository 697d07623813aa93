package dev.winnow.source.dewey;

import dev.winnow.http.Origin;
import dev.winnow.support.Failures;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a dataset's API is.
 *
 * @param url the address below which {@code /files}, {@code /metadata} and {@code /describe} are
 */
public record DatasetAddress(String id, String url, Origin origin) {
  public static final String HOST = "api.deweydata.io";
  private static final String DEWEY = "https://" + HOST + "/api/v1/external/data/";
  private static final String ID = "[A-Za-z0-9][\\w.-]*";
  private static final String ENDPOINT = "(?:/(?:files|metadata|describe))?/*(?:[?#].*)?";
  private static final Pattern BARE_ID = Pattern.compile("(" + ID + ")" + ENDPOINT);
  private static final Pattern URL =
      Pattern.compile("(?i)(https?://[^/?#@]+/(?:[^?#]*?/)??(" + ID + "))" + ENDPOINT);

  /** Reads an id or a URL as people paste it. */
  public static DatasetAddress parse(String pasted) {
    String text = pasted.strip().replaceAll("^[\"']|[\"']$", "");
    if (text.contains("deweydata.io/external-api/")) {
      throw Failures.request(
          "that URL belongs to Dewey's retired platform. Copy the dataset's current API URL,"
              + " which starts with "
              + DEWEY);
    }
    Matcher id = BARE_ID.matcher(text);
    String whole = id.matches() ? DEWEY + id.group(1) : text;
    Matcher url = URL.matcher(whole.startsWith(HOST + "/") ? "https://" + whole : whole);
    Origin origin = url.matches() ? Origin.of(url.group(1)).orElse(null) : null;
    if (origin == null) {
      throw Failures.request(
          "\"%s\" is not a dataset. Give an id such as prj_abc__fldr_xyz, or the API URL."
              .formatted(text));
    }
    if (!origin.isEncrypted() && !origin.isLoopback()) {
      throw Failures.request(
          "the API key would cross the network unencrypted to " + origin + ". Use https://.");
    }
    return new DatasetAddress(url.group(2), url.group(1), origin);
  }

  /** Whether the key may go here without the user having named the address with a flag. */
  boolean isDeweyOrLoopback() {
    return origin.isLoopback() || origin.equals(Origin.of(DEWEY).orElseThrow());
  }
}
