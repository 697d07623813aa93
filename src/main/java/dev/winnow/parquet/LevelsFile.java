package dev.winnow.parquet;

import dev.winnow.model.Span;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * A Parquet file whose definition levels are the repetition levels of a list's pages. Both are
 * stored alike, and level zero starts a row in one and is a null in the other. So DuckDB can count
 * the pages' rows without their values.
 */
final class LevelsFile {
  private final int depth;
  private final ByteArrayOutputStream file = new ByteArrayOutputStream();
  private long values;

  /** {@code depth} is the highest level. */
  LevelsFile(int depth) {
    this.depth = depth;
    file.writeBytes(Footer.MAGIC);
  }

  void addPage(byte[] levels, int count) {
    byte[] falses = ExcerptWriter.runOfZeros(count);
    int length = 2 * Integer.BYTES + levels.length + falses.length;
    var page = new DataPageHeader(count, Encoding.RLE, Encoding.RLE, Encoding.RLE);

    file.writeBytes(
        Thrift.write(new PageHeader(PageType.DATA_PAGE, length, length).setData_page_header(page)));
    for (byte[] runs : List.of(levels, falses)) {
      file.writeBytes(ExcerptWriter.littleEndian(runs.length));
      file.writeBytes(runs);
    }
    values += count;
  }

  byte[] finish() {
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(new SchemaElement("root").setNum_children(1));
    for (int level = 1; level <= depth; level++) {
      var element = new SchemaElement("level").setRepetition_type(FieldRepetitionType.OPTIONAL);
      schema.add(level < depth ? element.setNum_children(1) : element.setType(Type.BOOLEAN));
    }
    var pages = new Span(Footer.MAGIC.length, file.size());
    ColumnChunk chunk = ExcerptWriter.booleans(Collections.nCopies(depth, "level"), values, pages);
    var group = new RowGroup(List.of(chunk), pages.length(), values);
    file.writeBytes(ExcerptWriter.footer(new FileMetaData(1, schema, values, List.of(group))));
    return file.toByteArray();
  }
}
