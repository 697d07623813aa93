package dev.winnow.store.publish;

import dev.winnow.store.journal.Layout;
import dev.winnow.store.journal.OutputFile;
import dev.winnow.support.Digest;
import dev.winnow.support.PathNames;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Names partitions' folders so that they differ even where a disk ignores case. After {@code
 * city=Memphis}, {@code memphis} gets {@code city=%6Demphis}, which every reader decodes.
 */
final class FolderNames {
  private final Layout layout;
  private final Map<String, String> nameByPlainName = new HashMap<>();
  private final Set<String> taken = new HashSet<>();

  /** The folders of the existing files keep their names, even those about to be emptied. */
  FolderNames(Layout layout, Layout old, Collection<OutputFile> existing) {
    this.layout = layout;
    for (OutputFile file : existing) {
      String[] names = file.path().split("/", -1);
      for (int level = 0; level < file.values().size(); level++) {
        nameByPlainName.put(
            nameOf(old.keys().get(level), file.values().get(level), 0), names[level]);
        taken.add(names[level].toLowerCase(Locale.ROOT));
      }
    }
  }

  /** The folders for a partition's values, with a slash after each. */
  String pathOf(List<@Nullable String> values) {
    var path = new StringBuilder();
    for (int level = 0; level < values.size(); level++) {
      Layout.PartitionColumn key = layout.keys().get(level);
      String value = values.get(level);
      path.append(
              nameByPlainName.computeIfAbsent(nameOf(key, value, 0), plain -> freeName(key, value)))
          .append('/');
    }
    return path.toString();
  }

  private String freeName(Layout.PartitionColumn key, @Nullable String value) {
    String name = nameOf(key, value, 0);
    for (int escaped = 1;
        !taken.add(name.toLowerCase(Locale.ROOT)) && escaped < name.length();
        escaped++) {
      name = nameOf(key, value, escaped);
    }
    return name;
  }

  private static String nameOf(
      Layout.PartitionColumn key, @Nullable String value, int lettersToEscape) {
    String text = value == null ? "null" : value;
    if (key.staysInFiles()) {
      // The name is only a label now. The underscore keeps readers from guessing a type for it.
      boolean fits = PathNames.escape(text).length() <= PathNames.MAX_LENGTH / 2;
      text =
          "_"
              + (fits
                  ? text
                  : text.substring(0, text.offsetByCodePoints(0, 6)) + "-" + Digest.of(text));
    }
    var name = new StringBuilder(PathNames.escape(text));
    for (int at = 0, left = lettersToEscape; at < name.length() && left > 0; ) {
      char c = name.charAt(at);
      if (Character.isLetter(c)) {
        name.replace(at, at + 1, PathNames.escape((byte) c));
        left--;
      }
      at += name.charAt(at) == '%' ? 3 : 1;
    }
    return key.folderKey() + "=" + name;
  }
}
