package dev.winnow.pull;

import dev.winnow.engine.CsvFormat;
import dev.winnow.model.Schema;
import dev.winnow.parquet.Footer;
import java.nio.file.Path;

/** What a source file turned out to be. */
sealed interface Content {
  /** The bytes beyond the footer are still to be fetched. */
  record Parquet(Footer footer, Schema columns) implements Content {}

  record Csv(Path file, CsvFormat format) implements Content {}

  /** A text file without even a header. */
  record Blank() implements Content {}
}
