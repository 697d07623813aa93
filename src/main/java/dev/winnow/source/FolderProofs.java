package dev.winnow.source;

import dev.winnow.model.FolderValues;
import dev.winnow.model.FolderVerdict;
import dev.winnow.model.Schema;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What a request can tell of {@code key=value} folders without looking into them. */
public interface FolderProofs {
  /** For a request without a filter. */
  FolderProofs NONE =
      new FolderProofs() {
        @Override
        public boolean filtersOn(String column) {
          return false;
        }

        @Override
        public List<FolderVerdict> judge(Schema columns, List<FolderValues> folders) {
          return Collections.nCopies(folders.size(), FolderVerdict.UNKNOWN);
        }

        @Override
        public Optional<Schema> ownColumnsOf(SourceFile file) {
          return Optional.empty();
        }
      };

  boolean filtersOn(String column);

  /** One verdict for each folder, from these of its columns alone. */
  List<FolderVerdict> judge(Schema columns, List<FolderValues> folders);

  /** Reads the file's footer or header. Empty for a blank file. */
  Optional<Schema> ownColumnsOf(SourceFile file);
}
