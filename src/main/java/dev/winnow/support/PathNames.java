package dev.winnow.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** Turns any text into one file or folder name that is valid on Linux, macOS and Windows. */
public final class PathNames {
  /** File systems allow 255 bytes; the rest is room for a suffix. */
  public static final int MAX_LENGTH = 200;

  private static final Pattern WINDOWS_DEVICE =
      Pattern.compile("(?i)(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?");

  private static final Pattern HARMLESS = Pattern.compile("%(20(?!$)|28|29|2B|2C|3D)");

  private PathNames() {}

  /** Percent-encodes all but letters, digits and {@code -_.~}, as hive readers expect. */
  public static String escape(String text) {
    var escaped = new StringBuilder();
    byte[] bytes = text.getBytes(UTF_8);
    for (int i = 0; i < bytes.length; i++) {
      char c = (char) bytes[i];
      boolean plain = bytes[i] > 0 && (Character.isLetterOrDigit(c) || "-_.~".indexOf(c) >= 0);
      // Windows drops a final dot.
      escaped.append(plain && !(c == '.' && i == bytes.length - 1) ? c : escape(bytes[i]));
    }
    return escaped.toString();
  }

  public static String escape(byte value) {
    return "%" + HexFormat.of().withUpperCase().toHexDigits(value);
  }

  /** Undoes percent-encoding. A plus, and a percent sign that starts no escape, stay. */
  public static String unescape(String text) {
    return URLDecoder.decode(
        text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }

  /** The text itself where that is a safe name; otherwise a safe name that is unique to it. */
  public static String safe(String text) {
    // These need no escape in a file's name, except a final space, which Windows drops.
    String name = HARMLESS.matcher(escape(text)).replaceAll(found -> unescape(found.group()));
    if (WINDOWS_DEVICE.matcher(name).matches() || name.startsWith(".")) {
      name = escape((byte) name.charAt(0)) + name.substring(1);
    }
    if (name.length() > MAX_LENGTH) {
      // The end holds the extension.
      return Digest.of(text) + "-" + name.substring(name.length() - 60).replace("%", "");
    }
    return name.isEmpty() ? "%" : name;
  }

  /** The folders of a path with forward slashes, with the final slash; empty if it has none. */
  public static String folderOf(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  /** Percent-encodes one part of a URL, as signatures expect it. */
  public static String inUrl(String text) {
    return URLEncoder.encode(text, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }

  /** The same, with the slashes left as they are. */
  public static String pathInUrl(String path) {
    return inUrl(path).replace("%2F", "/");
  }

  /** The lowest folder that holds all the paths, with its final slash. */
  public static String commonFolderOf(List<String> paths) {
    String common = paths.isEmpty() ? "" : paths.get(0);
    for (String path : paths) {
      while (!path.startsWith(common)) {
        common = common.substring(0, common.length() - 1);
      }
    }
    return folderOf(common);
  }
}
