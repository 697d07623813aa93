package dev.winnow.source;

import dev.winnow.http.Http;
import dev.winnow.model.Messages;
import dev.winnow.options.Excludes;
import dev.winnow.options.Settings;
import dev.winnow.support.Clock;
import dev.winnow.support.Tasks;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One kind of source. A new kind is a package with one of these, and a line in the app's registry.
 */
public interface SourceProvider {
  /**
   * What a source may use. The client starts when it is first asked for.
   *
   * @param output the folder that the command writes to, whose files are never a source
   * @param folderProofs may wait until the query has been parsed
   */
  record Context(
      Supplier<Http> http,
      Tasks tasks,
      Messages messages,
      Clock clock,
      Map<String, String> environment,
      Optional<Path> output,
      FilteredCatalog.Use use,
      Settings.Range range,
      Excludes excludes,
      Supplier<FolderProofs> folderProofs) {
    /** Without the environment, which holds keys. */
    @Override
    public String toString() {
      return "Context";
    }
  }

  /** The first provider that accepts the input gets it. */
  boolean accepts(Settings.Input input);

  /** What to call the output folder if the user does not say; a safe file name. */
  default String folderName(Settings.Input input) {
    return "winnow-data";
  }

  /** May start requests, and should not wait for them. The caller closes the catalog. */
  Catalog open(Settings.Input input, Context context);

  /**
   * Proof that the user's key goes to a port of this machine with this input; nobody without the
   * key can make it. Empty if the key goes to no such port.
   */
  default Optional<String> keyReceipt(Settings.Input input, Map<String, String> environment) {
    return Optional.empty();
  }
}
