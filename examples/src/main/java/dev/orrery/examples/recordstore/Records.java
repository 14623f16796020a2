package dev.orrery.examples.recordstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.Untracked;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The fake store's records, and their index of words. */
final class Records {
  /**
   * One record.
   *
   * @param created the client's wall clock, in milliseconds
   * @param stored the store's wall clock, in whole seconds
   */
  record Item(String id, String kind, String text, String author, long created, long stored) {}

  record Export(List<Item> records, String digest) {}

  private final Flaw flaw;

  /** In the order of the writes. */
  private final List<Item> items = new ArrayList<>();

  @Untracked private final Map<String, SortedSet<String>> index = new TreeMap<>();
  private int lastId;

  Records(Flaw flaw) {
    this.flaw = flaw;
  }

  String put(JsonNode fields, Instant now) {
    try {
      validate(fields);
    } catch (Refusal refusal) {
      if (flaw == Flaw.KEEPS_REFUSED_WRITE) {
        store(fields, now);
      }
      if (flaw != Flaw.ACCEPTS_BAD_WRITE) {
        throw refusal;
      }
    }
    return store(fields, now);
  }

  private static void validate(JsonNode fields) {
    Refusal.text(fields, "kind");
    if (Refusal.text(fields, "text").length() > Contract.LONGEST_TEXT) {
      throw new Refusal(Contract.INVALID, "the text is too long");
    }
  }

  private String store(JsonNode fields, Instant now) {
    String id = String.format(Locale.ROOT, "r%06d", flaw == Flaw.REUSES_ID ? 1 : ++lastId);
    String text = fields.path("text").asText();
    add(
        new Item(
            id,
            fields.path("kind").asText(),
            flaw == Flaw.ASCII_ONLY ? text.replaceAll("[^\\p{ASCII}]", "?") : text,
            fields.path("session").asText(),
            fields.path("created").asLong(),
            now.getEpochSecond()));
    return id;
  }

  private void add(Item item) {
    items.add(item);
    words(item.text()).forEach(word -> indexWord(word, item));
  }

  Item get(JsonNode parameters) {
    String id = Refusal.text(parameters, "id");
    Optional<Item> found = visible(parameters).filter(item -> item.id().equals(id)).findFirst();
    return flaw == Flaw.INVENTS_RECORD
        ? found.orElse(new Item(id, "", "", "", 0, 0))
        : found.orElseThrow(() -> new Refusal(Contract.NOT_FOUND, "no record " + id));
  }

  String delete(JsonNode parameters) {
    Item item = get(parameters);
    items.remove(item);
    index.values().forEach(ids -> ids.remove(item.id()));
    return item.id();
  }

  /** The ids of one kind, or of all, newest first. */
  List<String> list(JsonNode parameters) {
    String kind = parameters.path("kind").asText();
    List<Item> chosen =
        visible(parameters).filter(item -> kind.isEmpty() || item.kind().equals(kind)).toList();
    List<Item> oldestFirst =
        switch (flaw) {
          case SORT_BY_WALL_CLOCK -> sorted(chosen, Item::stored);
          case SORT_BY_CLIENT_CLOCK -> sorted(chosen, Item::created);
          case OLDEST_FIRST -> chosen.reversed();
          default -> chosen;
        };
    boolean limited = parameters.has("limit") && flaw != Flaw.IGNORES_LIMIT;
    return oldestFirst.reversed().stream()
        .limit(limited ? Refusal.positive(parameters, "limit") : Long.MAX_VALUE)
        .map(Item::id)
        .toList();
  }

  private static List<Item> sorted(List<Item> items, ToLongFunction<Item> time) {
    return items.stream().sorted(Comparator.comparingLong(time).thenComparing(Item::id)).toList();
  }

  List<String> search(JsonNode parameters) {
    Set<String> found =
        index.getOrDefault(normal(Refusal.text(parameters, "word")), Collections.emptySortedSet());
    return visible(parameters)
        .map(Item::id)
        .filter(id -> found.contains(id) || flaw == Flaw.SEARCH_FINDS_ALL)
        .toList();
  }

  Export export() {
    boolean cut = flaw == Flaw.EXPORT_INCOMPLETE && !items.isEmpty();
    List<Item> all = List.copyOf(cut ? items.subList(0, items.size() - 1) : items);
    return new Export(all, digest(all));
  }

  /** Adds the records of an export that are not here, and says how many. */
  int restore(JsonNode parameters) {
    JsonNode export = parameters.path("export");
    List<Item> offered = export.path("records").valueStream().map(Records::item).toList();
    if (!digest(offered).equals(export.path("digest").asText()) && flaw != Flaw.ACCEPTS_TAMPERED) {
      throw new Refusal(Contract.TAMPERED, "the digest does not match the records");
    }
    Set<String> known = items.stream().map(Item::id).collect(Collectors.toSet());
    List<Item> added =
        offered.stream()
            .filter(item -> !known.contains(item.id()) || flaw == Flaw.IMPORT_DUPLICATES)
            .toList();
    added.forEach(this::add);
    return added.size();
  }

  private static Item item(JsonNode json) {
    return new Item(
        json.path("id").asText(),
        json.path("kind").asText(),
        json.path("text").asText(),
        json.path("author").asText(),
        json.path("created").asLong(),
        json.path("stored").asLong());
  }

  /** Makes the index anew, and says of how many records. */
  int rebuild() {
    index.clear();
    for (Item item : items) {
      words(item.text())
          .limit(flaw == Flaw.REBUILD_LOSES_WORDS ? 1 : Long.MAX_VALUE)
          .forEach(word -> indexWord(word, item));
    }
    return items.size();
  }

  private Stream<Item> visible(JsonNode parameters) {
    String session = parameters.path("session").asText();
    return items.stream()
        .filter(item -> flaw != Flaw.PRIVATE_WRITES || item.author().equals(session));
  }

  private void indexWord(String word, Item item) {
    index.computeIfAbsent(word, _ -> new TreeSet<>()).add(item.id());
  }

  private Stream<String> words(String text) {
    return Stream.of(text.split(" ")).map(this::normal);
  }

  private String normal(String word) {
    return flaw == Flaw.SEARCH_MINDS_CASE ? word : word.toLowerCase(Locale.ROOT);
  }

  private static String digest(List<Item> items) {
    try {
      byte[] content = items.toString().getBytes(UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }
}
