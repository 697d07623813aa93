package dev.winnow.parquet;

import dev.winnow.support.FileFailure;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;

/**
 * A footer whose column chunks are only located. They are nearly all of a long footer, and take ten
 * times their length once they are parsed.
 *
 * @param file everything but the row groups
 */
record LazyMetadata(FileMetaData file, List<LazyRowGroup> rowGroups) {
  /** In the compact protocol, a list of no structures. */
  private static final int EMPTY_LIST = 0x0c;

  /** Thrift's numbers for types, whose class the library leaves out. */
  private static final byte STOP = 0;

  private static final byte I64 = 10;
  private static final byte STRUCT = 12;
  private static final byte LIST = 15;

  private static final int MAX_DEPTH = 64;

  static LazyMetadata parse(byte[] bytes) {
    var input = new Thrift.Input(bytes, 0);
    TProtocol protocol = input.protocol();
    List<LazyRowGroup> groups = new ArrayList<>();
    var rest = new ByteArrayOutputStream();
    int copied = 0;
    try {
      protocol.readStructBegin();
      for (TField field = protocol.readFieldBegin();
          field.type != STOP;
          field = protocol.readFieldBegin()) {
        if (field.id == FileMetaData._Fields.ROW_GROUPS.getThriftFieldId() && field.type == LIST) {
          rest.write(bytes, copied, input.getBufferPosition() - copied);
          rest.write(EMPTY_LIST);
          for (int left = protocol.readListBegin().size; left > 0; left--) {
            groups.add(readRowGroup(protocol, input, groups.size()));
          }
          copied = input.getBufferPosition();
        } else {
          TProtocolUtil.skip(protocol, field.type, MAX_DEPTH);
        }
      }
    } catch (TException | RuntimeException malformed) {
      throw FileFailure.damaged("its footer is malformed");
    }
    rest.write(bytes, copied, bytes.length - copied);
    var file = new FileMetaData();
    Thrift.require(Thrift.read(rest.toByteArray(), file).isPresent(), "its footer is malformed");
    return new LazyMetadata(file, groups);
  }

  private static LazyRowGroup readRowGroup(TProtocol protocol, Thrift.Input input, int ordinal)
      throws TException {
    int[] chunkOffsets = {};
    long rows = -1;
    protocol.readStructBegin();
    for (TField field = protocol.readFieldBegin();
        field.type != STOP;
        field = protocol.readFieldBegin()) {
      if (field.id == RowGroup._Fields.COLUMNS.getThriftFieldId() && field.type == LIST) {
        chunkOffsets = new int[protocol.readListBegin().size];
        for (int i = 0; i < chunkOffsets.length; i++) {
          chunkOffsets[i] = input.getBufferPosition();
          TProtocolUtil.skip(protocol, STRUCT, MAX_DEPTH);
        }
      } else if (field.id == RowGroup._Fields.NUM_ROWS.getThriftFieldId() && field.type == I64) {
        rows = protocol.readI64();
      } else {
        TProtocolUtil.skip(protocol, field.type, MAX_DEPTH);
      }
    }
    protocol.readStructEnd();
    return new LazyRowGroup(ordinal, rows, input.getBuffer(), chunkOffsets);
  }
}
