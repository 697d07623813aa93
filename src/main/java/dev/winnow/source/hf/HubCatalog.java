package dev.winnow.source.hf;

import dev.winnow.model.Description;
import dev.winnow.source.RemoteCatalog;
import dev.winnow.source.SourceFile;
import dev.winnow.source.SourceProvider;
import dev.winnow.support.Failure;
import dev.winnow.support.Failures;
import dev.winnow.support.PathNames;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The files of a dataset on the Hub, at one commit. */
final class HubCatalog extends RemoteCatalog {
  /** The folder of a split of which the Hub has converted only the start. */
  private static final Pattern PARTIAL = Pattern.compile("[^/]+/partial([-/].*)?/");

  private final HubAddress address;
  private final HubRepository repository;

  HubCatalog(HubAddress address, HubRepository repository, SourceProvider.Context context) {
    super(new HubTree(repository, context.tasks()), address.glob(), context);
    this.address = address;
    this.repository = repository;
  }

  @Override
  public String identity() {
    return address.toString();
  }

  @Override
  public Description description() {
    return new Description(address.repository(), null, repository.commit(), null, null);
  }

  @Override
  protected Found find(UnaryOperator<List<String>> keep) {
    Found found = super.find(keep);
    for (SourceFile file : found.among(List.of())) {
      String path = file.id().name();
      // The converted revision may also be named by its commit, but its files have only numbers.
      boolean isConverted =
          address.revision().equals(HubAddress.CONVERTED) || path.matches(".*/\\d{4}\\.parquet");
      if (isConverted && PARTIAL.matcher(PathNames.folderOf(path)).matches()) {
        throw Failures.request(
            "%s is only the first 5 GB of its split, which is all that the Hub converts. The full data is in the dataset's own files: list them with `winnow files --dataset hf://datasets/%s`."
                .formatted(PathNames.folderOf(path), address.repository()));
      }
    }
    return found;
  }

  @Override
  protected Failure nothingFound() {
    return address.revision().equals(HubAddress.CONVERTED)
        ? Failures.request(
            super.nothingFound().getMessage()
                + " Of a large split, the Hub converts only the start, into a folder named"
                + " partial-SPLIT. The full data is in hf://datasets/"
                + address.repository()
                + ".")
        : super.nothingFound();
  }
}
