package dev.winnow.scan;

import dev.winnow.csv.CsvFile;
import dev.winnow.csv.CsvFormat;
import dev.winnow.model.Schema;
import dev.winnow.parquet.Footer;
import java.nio.file.Path;

/** What a source file turned out to be. */
public sealed interface FileContent {
  /** The bytes beyond the footer are still to be fetched. */
  record Parquet(Footer footer, Schema columns) implements FileContent {}

  record Csv(Path file, CsvFormat format) implements FileContent {
    static Csv of(CsvFile csv) {
      return new Csv(csv.path(), csv.format());
    }
  }

  /** A text file without even a header. */
  record Blank() implements FileContent {}
}
