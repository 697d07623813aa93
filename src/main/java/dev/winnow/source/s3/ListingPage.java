package dev.winnow.source.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * One reply to ListObjectsV2.
 *
 * @param folders whole prefixes, each with its final slash
 * @param next the token of the next page; empty on the last
 */
record ListingPage(List<ListedObject> objects, List<String> folders, Optional<String> next) {
  record ListedObject(String key, long size, String etag) {}

  /** Namespaces are ignored, since Google's differs from Amazon's. */
  static ListingPage parse(InputStream xml) throws IOException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    Map<String, String> top = new HashMap<>();
    List<Map<String, String>> contents = new ArrayList<>();
    List<Map<String, String>> prefixes = new ArrayList<>();
    try {
      XMLStreamReader reader = factory.createXMLStreamReader(xml);
      reader.nextTag();
      reader.require(XMLStreamReader.START_ELEMENT, null, "ListBucketResult");
      while (reader.nextTag() == XMLStreamReader.START_ELEMENT) {
        switch (reader.getLocalName()) {
          case "Contents" -> contents.add(textsIn(reader));
          case "CommonPrefixes" -> prefixes.add(textsIn(reader));
          default -> top.putAll(textsIn(reader));
        }
      }
      return of(top, contents, prefixes);
    } catch (XMLStreamException | IllegalArgumentException e) {
      throw new IOException("the reply is not the listing of a bucket");
    }
  }

  /** The text of this element and of each within it, by name. */
  private static Map<String, String> textsIn(XMLStreamReader reader) throws XMLStreamException {
    Map<String, String> texts = new HashMap<>();
    Deque<String> open = new ArrayDeque<>(List.of(reader.getLocalName()));
    while (!open.isEmpty()) {
      reader.next();
      if (reader.isStartElement()) {
        open.push(reader.getLocalName());
      } else if (reader.isEndElement()) {
        open.pop();
      } else if (reader.isCharacters()) {
        texts.merge(open.element(), reader.getText(), String::concat);
      }
    }
    return texts;
  }

  private static ListingPage of(
      Map<String, String> top,
      List<Map<String, String>> contents,
      List<Map<String, String>> prefixes)
      throws IOException {
    UnaryOperator<String> decode =
        top.containsKey("EncodingType")
            ? key -> URLDecoder.decode(key, UTF_8)
            : UnaryOperator.identity();
    List<ListedObject> objects = new ArrayList<>();
    for (Map<String, String> object : contents) {
      objects.add(
          new ListedObject(
              decode.apply(field(object, "Key")),
              Long.parseLong(field(object, "Size").strip()),
              field(object, "ETag").strip()));
    }
    List<String> folders = new ArrayList<>();
    for (Map<String, String> prefix : prefixes) {
      folders.add(decode.apply(field(prefix, "Prefix")));
    }
    boolean isLast = field(top, "IsTruncated").strip().equalsIgnoreCase("false");
    return new ListingPage(
        objects,
        folders,
        isLast ? Optional.empty() : Optional.of(field(top, "NextContinuationToken")));
  }

  private static String field(Map<String, String> texts, String name) throws IOException {
    String text = texts.get(name);
    if (text == null) {
      throw new IOException("the listing lacks its " + name);
    }
    return text;
  }
}
