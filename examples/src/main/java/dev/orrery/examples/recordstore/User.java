package dev.orrery.examples.recordstore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.suites.conform.Client;
import dev.orrery.suites.conform.Reply;
import dev.orrery.suites.conform.Session;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A client that has shaken hands with the store, and names its session in every call. */
record User(Client client, String session) {
  static User greet(Session s, Client client) {
    JsonNode welcome =
        s.accepted("hello is accepted", client.call("hello", Map.of("version", Contract.VERSION)));
    s.check("the store speaks our version", Contract.VERSION, welcome.path("version").asInt());
    s.require("the client is given a session", welcome.path("session").isTextual());
    return new User(client, welcome.path("session").asText());
  }

  Reply call(String operation, Map<String, ?> parameters) {
    Map<String, Object> named = new TreeMap<>(parameters);
    named.put("session", session);
    return client.call(operation, named);
  }

  /** Writes a record, and returns its id. */
  String put(Session s, String kind, String text) {
    long created = s.wallClock().toEpochMilli();
    Reply reply = call("put", Map.of("kind", kind, "text", text, "created", created));
    return s.accepted("a write is accepted", reply).asText();
  }

  Reply get(String id) {
    return call("get", Map.of("id", id));
  }

  List<String> list(Session s, Map<String, ?> filter) {
    return texts(s.accepted("a list is given", call("list", filter)));
  }

  /** The id of every record, in an order that does not depend on the store's. */
  List<String> everyId(Session s) {
    return list(s, Map.of()).stream().sorted().toList();
  }

  List<String> search(Session s, String word) {
    JsonNode found = s.accepted("a search is answered", call("search", Map.of("word", word)));
    return texts(found).stream().sorted().toList();
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
